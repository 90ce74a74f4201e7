package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// containersConf makes podman work inside another container too, and pull nothing.
const containersConf = `[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
pull_policy = "never"
`

// Containers is a real podman with a store of its own, which ends with the test.
type Containers struct {
	// Dir holds it under the name docker, which is all that kustomize looks for.
	// Put Dir first on PATH.
	Dir string
}

// NewContainers returns an empty store, or calls [Missing].
func NewContainers(t testing.TB) Containers {
	t.Helper()
	podman := Tool(t, "podman")
	Tool(t, "runc")
	dir, err := os.MkdirTemp("", "strake-") // podman refuses a path as long as t.TempDir's
	if err != nil {
		t.Fatal(err)
	}
	c := Containers{dir}
	t.Cleanup(func() {
		// Only podman can remove the files of a user that it made up.
		_ = exec.Command(c.Docker(), "rm", "--all", "--force", "--time", "0").Run()
		_ = exec.Command(c.Docker(), "rmi", "--all", "--force").Run()
		_ = os.RemoveAll(dir)
	})
	conf := filepath.Join(dir, "containers.conf")
	shim := "#!/bin/sh\nCONTAINERS_CONF=" + strconv.Quote(conf) + " exec " + strconv.Quote(podman) + " --storage-driver vfs" +
		" --root " + strconv.Quote(filepath.Join(dir, "root")) + " --runroot " + strconv.Quote(filepath.Join(dir, "run")) + ` "$@"` + "\n"
	for path, text := range map[string]string{conf: containersConf, c.Docker(): shim} {
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if info := Run(t, "", c.Docker(), "ps"); info.ExitCode != 0 {
		Missing(t, "podman does not work here: %s", info.Stderr)
	}
	return c
}

// Docker returns the path of the command.
func (c Containers) Docker() string { return filepath.Join(c.Dir, "docker") }

// Build makes an image from the Containerfile in dir, which must start from scratch.
func (c Containers) Build(t testing.TB, tag, dir string) {
	t.Helper()
	Run(t, dir, c.Docker(), "build", "--pull-never", "--network", "none", "--layers=false", "--tag", tag, ".").MustSucceed(t)
}

// Names returns the containers that exist, running or not.
func (c Containers) Names(t testing.TB) []string {
	t.Helper()
	return strings.Fields(Run(t, "", c.Docker(), "ps", "--all", "--format", "{{.Names}}").MustSucceed(t))
}

// BuildStatic compiles packages of this checkout into dir, for an image that has no C library.
func BuildStatic(t testing.TB, dir string, packages ...string) {
	t.Helper()
	build := exec.CommandContext(t.Context(), "go", append([]string{"build", "-ldflags=-s", "-o", dir + string(filepath.Separator)}, packages...)...)
	build.Dir, build.Env = ModuleRoot(), append(os.Environ(), "CGO_ENABLED=0")
	RunCommand(t, build).MustSucceed(t)
}
