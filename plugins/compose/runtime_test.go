package compose

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/strake-dev/strake/internal/testenv"
	"github.com/strake-dev/strake/plugins/krm"
)

func buildProgram(t testing.TB, pkg string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "function.exe")
	testenv.Run(t, "", "go", "build", "-o", program, pkg).MustSucceed(t)
	return program
}

// functionObject returns the Function fn with annotations, whose keys lack their prefix.
func functionObject(image string, annotations ...string) string {
	text := ""
	for pair := range slices.Chunk(annotations, 2) {
		text += fmt.Sprintf("%s%s: %q, ", renderPrefix, pair[0], pair[1])
	}
	return fmt.Sprintf("{apiVersion: pkg.crossplane.io/v1, kind: Function, metadata: {name: fn, annotations: {%s}}, spec: {package: %q}}", text, image)
}

// watchTemp fails the test if it leaves anything in the temporary folder.
func watchTemp(t *testing.T) {
	dir, err := os.MkdirTemp("", "t") // shorter than t.TempDir, for the sockets' sake
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", dir)
	t.Cleanup(func() {
		if err := os.Remove(dir); err != nil {
			t.Error(err)
		}
	})
}

func TestCommand(t *testing.T) {
	program := buildProgram(t, "./testdata/function")
	items := append(manyApps(40), composition("a", "App", "", ""))
	with := func(fields, settings string) *krm.List {
		list := newList(t, fmt.Sprintf("functions: [{name: fn, %s}], %s", fields, settings), items...)
		list.Dir = filepath.Dir(program)
		return list
	}
	const command = "command: [./function.exe], "
	watchTemp(t)

	t.Run("starts once and ends with the run", func(t *testing.T) {
		reports := mustRun(t, with(command+"env: {GREETING: hello}", ""))
		first := reports[0].Root().Get("data").StringMap()
		expect(t, "hello", first["greeting"])
		for _, report := range reports {
			expect(t, first, report.Root().Get("data").StringMap())
		}
		pid, _ := strconv.Atoi(first["pid"])
		if p, err := os.FindProcess(pid); err == nil && p.Signal(syscall.Signal(0)) == nil {
			t.Errorf("process %d still runs", pid)
		}
	})
	t.Run("takes its own flags", func(t *testing.T) {
		expect(t, 40, len(mustRun(t, with(`command: [./function.exe, -network, unix, -address, "$(SOCKET)"]`, ""))))
	})
	t.Run("ends with the build", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		if err := Run(ctx, with(command+"env: {FAULT: hang at call}", "")); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	})
	t.Run("is missing", func(t *testing.T) {
		mustFail(t, with("command: [./absent]", ""), `Compose "c": spec.functions[0]: function "fn" did not start`)
	})
	for _, c := range []struct{ fault, settings, want, output string }{
		{"crash at start", "", "stopped (exit status 1)", "last words"},
		{"crash at call", "", "stopped (exit status 1)", "last words"},
		{"hang at start", "startTimeout: 100ms", "was not listening after 100ms", ""},
		{"hang at call", "timeout: 100ms", "did not answer within 100ms", ""},
	} {
		t.Run(c.fault, func(t *testing.T) {
			mustFail(t, with(command+"env: {FAULT: "+c.fault+"}", c.settings), `function "fn" `+c.want, c.output)
		})
	}
}

func TestDevelopmentRuntime(t *testing.T) {
	f := serve(t, literal)
	items := []string{app, composition("a", "App", composing("b: "+configMap))}
	developed := functionObject("unused", "runtime", "Development", "runtime-development-target", f.address)
	expect(t, 1, len(mustRun(t, newList(t, "", append(items, developed)...))))

	absent := "unix:" + filepath.ToSlash(filepath.Join(t.TempDir(), "absent"))
	mustFail(t, newList(t, "", append(items, replace(developed, f.address, absent))...), `Function "fn": function "fn" is unavailable`)
}

func TestGrants(t *testing.T) {
	t.Setenv("PATH", "") // so that a mistake here starts no container
	f := serve(t, literal)
	denying := func(spec string, extra []string, denied ...string) *krm.List {
		list := newList(t, spec, append(extra, app, composition("a", "App", ""))...)
		list.Annotations = map[string]string{}
		for _, key := range denied {
			list.Annotations[key] = "true"
		}
		return list
	}
	mustFail(t, denying("functions: [{name: fn, command: [./absent]}]", nil, krm.DenyExecAnnotation), "pass --enable-exec")
	mustFail(t, denying("", []string{functionObject("localhost/absent", "runtime-docker-network", "host")},
		krm.DenyNetworkAnnotation), "pass --network")
	mustFail(t, denying(f.spec(), nil, krm.DenyExecAnnotation, krm.DenyNetworkAnnotation), "connections are disabled")
	expect(t, 0, len(f.requests))
	mustRun(t, denying(f.spec(), nil, krm.DenyExecAnnotation))
	mustRun(t, denying(f.spec(), nil, krm.DenyNetworkAnnotation))
}

func TestBadAnnotations(t *testing.T) {
	t.Setenv("PATH", "") // so that a mistake here starts no container
	for _, c := range [][3]string{
		{"runtime", "docker", "use Docker or Development"},
		{"runtime-docker-pull-policy", "never", "use IfNotPresent, Always or Never"},
		{"runtime-docker-cleanup", "Keep", "use Remove, Stop or Orphan"},
		{"runtime-docker-env", "A=b,HOME", "expected NAME=VALUE pairs"},
	} {
		mustFail(t, newList(t, "", app, composition("a", "App", ""), functionObject("localhost/absent", c[0], c[1])), "["+renderPrefix+c[0]+"]", c[2])
	}
}

// BenchmarkComposites includes starting the example's function, as each build has to.
func BenchmarkComposites(b *testing.B) {
	program := buildProgram(b, "../../examples/composition/function")
	for _, count := range []int{1, 100, 1000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			items := append(manyApps(count), appXRD, composition("a", "App", "input: {servicePort: 80}"))
			template := newList(b, fmt.Sprintf("functions: [{name: fn, command: [%q]}]", program), items...)
			b.ReportAllocs()
			for b.Loop() {
				if list := *template; len(mustRun(b, &list)) != 2*count {
					b.Fatal("resources are missing")
				}
			}
		})
	}
}
