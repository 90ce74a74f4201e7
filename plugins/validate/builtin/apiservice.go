package builtin

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// An apiService stands in for the one built-in type that k8s.io/api lacks.
type apiService struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Service *struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
			Port      *int32 `json:"port"`
		} `json:"service"`
		Group                 string `json:"group"`
		Version               string `json:"version"`
		InsecureSkipTLSVerify bool   `json:"insecureSkipTLSVerify"`
		CABundle              []byte `json:"caBundle"`
		GroupPriorityMinimum  int32  `json:"groupPriorityMinimum"`
		VersionPriority       int32  `json:"versionPriority"`
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

func checkAPIService(root place, object *apiService) {
	p, spec := root.child("spec"), &object.Spec
	if name := spec.Version + "." + spec.Group; object.Name != name {
		root.child("metadata", "name").errorf("must be the version and the group: %s", quoted(name))
	}
	between(p.child("groupPriorityMinimum"), &spec.GroupPriorityMinimum, 1, 20000)
	between(p.child("versionPriority"), &spec.VersionPriority, 1, 1000)
	p.child("insecureSkipTLSVerify").forbid(spec.InsecureSkipTLSVerify && len(spec.CABundle) > 0, "together with caBundle")
	if service := spec.Service; service != nil {
		checkServiceReference(p.child("service"), service.Namespace, service.Name, service.Port)
	}
}
