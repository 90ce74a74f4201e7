package builtin

import (
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

var kinds = sync.OnceValue(func() map[typeName]func() any {
	return map[typeName]func() any{
		{"v1", "ConfigMap"}:       func() any { return new(corev1.ConfigMap) },
		{"v1", "Secret"}:          func() any { return new(corev1.Secret) },
		{"v1", "Service"}:         func() any { return new(corev1.Service) },
		{"apps/v1", "Deployment"}: func() any { return new(appsv1.Deployment) },
	}
})
