// Package host is the Provider function: it runs a provider, and adds to a
// build what its configuration asks that provider for.
package host

import (
	"context"
	"os"
	"strings"

	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/plugins/provider/internal/plan"
	"github.com/strake-dev/strake/plugins/provider/kubernetes"
)

// Run is the Provider function. A provider that it starts has ended when it returns.
func Run(ctx context.Context, list *krm.List) error {
	todo, err := plan.Load(list)
	if err != nil {
		return err
	}
	// The built-in provider is no exception: it uses the user's credentials, and a kubeconfig can name programs.
	if list.Annotations[krm.DenyExecAnnotation] == "true" {
		return todo.Errorf("", "a provider runs outside a container, with your credentials").
			WithHint("if you trust this kustomization, pass --enable-exec")
	}

	command := todo.Command
	if len(command) == 0 && todo.Name == kubernetes.Name {
		if len(todo.Env) > 0 {
			return todo.Errorf("spec.env", "the built-in provider is not a program, and takes no variables").
				WithHint("choose the cluster with spec.config.kubeconfig and spec.config.context")
		}
		return todo.Explain(todo.Execute(ctx, kubernetes.New(list.Dir).Service()), "")
	}
	if len(command) == 0 {
		variable := "KFORM_PROVIDER_" + strings.ToUpper(todo.Name)
		if command = []string{os.Getenv(variable)}; command[0] == "" {
			return todo.Errorf("spec.provider", "there is no provider %q", todo.Name).
				WithHint("name its executable in spec.command, or in the variable %s", variable).
				Suggesting(todo.Name, []string{kubernetes.Name})
		}
	}

	child, err := start(ctx, command, list.Dir, todo.Env)
	if err != nil {
		return todo.Explain(err, "")
	}
	if err = child.connect(ctx, todo); err == nil {
		err = todo.Execute(ctx, child.client)
	}
	return todo.Explain(err, child.stop())
}
