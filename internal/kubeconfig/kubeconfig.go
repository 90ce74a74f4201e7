// Package kubeconfig finds the user's cluster as kubectl does.
package kubeconfig

import (
	"errors"
	"fmt"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/strake-dev/strake/internal/version"
)

// ErrNoCluster says that no kubeconfig names a cluster.
var ErrNoCluster = errors.New("no cluster is configured")

// Load returns a context's connection and its namespace. An empty path or context means the usual one.
func Load(path, context string) (config *rest.Config, namespace string, err error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = path, nil // migration would write to the home folder
	file := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: context})
	if config, err = file.ClientConfig(); clientcmd.IsEmptyConfig(err) {
		return nil, "", ErrNoCluster
	} else if err != nil {
		return nil, "", fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	config.UserAgent, config.QPS = "strake/"+version.Strake, -1 // the server does its own throttling
	namespace, _, err = file.Namespace()
	return config, namespace, err
}
