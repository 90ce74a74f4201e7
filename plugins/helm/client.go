package helm

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/process"
)

// A client runs helm with a home of its own, so that the user's repositories and plugins cannot change a build.
type client struct {
	command string
	home    string
	timeout time.Duration
}

// run asks helm for its version only once it has failed, since asking costs as much as rendering a small chart.
func (c client) run(ctx context.Context, args ...string) (string, error) {
	output, complaint, err := c.invoke(ctx, args...)
	switch {
	case err == nil:
		return output, nil
	case errors.Is(err, process.ErrTimeLimit):
		return "", diag.Errorf(diag.Pos{}, "%w", err).WithHint("raise the limit with --function-timeout")
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, os.ErrNotExist):
		return "", diag.Errorf(diag.Pos{}, "%s is not installed", c.command).WithHint("install Helm 3 or 4, or name it with --helm-command")
	case !errors.As(err, new(*exec.ExitError)):
		return "", err
	}
	version, _, _ := c.invoke(ctx, "version", "--short")
	if major := regexp.MustCompile(`(\d+)\.\d+`).FindStringSubmatch(version); major != nil && major[1] != "3" && major[1] != "4" {
		return "", diag.Errorf(diag.Pos{}, "%s is version %s, but Helm 3 or 4 is needed", c.command, major[0])
	}
	return "", errors.New(cmp.Or(strings.TrimPrefix(complaint, "Error: "), err.Error()))
}

func (c client) invoke(ctx context.Context, args ...string) (output, complaint string, err error) {
	ctx, cancel := process.WithTimeLimit(ctx, c.timeout)
	defer cancel()
	var stderr process.Tail
	cmd := process.Command(ctx, c.command, args...)
	cmd.Stderr = &stderr
	cmd.Env = append(os.Environ(),
		"HELM_CONFIG_HOME="+c.home,
		"HELM_CACHE_HOME="+filepath.Join(c.home, ".cache"),
		"HELM_DATA_HOME="+filepath.Join(c.home, ".data"))
	output, err = process.Output(ctx, cmd)
	return output, stderr.String(), err
}

type arguments []string

func (a *arguments) option(name, value string) {
	if value != "" {
		*a = append(*a, name, value)
	}
}

func (a *arguments) flag(name string, set bool) {
	if set {
		*a = append(*a, name)
	}
}

// concealed keeps the credentials in a chart's repo out of err, where helm may have repeated them.
func concealed(chart kustomization.HelmChart, err error) error {
	_, address, _ := strings.Cut(chart.Repo, "://")
	var secrets []string
	if end := strings.LastIndexByte(address, '@'); end > 0 {
		user, password, _ := strings.Cut(address[:end], ":")
		secrets = append(secrets, cmp.Or(password, user)) // a name alone is a token
	}
	if _, query, _ := strings.Cut(address, "?"); query != "" {
		secrets = append(secrets, query)
	}
	return diag.Amend(err, func(d *diag.Diagnostic) {
		for _, secret := range secrets {
			decoded, _ := url.PathUnescape(secret)
			d.Message = strings.NewReplacer(secret, "***", cmp.Or(decoded, secret), "***", url.QueryEscape(secret), "***").Replace(d.Message)
			d.Sensitive = true
		}
	})
}
