package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/strake-dev/strake/internal/testenv"
)

// serveVariable makes the test binary the provider, which saves compiling it for each case.
const serveVariable = "TEST_SERVE_PROVIDER"

func TestMain(m *testing.M) {
	if os.Getenv(serveVariable) != "" {
		main()
	}
	os.Exit(m.Run())
}

const wantOutput = `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  loadBalancerIP: 192.0.2.80
  loadBalancerSourceRanges:
  - 10.20.0.0/16
  ports:
  - port: 443
  selector:
    app: web
  type: LoadBalancer
---
apiVersion: ipam.example.com/v1
kind: Network
metadata:
  labels:
    reach: public
  name: edge
spec:
  prefix: 192.0.2.0/24
---
apiVersion: ipam.example.com/v1
kind: Network
metadata:
  labels:
    reach: public
  name: edge-standby
spec:
  prefix: 198.51.100.0/24
`

func build(t *testing.T, program, dir string, flags ...string) testenv.Outcome {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, append([]string{"build", "--enable-alpha-plugins", "--enable-exec", dir}, flags...)...)
	if !strings.HasPrefix(filepath.Base(program), "strake") {
		cmd.Env = append(os.Environ(), "PATH="+testenv.Binaries(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	return testenv.RunCommand(t, cmd)
}

func underBoth(t *testing.T, test func(t *testing.T, program string)) {
	t.Run("strake", func(t *testing.T) { test(t, testenv.Strake(t)) })
	t.Run("kustomize", func(t *testing.T) { test(t, testenv.Tool(t, "kustomize")) })
}

func TestExample(t *testing.T) {
	underBoth(t, func(t *testing.T, program string) {
		if diff := cmp.Diff(wantOutput, build(t, program, ".").MustSucceed(t)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

// write copies the example to dir, with each pair of edits made to ipam.yaml.
// The provider is the function itself if direct is set, and runs under the host otherwise.
func write(t *testing.T, dir string, direct bool, edits ...string) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	edits = append(edits, "[go, run, .]", fmt.Sprintf("[%q, --allow-changes]\n  env: {%s: 1}", self, serveVariable))
	if direct {
		edits = append(edits, "path: strake-fn", fmt.Sprintf("path: %q\n        envs: [%s=1, STRAKE_ALLOW_CHANGES=true, strake.dev/allow-changes=true]", self, serveVariable))
	}
	for _, name := range []string{"ipam.yaml", "kustomization.yaml", "networks.yaml", "service.yaml"} {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		text := string(content)
		for i := 0; i < len(edits) && name == "ipam.yaml"; i += 2 {
			if !strings.Contains(text, edits[i]) {
				t.Fatalf("%s has no %q", name, edits[i])
			}
			text = strings.Replace(text, edits[i], edits[i+1], 1)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func claimsIn(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, "claims.json"))
	return string(text)
}

func TestNoFileEndsTheDryRun(t *testing.T) {
	const function = "      exec:\n"
	annotation := []string{"  annotations:\n", "  annotations:\n    strake.dev/allow-changes: 'true'\n"}
	args := []string{function, function + "        args: [--allow-changes]\n"}
	envs := []string{function, function + "        envs: [STRAKE_ALLOW_CHANGES=true, strake.dev/allow-changes=true]\n"}
	for name, test := range map[string]struct {
		direct  bool
		edits   []string
		refusal string
	}{
		"annotation":           {edits: annotation},
		"envs":                 {edits: envs},
		"args":                 {edits: args, refusal: `unknown argument "--allow-changes"`},
		"field":                {edits: []string{"spec:\n", "spec:\n  allowChanges: true\n"}, refusal: `unknown field "allowChanges"`},
		"annotation, directly": {direct: true, edits: annotation},
		"args, directly":       {direct: true, edits: args},
	} {
		t.Run(name, func(t *testing.T) {
			underBoth(t, func(t *testing.T, program string) {
				dir := t.TempDir()
				write(t, dir, test.direct, test.edits...)
				outcome := build(t, program, dir)
				if test.refusal == "" && outcome.MustSucceed(t) != wantOutput || !strings.Contains(outcome.Stderr, test.refusal) {
					t.Errorf("got %+v", outcome)
				}
				if claims := claimsIn(dir); claims != "" {
					t.Errorf("the build wrote %s", claims)
				}
			})
		})
	}
}

func TestLifeOfAClaim(t *testing.T) {
	const allow = "--allow-changes"
	absent := []string{"    object:\n      apiVersion", "    state: absent\n    object:\n      apiVersion"}
	steps := []struct {
		edits        []string
		flag         string
		said, ledger string
	}{
		{nil, "", `dry run: Claim "web" would be created`, ""},
		{[]string{"host: 80", "host: 2"}, allow, "ipam.yaml:LINE:15: error: Provider \"ipam\": spec.manage[0].object.spec.host: invalid value 2", ""},
		{nil, allow, `Claim "web" was created`, "192.0.2.80"},
		{[]string{"host: 80", "host: 81"}, "", "clients may still be using 192.0.2.80", "192.0.2.80"},
		{[]string{"host: 80", "host: 81"}, allow, `Claim "web" was updated`, "192.0.2.81"},
		{[]string{"network: edge", "network: office"}, allow, "a claim cannot move", "192.0.2.81"},
		{absent, "", "would be deleted", "192.0.2.81"},
		{absent, allow, `Claim "web" was deleted`, "{}"},
	}
	for name, direct := range map[string]bool{"over gRPC": false, "as a function": true} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for _, step := range steps {
				write(t, dir, direct, step.edits...)
				config, _ := os.ReadFile(filepath.Join(dir, "ipam.yaml"))
				lastLine := fmt.Sprint(strings.Count(string(config), "\n"))
				outcome := build(t, testenv.Strake(t), dir, strings.Fields(step.flag)...)
				if want := strings.Replace(step.said, "LINE", lastLine, 1); !strings.Contains(outcome.Stderr, want) {
					t.Errorf("want %q in:\n%s", want, outcome.Stderr)
				}
				if claims := claimsIn(dir); !strings.Contains(claims, step.ledger) || step.ledger == "" && claims != "" {
					t.Fatalf("after %q, want %q in the claims:\n%s", step.said, step.ledger, claims)
				}
			}
		})
	}
}
