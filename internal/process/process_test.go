//go:build unix

package process

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// family has a grandchild, which holds standard output open for as long as it lives.
const family = "sleep 300 & echo started; wait"

const parentVariable = "PROCESS_TEST_PARENT"

func TestMain(m *testing.M) {
	if os.Getenv(parentVariable) == "" {
		os.Exit(m.Run())
	}
	cmd := Command(context.Background(), "sh", "-c", family)
	cmd.Stdout = os.Stdout
	_ = cmd.Run()
}

// startFamily returns a function that waits until every process that cmd started has gone.
func startFamily(t *testing.T, cmd *exec.Cmd) (waitForAll func()) {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd.Stdout = writer
	if err := errors.Join(cmd.Start(), writer.Close(), reader.SetReadDeadline(time.Now().Add(time.Minute))); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(reader).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return func() {
		defer reader.Close()
		_ = cmd.Wait()
		if _, err := io.ReadAll(reader); err != nil {
			t.Errorf("a process lives on: %v", err)
		}
	}
}

func TestAllDieWithTheContext(t *testing.T) {
	for name, confine := range map[string]func(context.Context, *exec.Cmd){
		"in its own group": inOwnGroup,
		"at a terminal":    func(_ context.Context, cmd *exec.Cmd) { inOurGroup(cmd) },
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			cmd := exec.CommandContext(ctx, "sh", "-c", "("+family+") & wait")
			confine(ctx, cmd)
			waitForAll := startFamily(t, cmd)
			cancel()
			waitForAll()
		})
	}
}

func TestThoseLeftBehindDieWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cmd := exec.CommandContext(ctx, "sh", "-c", "sleep 300 & echo started")
	inOwnGroup(ctx, cmd)
	waitForAll := startFamily(t, cmd)
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
	cancel()
	waitForAll()
}

func TestAllDieWhenTheParentIsKilled(t *testing.T) {
	parent := exec.Command(os.Args[0])
	parent.Env = append(os.Environ(), parentVariable+"=1")
	parent.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // away from any terminal
	waitForAll := startFamily(t, parent)
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	waitForAll()
}

func TestOutput(t *testing.T) {
	for _, test := range []struct {
		script      string
		limit       time.Duration
		output, err string
	}{
		{"printf ok", time.Minute, "ok", ""},
		{"printf partly; exit 3", time.Minute, "partly", "exit status 3"},
		{family, 50 * time.Millisecond, "", "it did not finish within 50ms"},
		{"sleep 30 & printf partly", time.Minute, "", errLeftOpen.Error()},
	} {
		ctx, cancel := WithTimeLimit(t.Context(), test.limit)
		output, err := Output(ctx, Command(ctx, "sh", "-c", test.script))
		cancel()
		if output != test.output || (err == nil) != (test.err == "") || err != nil && err.Error() != test.err {
			t.Errorf("%s: got %q and %v, want %q and %q", test.script, output, err, test.output, test.err)
		}
	}
}

func TestEndlessOutputIsCutOff(t *testing.T) {
	cmd, stdout := Command(t.Context(), "yes"), &boundedText{limit: 1 << 20}
	cmd.Stdout = stdout
	if err := cmd.Run(); err == nil || !stdout.full || stdout.text.Len() > stdout.limit {
		t.Errorf("kept %d bytes, with the error %v", stdout.text.Len(), err)
	}
}

func TestTailKeepsWholeLastLines(t *testing.T) {
	var tail Tail
	_, _ = io.WriteString(&tail, "first\n")
	if got := tail.String(); got != "first" {
		t.Errorf("got %q", got)
	}
	_, _ = io.WriteString(&tail, strings.Repeat("filler\n", 10_000))
	_, _ = io.WriteString(&tail, "last\n")
	if got := tail.String(); len(got) > tailSize+len("...") || !strings.HasPrefix(got, "...\nfiller\n") || !strings.HasSuffix(got, "\nlast") {
		t.Errorf("got %q", got)
	}
}

func BenchmarkStart(b *testing.B) {
	for name, command := range map[string]func(context.Context, string, ...string) *exec.Cmd{"watched": Command, "plain": exec.CommandContext} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				ctx, cancel := context.WithCancel(b.Context())
				if err := command(ctx, "true").Run(); err != nil {
					b.Fatal(err)
				}
				cancel()
			}
		})
	}
}
