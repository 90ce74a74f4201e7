package wire

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
)

// encoded reads bytes written as hex pairs and 'text'. A field starts with
// number<<3 | type, where type 0 is a number, and type 2 a length and content.
func encoded(t testing.TB, notation string) []byte {
	t.Helper()
	data := []byte{}
	for i, part := range strings.Split(notation, "'") {
		if i%2 == 0 {
			raw, err := hex.DecodeString(strings.Join(strings.Fields(part), ""))
			if err != nil {
				t.Fatal(err)
			}
			part = string(raw)
		}
		data = append(data, part...)
	}
	return data
}

// An exchange is one call, as values and as bytes.
type exchange struct {
	method                      string
	request, response           any
	requestBytes, responseBytes string
}

var exchanges = []exchange{
	{
		method:  "Capabilities",
		request: &Empty{},
		response: &Capabilities{
			Diagnostics: []Diagnostic{{Severity: Warning, Detail: "old"}},
			Server:      &Empty{}, DataSources: []string{"a", "b"}, ListDataSources: []string{"c"}, Resources: []string{"d"},
		},
		responseBytes: `0a 07 08 02 12 03 'old'  12 00  1a 01 'a' 1a 01 'b'  22 01 'c'  2a 01 'd'`,
	},
	{
		method:        "Configure",
		request:       &ConfigureRequest{Config: []byte(`{"a":1}`)},
		requestBytes:  `0a 07 '{"a":1}'`,
		response:      &Response{Diagnostics: []Diagnostic{{Error, "bad", "here"}, {Warning, "hm", ""}}},
		responseBytes: `0a 0d 08 01 12 03 'bad' 1a 04 'here'  0a 06 08 02 12 02 'hm'`,
	},
	{
		method:        "ReadDataSource",
		request:       &ReadRequest{Type: "net", Scope: NamespaceScope, Object: []byte("{}")},
		requestBytes:  `0a 03 'net'  10 01  1a 02 '{}'`,
		response:      &Response{Object: []byte(strings.Repeat("x", 300))},
		responseBytes: `12 ac 02 '` + strings.Repeat("x", 300) + `'`,
	},
	{
		method: "ListDataSource",
		request: &ReadRequest{Type: "net", Scope: ClusterScope, Object: []byte("{}"), Selector: &LabelSelector{
			MatchLabels:      map[string]string{"b": "2", "a": "1"},
			MatchExpressions: []Requirement{{"k", "In", []string{"x", ""}}},
		}},
		requestBytes: `0a 03 'net'  10 02  1a 02 '{}'  22 1e
			0a 06 0a 01 'a' 12 01 '1'  0a 06 0a 01 'b' 12 01 '2'
			12 0c 0a 01 'k' 12 02 'In' 1a 01 'x' 1a 00`,
		response:      &Response{Object: []byte("[]")},
		responseBytes: `12 02 '[]'`,
	},
	{
		method:        "ReadResource",
		request:       &ReadRequest{Type: "ip", Object: []byte("{}")},
		requestBytes:  `0a 02 'ip'  1a 02 '{}'`,
		response:      &Response{Diagnostics: []Diagnostic{{Severity: Error, Detail: NotFound}}},
		responseBytes: `0a 0d 08 01 12 09 'not found'`,
	},
	{
		method:        "CreateResource",
		request:       &ChangeRequest{Type: "ip", Scope: NamespaceScope, DryRun: true, Object: []byte("new")},
		requestBytes:  `0a 02 'ip'  10 01  18 01  22 03 'new'`,
		response:      &Response{Object: []byte("made")},
		responseBytes: `12 04 'made'`,
	},
	{
		method:        "UpdateResource",
		request:       &ChangeRequest{Type: "ip", DryRun: true, Object: []byte("new"), OldObject: []byte("old")},
		requestBytes:  `0a 02 'ip'  18 01  22 03 'new'  2a 03 'old'`,
		response:      &Response{Object: []byte("now")},
		responseBytes: `12 03 'now'`,
	},
	{
		method:       "DeleteResource",
		request:      &ChangeRequest{Type: "ip", Scope: ClusterScope, Object: []byte("old")},
		requestBytes: `0a 02 'ip'  10 02  22 03 'old'`,
		response:     &Response{},
	},
	{method: "StopProvider", request: &Empty{}, response: &Response{}},
}

// rawCodec lets a test see and send the bytes themselves.
type rawCodec struct{ codec }

func (rawCodec) Marshal(message any) ([]byte, error) { return *message.(*[]byte), nil }

func (rawCodec) Unmarshal(data []byte, message any) error {
	*message.(*[]byte) = bytes.Clone(data)
	return nil
}

// rawProvider returns a client of a server that knows only method names and bytes.
func rawProvider(t *testing.T, answer func(method string, request []byte) (responses [][]byte)) *Client {
	t.Helper()
	listener, err := listenOnLoopback("", "")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(grpc.ForceServerCodec(rawCodec{}), grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		var request []byte
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		method, _ := grpc.MethodFromServerStream(stream)
		for _, response := range answer(method, request) {
			if err := stream.SendMsg(&response); err != nil {
				return err
			}
		}
		return nil
	}))
	go server.Serve(listener) //nolint:errcheck // the calls fail if it does
	t.Cleanup(server.Stop)
	client, err := Dial(t.Context(), Handshake{"tcp", listener.Addr().String()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.conn.Close() })
	return client
}

func TestClientBytes(t *testing.T) {
	for _, e := range exchanges {
		t.Run(e.method, func(t *testing.T) {
			client := rawProvider(t, func(method string, request []byte) [][]byte {
				if want := encoded(t, e.requestBytes); method != "/kfplugin1.Provider/"+e.method || !bytes.Equal(request, want) {
					t.Errorf("sent %s % x, want % x", method, request, want)
				}
				return [][]byte{encoded(t, e.responseBytes)}
			})
			out := reflect.ValueOf(client).MethodByName(e.method).Call([]reflect.Value{reflect.ValueOf(t.Context()), reflect.ValueOf(e.request)})
			if diff := cmp.Diff(e.response, out[0].Interface()); diff != "" {
				t.Errorf("error %v, response (-want +got):\n%s", out[1], diff)
			}
		})
	}
}

func TestClientCopiesOutputAndShutsDown(t *testing.T) {
	called := make(chan string, 2)
	client := rawProvider(t, func(method string, _ []byte) [][]byte {
		called <- method
		return [][]byte{encoded(t, `08 01 12 04 'out '`), encoded(t, `08 02 12 03 'err'`)}
	})
	var output strings.Builder
	client.CopyOutput(t.Context(), &output)
	if err := client.Close(t.Context()); err != nil || output.String() != "out err" {
		t.Errorf("output %q, error %v", &output, err)
	}
	if got := <-called + " " + <-called; got != "/plugin.GRPCStdio/StreamStdio /plugin.GRPCController/Shutdown" {
		t.Errorf("called %s", got)
	}
}

// scripted is a Service that holds each request to its exchange.
type scripted struct{}

func answer[Out any](method string, request any) (*Out, error) {
	for _, e := range exchanges {
		if e.method == method && cmp.Equal(e.request, request) {
			return e.response.(*Out), nil
		}
	}
	return nil, fmt.Errorf("%s got %+v", method, request)
}

func (scripted) Capabilities(_ context.Context, r *Empty) (*Capabilities, error) {
	return answer[Capabilities]("Capabilities", r)
}

func (scripted) Configure(_ context.Context, r *ConfigureRequest) (*Response, error) {
	return answer[Response]("Configure", r)
}

func (scripted) ReadDataSource(_ context.Context, r *ReadRequest) (*Response, error) {
	return answer[Response]("ReadDataSource", r)
}

func (scripted) ListDataSource(_ context.Context, r *ReadRequest) (*Response, error) {
	return answer[Response]("ListDataSource", r)
}

func (scripted) ReadResource(_ context.Context, r *ReadRequest) (*Response, error) {
	return answer[Response]("ReadResource", r)
}

func (scripted) CreateResource(_ context.Context, r *ChangeRequest) (*Response, error) {
	return answer[Response]("CreateResource", r)
}

func (scripted) UpdateResource(_ context.Context, r *ChangeRequest) (*Response, error) {
	return answer[Response]("UpdateResource", r)
}

func (scripted) DeleteResource(_ context.Context, r *ChangeRequest) (*Response, error) {
	return answer[Response]("DeleteResource", r)
}

func (scripted) StopProvider(_ context.Context, r *Empty) (*Response, error) {
	return answer[Response]("StopProvider", r)
}

func TestServerBytes(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PLUGIN_PROTOCOL_VERSIONS", "2,1")
	t.Setenv("PLUGIN_UNIX_SOCKET_DIR", dir)
	stdout, handshakeWriter := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- Serve(t.Context(), scripted{}, handshakeWriter)
		handshakeWriter.Close()
	}()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(<-done)
	}
	fields := strings.Split(line, "|")
	if len(fields) != 5 || fields[0] != "1" || fields[1] != "1" || fields[4] != "\n" || fields[2] == "unix" && filepath.Dir(fields[3]) != dir {
		t.Fatalf("handshake %q", line)
	}
	client, err := Dial(t.Context(), Handshake{fields[2], fields[3]})
	if err != nil {
		t.Fatal(err)
	}

	expect := func(method, requestBytes, responseBytes string) {
		request, response := encoded(t, requestBytes), []byte{}
		err := client.conn.Invoke(t.Context(), method, &request, &response, grpc.ForceCodec(rawCodec{}))
		if want := encoded(t, responseBytes); err != nil || !bytes.Equal(response, want) {
			t.Errorf("%s answered % x, %v; want % x", method, response, err, want)
		}
	}
	for _, e := range exchanges {
		expect("/kfplugin1.Provider/"+e.method, e.requestBytes, e.responseBytes)
	}
	expect("/grpc.health.v1.Health/Check", `0a 06 'plugin'`, `08 01`)

	client.Close(t.Context())
	if err := <-done; err != nil {
		t.Error(err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind %v", left)
	}
}

func TestServeRefusesWhatItCannotSpeak(t *testing.T) {
	for variable, want := range map[string]string{versionsVariable: "protocol versions", certificateVariable: "mutual TLS"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(versionsVariable, "1")
			t.Setenv(variable, "2")
			if err := Serve(t.Context(), scripted{}, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error about %s", err, want)
			}
		})
	}
}

func TestListenSkipsTakenPorts(t *testing.T) {
	taken, err := listenOnLoopback("", "")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	if _, err := listenOnLoopback(port, port); err == nil {
		t.Error("listened outside the range")
	}
	next, err := listenOnLoopback(port, "65535")
	if err != nil {
		t.Fatal(err)
	}
	next.Close()
}

func TestEnvironment(t *testing.T) {
	want := []string{
		"KF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		"PLUGIN_PROTOCOL_VERSIONS=1", "PLUGIN_UNIX_SOCKET_DIR=dir", "PLUGIN_CLIENT_CERT=",
	}
	if diff := cmp.Diff(want, Environment("dir")); diff != "" {
		t.Error(diff)
	}
}

func TestParseHandshake(t *testing.T) {
	for line, want := range map[string]string{
		"1|1|unix|/run/p|\n":          "unix /run/p",
		"1|1|unix|/run/p":             "unix /run/p",
		"1|1|tcp|127.0.0.1:1000|\r\n": "tcp 127.0.0.1:1000",
		"listening":                   "not a handshake",
		"1|2|unix|/run/p|":            "not for version 1|1",
		"1|1|unix|/run/p|grpc|":       "HashiCorp",
		"1|1|unix|/run/p|MIIB":        "TLS",
		"1|1|unix||":                  "neither",
		"1|1|tcp|192.0.2.1:1000|":     "neither",
		"1|1|udp|127.0.0.1:1000|":     "neither",
	} {
		h, err := ParseHandshake(line)
		got := h.Network + " " + h.Address
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestUnmarshal(t *testing.T) {
	for name, test := range map[string]struct {
		data string
		want *Response // nil for an error
	}{
		"unknown fields of each type": {`18 07  21 0000000000000000  2a 01 'x'  35 00000000  12 01 'o'`, &Response{Object: []byte("o")}},
		"the last value wins":         {`12 01 'a' 12 01 'b'`, &Response{Object: []byte("b")}},
		"cut short":                   {`12 05 'ab'`, nil},
		"cut short inside":            {`0a 02 12 05`, nil},
		"number for bytes":            {`10 01`, nil},
		"bytes for a number":          {`0a 03 0a 01 'x'`, nil},
		"field zero":                  {`02 00`, nil},
	} {
		got := &Response{}
		if err := (codec{}).Unmarshal(encoded(t, test.data), got); err != nil {
			got = nil
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestMarshalRepairsText(t *testing.T) {
	got, _ := codec{}.Marshal(&Diagnostic{Detail: "a\xff"})
	if want := encoded(t, `12 04 'a' ef bf bd`); !bytes.Equal(got, want) {
		t.Errorf("got % x, want % x", got, want)
	}
}

// FuzzUnmarshal checks that no bytes cause a panic, and that what was read can be written and read again.
func FuzzUnmarshal(f *testing.F) {
	for _, e := range exchanges {
		f.Add(encoded(f, e.requestBytes))
		f.Add(encoded(f, e.responseBytes))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, message := range []any{&Capabilities{}, &ReadRequest{}, &ChangeRequest{}, &Response{}} {
			if (codec{}).Unmarshal(data, message) != nil {
				continue
			}
			written, _ := codec{}.Marshal(message)
			if err := (codec{}).Unmarshal(written, message); err != nil {
				t.Errorf("cannot read % x back: %v", written, err)
			}
		}
	})
}
