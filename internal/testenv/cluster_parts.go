package testenv

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// A daemon is a program that runs until its test ends.
type daemon struct {
	logFile string
	ended   chan struct{}
}

func startDaemon(t testing.TB, dir, program string, args ...string) *daemon {
	t.Helper()
	d := &daemon{logFile: filepath.Join(dir, filepath.Base(program)+".log"), ended: make(chan struct{})}
	log, err := os.Create(d.logFile)
	must(t, err)
	defer log.Close()

	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	cmd.Env = append(os.Environ(), "GOGC=400") // a short life is better spent starting than collecting
	dieWithParent(cmd)
	must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // it ends by being killed
		close(d.ended)
	}()
	t.Cleanup(func() { <-d.ended })
	return d
}

func (d *daemon) lastOutput() []byte {
	output, _ := os.ReadFile(d.logFile)
	return output[max(0, len(output)-4096):]
}

// freePorts holds each port until it has them all, so that they differ.
func freePorts(t testing.TB, count int) []string {
	t.Helper()
	ports := make([]string, count)
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer listener.Close()
		ports[i] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

// selfSigned returns a certificate for 127.0.0.1 and its key, as PEM.
func selfSigned(t testing.TB) (cert, key []byte) {
	t.Helper()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().Add(24 * time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	template.Subject.CommonName = "kube-apiserver"
	cert, err = x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	must(t, err)
	key, err = x509.MarshalECPrivateKey(private)
	must(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}),
		pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: key})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
