package wire

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/grpc"
)

// Serve listens where the host's environment says, writes the handshake to
// stdout, and answers calls until the host shuts it down or ctx ends.
func Serve(ctx context.Context, service Service, stdout io.Writer) error {
	if offered := os.Getenv(versionsVariable); !slices.Contains(strings.Split(offered, ","), protocolVersion) {
		return fmt.Errorf("the host speaks protocol versions %q, and this provider only %s", offered, protocolVersion)
	}
	if os.Getenv(certificateVariable) != "" {
		return errors.New("the host asks for mutual TLS, which this provider does not offer")
	}
	listener, err := listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	if _, err := fmt.Fprintln(stdout, Handshake{listener.Addr().Network(), listener.Addr().String()}); err != nil {
		return err
	}

	ctx, shutDown := context.WithCancel(ctx)
	defer shutDown()
	server := newServer(service, shutDown)
	context.AfterFunc(ctx, server.Stop)
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

func listen() (net.Listener, error) {
	if runtime.GOOS == "windows" {
		return listenOnLoopback(os.Getenv(minPortVariable), os.Getenv(maxPortVariable))
	}
	dir := cmp.Or(os.Getenv(socketDirVariable), os.TempDir())
	return net.Listen("unix", filepath.Join(dir, "plugin"+rand.Text()[:10]))
}

// listenOnLoopback takes the first free port of a range, or any port if there is no range.
func listenOnLoopback(minPort, maxPort string) (net.Listener, error) {
	first, _ := strconv.Atoi(minPort)
	last, _ := strconv.Atoi(maxPort)
	for port := first; ; port++ {
		listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
		if err == nil || port >= last {
			return listener, err
		}
	}
}

// A health answers gRPC's standard health check, with which kform pings a provider.
type health struct {
	Status int32 `wire:"1"`
}

const serving = 1

func newServer(service Service, shutDown func()) *grpc.Server {
	server := grpc.NewServer(grpc.ForceServerCodec(codec{}), grpc.MaxRecvMsgSize(maxMessageSize))
	register := func(name string, methods ...grpc.MethodDesc) {
		server.RegisterService(&grpc.ServiceDesc{ServiceName: name, Methods: methods}, nil)
	}
	register(providerService,
		method("Capabilities", service.Capabilities),
		method("Configure", service.Configure),
		method("ReadDataSource", service.ReadDataSource),
		method("ListDataSource", service.ListDataSource),
		method("ReadResource", service.ReadResource),
		method("CreateResource", service.CreateResource),
		method("UpdateResource", service.UpdateResource),
		method("DeleteResource", service.DeleteResource),
		method("StopProvider", service.StopProvider))
	register(controllerService, method("Shutdown", func(context.Context, *Empty) (*Empty, error) {
		shutDown()
		return &Empty{}, nil
	}))
	register("grpc.health.v1.Health", method("Check", func(context.Context, *Empty) (*health, error) {
		return &health{serving}, nil
	}))
	return server
}

func method[In, Out any](name string, answer func(context.Context, *In) (*Out, error)) grpc.MethodDesc {
	return grpc.MethodDesc{
		MethodName: name,
		Handler: func(_ any, ctx context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			request := new(In)
			if err := decode(request); err != nil {
				return nil, err
			}
			return answer(ctx, request)
		},
	}
}
