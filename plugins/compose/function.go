package compose

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/process"
	"github.com/strake-dev/strake/resource"
)

// betaMethod is all that older functions serve. Its messages are the same, byte for byte.
const betaMethod = "/apiextensions.fn.proto.v1beta1.FunctionRunnerService/RunFunction"

// A function is one composition function, shared by all the composites that need it.
// Once it has crashed or hung, each call fails at once, with the same error.
type function struct {
	name    string
	set     *functions
	runtime runtime
	object  *resource.Resource // where it is declared
	field   string

	start  sync.Once
	ready  chan struct{} // closed when conn can be used
	conn   *grpc.ClientConn
	life   context.Context // ends with the reason why the function cannot be used
	fail   context.CancelCauseFunc
	output process.Tail
	isBeta atomic.Bool
}

func (f *function) errorf(format string, args ...any) *diag.Diagnostic {
	return f.object.Errorf(f.field, "function %q %s", f.name, fmt.Sprintf(format, args...))
}

// abandon ends the function for a reason, unless it has ended already.
func (f *function) abandon(hint, format string, args ...any) {
	d := f.errorf(format, args...)
	if output := f.output.String(); output != "" {
		d.Message += "; its last output:\n" + output
	}
	d.Hint = hint
	f.fail(d)
}

// startSoon starts the function in the background, so that those of a pipeline start together.
func (f *function) startSoon() {
	f.start.Do(func() {
		f.life, f.fail = context.WithCancelCause(f.set.ctx)
		f.ready = make(chan struct{})
		f.set.running.Go(func() {
			if err := f.serve(); err != nil {
				d := diag.From(err)[0]
				f.abandon(d.Hint, "did not start: %s", d.Message)
			}
		})
	})
}

// serve runs the function until its life ends.
func (f *function) serve() error {
	server, err := f.runtime.prepare(f.life)
	if err != nil {
		return err
	}
	defer server.cleanUp()
	if server.cmd != nil {
		server.cmd.Stdout, server.cmd.Stderr = &f.output, &f.output
		if err := server.cmd.Start(); err != nil {
			return err
		}
		var exit sync.WaitGroup
		defer exit.Wait()
		exit.Go(func() {
			_ = server.cmd.Wait() // its state says more
			f.abandon("", "stopped (%s)", server.cmd.ProcessState)
		})
	}
	if f.conn, err = grpc.NewClient(server.target, dialOptions(server)...); err != nil {
		f.abandon("", "cannot be reached: %v", err)
		return nil
	}
	defer f.conn.Close()
	if server.cmd != nil && !f.awaitListening() {
		f.abandon("raise spec.startTimeout if it needs longer", "was not listening after %s", f.set.startTimeout)
		return nil
	}
	close(f.ready)
	<-f.life.Done()
	return nil
}

func dialOptions(s *server) []grpc.DialOption {
	return append(s.options,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDisableServiceConfig(),
		grpc.WithIdleTimeout(0), // a socket is not there to connect to twice
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		// gRPC's own first retry comes after a second, and most functions start in a hundredth of that.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: time.Millisecond, Multiplier: 1.1, MaxDelay: 50 * time.Millisecond},
			MinConnectTimeout: 20 * time.Second,
		}))
}

func (f *function) awaitListening() bool {
	ctx, cancel := context.WithTimeout(f.life, f.set.startTimeout)
	defer cancel()
	for state := f.conn.GetState(); state != connectivity.Ready; state = f.conn.GetState() {
		if f.conn.Connect(); !f.conn.WaitForStateChange(ctx, state) {
			return false
		}
	}
	return true
}

// run makes one call. A fault of the function as a whole is a [*diag.Diagnostic].
func (f *function) run(request *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	select {
	case <-f.ready:
	case <-f.life.Done():
		return nil, context.Cause(f.life)
	}
	deadline := time.Now().Add(f.set.callTimeout)
	ctx, cancel := context.WithDeadline(f.life, deadline)
	defer cancel()
	response, err := f.invoke(ctx, request)
	switch failure := status.Convert(err); {
	case err == nil:
		return response, nil
	case f.life.Err() != nil:
	case !time.Now().Before(deadline):
		f.abandon("raise spec.timeout if it needs longer", "did not answer within %s", f.set.callTimeout)
	case failure.Code() == codes.Unavailable:
		f.awaitExit(ctx)
		f.abandon("", "is unavailable: %s", failure.Message())
	case failure.Code() == codes.Unimplemented:
		f.abandon("", "does not serve RunFunction: %s", failure.Message())
	default:
		return nil, errors.New(failure.Message())
	}
	return nil, context.Cause(f.life)
}

// awaitExit lets a program that dropped its connection finish dying, which tells the user more.
func (f *function) awaitExit(ctx context.Context) {
	const patience = 3 * time.Second
	if _, remote := f.runtime.(endpoint); !remote {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		<-ctx.Done()
	}
}

func (f *function) invoke(ctx context.Context, request *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	response := &fnv1.RunFunctionResponse{}
	if !f.isBeta.Load() {
		err := f.conn.Invoke(ctx, fnv1.FunctionRunnerService_RunFunction_FullMethodName, request, response)
		if status.Code(err) != codes.Unimplemented {
			return response, err
		}
		f.isBeta.Store(true)
	}
	return response, f.conn.Invoke(ctx, betaMethod, request, response)
}
