//go:build unix

package host

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/plugins/provider"
	"github.com/strake-dev/strake/resource"
)

// The test binary doubles as a provider. It and its children hold a FIFO open,
// which therefore ends only when all of them are gone.
const (
	roleVariable = "TEST_PROVIDER_ROLE"
	fifoVariable = "TEST_PROVIDER_FIFO"
)

func TestMain(m *testing.M) {
	if role := os.Getenv(roleVariable); role != "" {
		play(role)
	}
	os.Exit(m.Run())
}

func play(role string) {
	if fd, err := syscall.Open(os.Getenv(fifoVariable), syscall.O_WRONLY, 0); err == nil { // the helper inherits it
		if helper := exec.Command("sleep", "600"); helper.Start() == nil {
			_, _ = syscall.Write(fd, []byte("started"))
		}
	}
	fmt.Fprintln(os.Stderr, "playing", role, "with", os.Getenv("API_TOKEN"))
	socket := filepath.Join(os.Getenv("PLUGIN_UNIX_SOCKET_DIR"), "s")
	switch role {
	case "exit":
		os.Exit(3)
	case "silent":
	case "chatter":
		fmt.Println("Welcome!")
	case "flood":
		fmt.Print(strings.Repeat("x", 1<<20))
	case "no socket":
		fmt.Printf("1|1|unix|%s|\n", socket)
	case "not gRPC":
		listener, _ := net.Listen("unix", socket)
		fmt.Printf("1|1|unix|%s|\n", socket)
		conn, _ := listener.Accept()
		fmt.Fprint(conn, "HTTP/1.1 400 Bad Request\r\n\r\n")
		conn.Close()
	default:
		read := func(_ context.Context, _ struct{}, r provider.Request) (any, provider.Diagnostics) {
			return answer(role, r)
		}
		(&provider.Provider[struct{}]{Name: "fake", DataSources: map[string]provider.DataSource[struct{}]{"thing": {Read: read}}}).Main()
	}
	signal.Ignore(syscall.SIGTERM)
	time.Sleep(10 * time.Minute)
}

func answer(role string, r provider.Request) (any, provider.Diagnostics) {
	fmt.Println("reading") // must not spoil a function's output
	switch role {
	case "crash":
		go panic("out of cheese")
		select {}
	case "hang":
		select {}
	case "freeze":
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		select {}
	case "nonsense":
		return 42, nil
	case "large":
		return map[string]any{"kind": "Thing", "metadata": map[string]string{"name": "a"}, "data": strings.Repeat("x", 8<<20)}, nil
	}
	return r.Object, provider.Warnf("kind", "an echo")
}

func listFor(t *testing.T, spec string) *krm.List {
	t.Helper()
	configs, err := resource.Parse(&diag.File{Name: "p.yaml", Text: `apiVersion: strake.dev/v1alpha1
kind: Provider
metadata: {name: fake}
spec:
  read:
  - {type: thing, object: {kind: Thing, metadata: {name: a}}}
` + spec})
	if err != nil {
		t.Fatal(err)
	}
	return &krm.List{Config: configs[0]}
}

func playing(role string) string {
	return fmt.Sprintf("  command: [%q]\n  env: {%s: %s, API_TOKEN: hunter2}\n", os.Args[0], roleVariable, role)
}

// watch returns a check that a provider ran, and left no process and no socket.
func watch(t *testing.T) (check func()) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	sockets, err := os.MkdirTemp("", "") // t.TempDir can be too long for a socket's path
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv(fifoVariable, path)
	t.Setenv("TMPDIR", sockets)
	heard := make(chan []byte, 1)
	go func() {
		text, _ := os.ReadFile(path)
		heard <- text
	}()
	return func() {
		t.Helper()
		select {
		case text := <-heard:
			if string(text) != "started" {
				t.Errorf("the provider said %q", text)
			}
		case <-time.After(20 * time.Second):
			t.Error("the provider or its child is still running")
		}
		if err := os.Remove(sockets); err != nil {
			t.Errorf("a socket is left: %v", err)
		}
	}
}

func TestFaultsFailTheBuildAndLeaveNothing(t *testing.T) {
	const short = "  timeout: 3s\n"
	for _, test := range []struct{ role, spec, field, want, output string }{
		{"exit", "", "spec.command", "exited before it could be called (exit status 3)", ""},
		{"silent", short, "spec.command", "did not start within 3s", ""},
		{"chatter", "", "spec.command", "its first line is not a handshake", "Welcome!"},
		{"flood", "", "spec.command", "its first line is not a handshake", "xxxx"},
		{"no socket", "", "spec.command", "cannot be called: dial unix", ""},
		{"not gRPC", "", "spec", "stopped answering", ""},
		{"crash", "", "spec.read[0]", "stopped answering (exit status 2)", "out of cheese"},
		{"hang", short, "spec.read[0]", "did not answer within 3s", "reading"},
		{"freeze", short, "spec.read[0]", "did not answer within 3s", "reading"},
		{"nonsense", "", "spec.read[0]", "gave an answer that is not an object", "reading"},
	} {
		t.Run(test.role, func(t *testing.T) {
			defer watch(t)()
			found := diag.From(Run(t.Context(), listFor(t, playing(test.role)+test.spec)))
			if len(found) != 1 || found[0].Field != test.field {
				t.Fatalf("want one error about %s, got %v", test.field, found)
			}
			problem, output, _ := strings.Cut(found[0].Message, "; its last output was:\n")
			if !strings.HasPrefix(problem, `provider "fake" `) || !strings.Contains(problem, test.want) {
				t.Errorf("want %q, got %q", test.want, problem)
			}
			if test.output == "" {
				test.output = "playing " + test.role + " with ***"
			}
			if !strings.Contains(output, test.output) || strings.Contains(output, "hunter2") {
				t.Errorf("want %q and no token in the output:\n%s", test.output, output)
			}
		})
	}
}

func TestCancellingLeavesNothing(t *testing.T) {
	defer watch(t)()
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(2*time.Second, cancel).Stop()
	if err := Run(ctx, listFor(t, playing("hang"))); err == nil || err.Error() != context.Canceled.Error() {
		t.Errorf("got %v", err)
	}
}

func TestOneProgramServesBothWays(t *testing.T) {
	input, err := listFor(t, playing("echo")).AsJSON()
	if err != nil {
		t.Fatal(err)
	}
	function := exec.CommandContext(t.Context(), os.Args[0])
	function.Env, function.Stdin = append(os.Environ(), roleVariable+"=echo"), bytes.NewReader(input)
	direct, err := function.Output()
	if err != nil {
		t.Fatal(err)
	}

	defer watch(t)()
	var hosted bytes.Buffer
	if err := krm.Serve(t.Context(), bytes.NewReader(input), &hosted, Run); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"config.kubernetes.io/local-config":"true"`, `"path":"spec.read[0].object.kind"`} {
		if hosted.String() != string(direct) || !strings.Contains(hosted.String(), want) {
			t.Errorf("want %s in both\nover gRPC:     %s\nas a function: %s", want, &hosted, direct)
		}
	}
}

func TestKformVariableNamesTheExecutable(t *testing.T) {
	t.Setenv("KFORM_PROVIDER_OTHER", os.Args[0])
	// The handshake's variables win over a file's, and the answer is over gRPC's usual limit.
	list := listFor(t, "  provider: other\n  env: {"+roleVariable+": large, KF_PLUGIN_MAGIC_COOKIE: stale}")
	if err := Run(t.Context(), list); err != nil || len(list.Items) != 1 {
		t.Errorf("got %d items, and %v", len(list.Items), err)
	}
}

func TestCommandStartsAtTheListsFolder(t *testing.T) {
	list := listFor(t, "  command: [./here]\n  env: {"+roleVariable+": echo}")
	list.Dir = t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(list.Dir, "here"))
	}
	if err == nil {
		err = Run(t.Context(), list)
	}
	if err != nil || len(list.Items) != 1 {
		t.Errorf("got %d items, and %v", len(list.Items), err)
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		spec     string
		denyExec bool
		want     string
	}{
		{playing("exit"), true, "pass --enable-exec"},
		{"  provider: kubernetes\n  config: {kubeconfig: absent}", true, "pass --enable-exec"},
		{"  provider: kubernetes\n  config: {kubeconfig: absent}\n  env: {A: b}", false, "takes no variables"},
		{"  provider: kuberntes", false, "did you mean `kubernetes`?"},
		{"", false, "in the variable KFORM_PROVIDER_FAKE"},
		{"  command: [./absent]", false, `provider "fake" cannot be started`},
	} {
		list := listFor(t, test.spec)
		list.Annotations = map[string]string{krm.DenyExecAnnotation: fmt.Sprint(test.denyExec)}
		if err := Run(t.Context(), list); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.spec, err, test.want)
		}
	}
}
