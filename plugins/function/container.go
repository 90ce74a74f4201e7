package function

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/process"
)

// container checks the mounts only as it starts, since an earlier function may change what they lead to.
func (o Options) container(spec containerSpec, dir string) starter {
	return func(ctx context.Context) (*exec.Cmd, func(), error) {
		args, err := o.containerArgs(spec, dir)
		if err != nil {
			return nil, nil, err
		}
		return process.Container(ctx, args...)
	}
}

// containerArgs returns what follows `docker run`: the same sandbox as kustomize's.
func (o Options) containerArgs(spec containerSpec, dir string) ([]string, error) {
	if strings.HasPrefix(spec.Image, "-") {
		return nil, diag.Errorf(spec.At("image").Pos(), "an image cannot start with -")
	}
	network, user := "none", "nobody"
	if spec.Network {
		if network = "host"; !o.Network {
			return nil, diag.Errorf(spec.At("network").Pos(), "the function asks for the network").WithHint("if you trust it, pass --network")
		}
	}
	if o.AsCurrentUser {
		user = fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid())
	}
	args := []string{
		"-i", "-a", "STDIN", "-a", "STDOUT", "-a", "STDERR",
		"--network", network, "--user", user, "--security-opt=no-new-privileges",
	}

	mounts := slices.Clone(spec.Mounts)
	for _, m := range mounts {
		if err := m.checkWithin(dir); err != nil {
			return nil, err
		}
	}
	for _, text := range o.Mounts {
		m, err := parseMount(text)
		if err != nil {
			return nil, err
		}
		mounts = append(mounts, m)
	}
	for _, m := range mounts {
		option, err := m.option(dir)
		if err != nil {
			return nil, err
		}
		args = append(args, "--mount", option)
	}
	for _, variable := range containerVariables(slices.Concat(spec.Envs, o.Env)) {
		args = append(args, "-e", variable)
	}
	return append(args, spec.Image), nil
}

// containerVariables lets the last value of a name win, and puts the names to pass on at the end.
func containerVariables(entries []string) []string {
	values := map[string]string{"LOG_TO_STDERR": "true", "STRUCTURED_RESULTS": "true"}
	var variables, passedOn []string
	for _, entry := range entries {
		if name, value, found := strings.Cut(entry, "="); found {
			values[name] = value
		} else if !slices.Contains(passedOn, name) {
			passedOn = append(passedOn, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		variables = append(variables, name+"="+values[name])
	}
	return append(variables, passedOn...)
}

type mount struct {
	kustomization.Source
	Type     string `json:"type"`
	Src      string `json:"src"`
	Dst      string `json:"dst"`
	Writable bool   `json:"rw"`
}

// parseMount reads the value of --mount.
func parseMount(text string) (mount, error) {
	var m mount
	for option := range strings.SplitSeq(text, ",") {
		switch key, value, _ := strings.Cut(option, "="); key {
		case "type":
			m.Type = value
		case "src", "source":
			m.Src = value
		case "dst", "target", "destination":
			m.Dst = value
		case "rw":
			m.Writable = value == "true"
		}
	}
	if m.Type == "" || m.Dst == "" {
		return m, diag.Errorf(diag.Pos{}, "--mount %s needs a type and a dst", text).WithHint("write it as type=bind,src=DIR,dst=DIR")
	}
	return m, nil
}

// checkWithin keeps a kustomization from mounting what is not its own.
func (m mount) checkWithin(dir string) error {
	pos := m.At("src").Pos()
	const hint = "to mount another folder, pass --mount type=bind,src=DIR,dst=DIR"
	if m.Src != "" && !filepath.IsLocal(m.Src) {
		return diag.Errorf(pos, "a mount must be a relative path inside the kustomization's folder").WithHint(hint)
	}
	root, _, err := load.Disk{}.Resolve("", dir)
	if err != nil {
		return diag.At(pos, err)
	}
	source, _, err := load.Root{FS: load.Disk{}, Dir: root}.Resolve(cmp.Or(m.Src, "."))
	if err == nil && !load.Within(source, root) {
		return diag.Errorf(pos, "%s is a link that leads outside the kustomization's folder", m.Src).WithHint(hint)
	}
	return diag.At(pos, err)
}

// option returns the mount as the runtime takes it.
func (m mount) option(dir string) (string, error) {
	fields := []string{"type=" + m.Type, "source=" + load.Join(dir, m.Src), "target=" + m.Dst}
	if m.Type == "tmpfs" {
		fields = slices.Delete(fields, 1, 2)
	}
	for _, field := range fields {
		if strings.ContainsAny(field, ",\"\r\n") { // the runtime would read on as if it were another option
			return "", diag.Errorf(m.Pos(), "a mount cannot have a comma, quote or line break in %q", field)
		}
	}
	if !m.Writable {
		fields = append(fields, "readonly")
	}
	return strings.Join(fields, ","), nil
}
