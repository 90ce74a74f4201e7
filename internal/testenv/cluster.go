package testenv

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// DryRun is the query that asks for the server's verdict on a write, as strict as kubectl's, and stores nothing.
const DryRun = "?fieldValidation=Strict&dryRun=All"

const startTimeout = 3 * time.Minute

// An APIServer is a real kube-apiserver with its own etcd. No controllers run.
type APIServer struct {
	URL        string
	Kubeconfig string // the path of a file that makes its reader the administrator

	token  string
	client *http.Client
}

// Cluster starts an API server on loopback, which stops when the test ends.
// That takes seconds, so let subtests share one. Any flags go to kube-apiserver.
func Cluster(t testing.TB, flags ...string) *APIServer {
	t.Helper()
	etcdProgram, serverProgram := Tool(t, "etcd"), Tool(t, "kube-apiserver")
	dir, ports := t.TempDir(), freePorts(t, 3)
	write := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		must(t, os.WriteFile(path, content, 0o600))
		return path
	}

	clientURL, peerURL := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	etcd := startDaemon(t, dir, etcdProgram, "--data-dir=etcd-data", "--unsafe-no-fsync",
		"--heartbeat-interval=10", "--election-timeout=100",
		"--listen-client-urls="+clientURL, "--advertise-client-urls="+clientURL,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL)

	s := &APIServer{URL: "https://127.0.0.1:" + ports[2], token: rand.Text()}
	cert, key := selfSigned(t)
	certFile, keyFile := write("server.crt", cert), write("server.key", key)
	server := startDaemon(t, dir, serverProgram, append([]string{
		"--etcd-servers=" + clientURL,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + ports[2],
		"--tls-cert-file=" + certFile, "--tls-private-key-file=" + keyFile,
		"--token-auth-file=" + write("tokens.csv", []byte(s.token+",admin,1,system:masters\n")),
		"--service-account-key-file=" + keyFile, "--service-account-signing-key-file=" + keyFile,
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-cluster-ip-range=10.96.0.0/16", "--endpoint-reconciler-type=none",
		"--allow-privileged", "--disable-admission-plugins=ServiceAccount",
		"--watch-cache=false", "--enable-priority-and-fairness=false",
	}, flags...)...)

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(cert)
	s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}}
	t.Cleanup(s.client.CloseIdleConnections)
	s.Kubeconfig = write("kubeconfig", fmt.Appendf(nil, kubeconfigFormat, s.URL, certFile, s.token))
	s.await(t, etcd, server)
	return s
}

const kubeconfigFormat = `apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: admin}}]
clusters: [{name: test, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: admin, user: {token: %q}}]
`

// await returns once the server is ready and has made the default namespace.
func (s *APIServer) await(t testing.TB, etcd, server *daemon) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), startTimeout)
	defer cancel()
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
		for {
			if status, _, _ := s.send(ctx, http.MethodGet, path, nil); status == http.StatusOK {
				break
			}
			select {
			case <-etcd.ended:
				t.Fatalf("etcd ended:\n%s", etcd.lastOutput())
			case <-server.ended:
				t.Fatalf("kube-apiserver ended:\n%s", server.lastOutput())
			case <-ctx.Done():
				t.Fatalf("kube-apiserver is not ready:\n%s", server.lastOutput())
			case <-time.After(50 * time.Millisecond):
			}
		}
	}
}

// Do sends a request as the administrator, and returns the answer's status and body.
// The path may hold a query. A body that is not nil is sent as JSON; a PATCH is a merge patch.
func (s *APIServer) Do(t testing.TB, method, path string, body any) (status int, answer []byte) {
	t.Helper()
	var content []byte
	var err error
	if body != nil {
		content, err = json.Marshal(body)
		must(t, err)
	}
	status, answer, err = s.send(t.Context(), method, path, content)
	must(t, err)
	return status, answer
}

// MustDo is [APIServer.Do] for a request that has to succeed. It returns the object in the answer.
func (s *APIServer) MustDo(t testing.TB, method, path string, body any) map[string]any {
	t.Helper()
	status, answer := s.Do(t, method, path, body)
	if status >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: status %d: %s", method, path, status, answer)
	}
	var object map[string]any
	must(t, json.Unmarshal(answer, &object))
	return object
}

func (s *APIServer) send(ctx context.Context, method, path string, content []byte) (int, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, bytes.NewReader(content))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}
