package builtin

import (
	"cmp"

	rbacv1 "k8s.io/api/rbac/v1"
)

func checkRole(root place, object *rbacv1.Role) {
	for p, rule := range each(root.child("rules"), object.Rules) {
		checkPolicyRule(p, rule)
		p.child("nonResourceURLs").forbid(len(rule.NonResourceURLs) > 0, "in a Role, only in a ClusterRole")
	}
}

func checkClusterRole(root place, object *rbacv1.ClusterRole) {
	for p, rule := range each(root.child("rules"), object.Rules) {
		checkPolicyRule(p, rule)
	}
	if object.AggregationRule != nil {
		p, selectors := root.child("aggregationRule", "clusterRoleSelectors"), object.AggregationRule.ClusterRoleSelectors
		p.require(len(selectors) > 0)
		for p, selector := range each(p, selectors) {
			checkSelector(p, selector)
		}
	}
}

func checkPolicyRule(p place, rule *rbacv1.PolicyRule) {
	p.child("verbs").require(len(rule.Verbs) > 0)
	if len(rule.NonResourceURLs) > 0 {
		p.child("nonResourceURLs").forbid(len(rule.APIGroups)+len(rule.Resources)+len(rule.ResourceNames) > 0, "in a rule about resources")
		return
	}
	if len(rule.APIGroups) == 0 {
		p.child("apiGroups").missing().WithHint(`the core group is written [""]`)
	}
	p.child("resources").require(len(rule.Resources) > 0)
}

func checkRoleBinding(root place, object *rbacv1.RoleBinding) {
	checkBinding(root, object.RoleRef, object.Subjects, "Role", "ClusterRole")
}

func checkClusterRoleBinding(root place, object *rbacv1.ClusterRoleBinding) {
	checkBinding(root, object.RoleRef, object.Subjects, "ClusterRole")
	for p, subject := range each(root.child("subjects"), object.Subjects) {
		p.child("namespace").require(subject.Namespace != "" || subject.Kind != rbacv1.ServiceAccountKind)
	}
}

func checkBinding(root place, role rbacv1.RoleRef, subjects []rbacv1.Subject, roleKinds ...string) {
	oneOf(root.child("roleRef", "apiGroup"), cmp.Or(role.APIGroup, rbacv1.GroupName), rbacv1.GroupName)
	oneOf(root.child("roleRef", "kind"), role.Kind, roleKinds...)
	pathSegment.check(root.child("roleRef", "name"), role.Name)
	for p, subject := range each(root.child("subjects"), subjects) {
		oneOf(p.child("kind"), subject.Kind, rbacv1.ServiceAccountKind, rbacv1.UserKind, rbacv1.GroupKind)
		if subject.Kind == rbacv1.ServiceAccountKind {
			dnsSubdomain.check(p.child("name"), subject.Name)
			p.child("apiGroup").forbid(subject.APIGroup != "", "for a ServiceAccount")
		} else {
			p.child("name").require(subject.Name != "")
			oneOf(p.child("apiGroup"), cmp.Or(subject.APIGroup, rbacv1.GroupName), rbacv1.GroupName)
		}
	}
}

func updateRoleBinding(root place, object, old *rbacv1.RoleBinding) {
	immutableRole(root.child("roleRef"), object.RoleRef, old.RoleRef)
}

func updateClusterRoleBinding(root place, object, old *rbacv1.ClusterRoleBinding) {
	immutableRole(root.child("roleRef"), object.RoleRef, old.RoleRef)
}

func immutableRole(p place, role, old rbacv1.RoleRef) {
	immutable(p.child("kind"), role.Kind, old.Kind)
	immutable(p.child("name"), role.Name, old.Name)
}
