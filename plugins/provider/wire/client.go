package wire

import (
	"context"
	"io"
	"net"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

const (
	providerService   = "kfplugin1.Provider"
	controllerService = "plugin.GRPCController"
	stdioService      = "plugin.GRPCStdio"
)

// A Client is the [Service] of a running provider. It is safe for concurrent use.
type Client struct {
	conn *grpc.ClientConn
}

// Dial connects to a provider, once and for all: its socket may then be removed.
func Dial(ctx context.Context, h Handshake) (*Client, error) {
	socket, err := new(net.Dialer).DialContext(ctx, h.Network, h.Address)
	if err != nil {
		return nil, err
	}
	var used atomic.Bool
	conn, err := grpc.NewClient("passthrough:///localhost",
		grpc.WithContextDialer(func(context.Context, string) (net.Conn, error) {
			if used.Swap(true) {
				return nil, net.ErrClosed
			}
			return socket, nil
		}),
		grpc.WithIdleTimeout(0),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.ForceCodec(codec{}), grpc.MaxCallRecvMsgSize(maxMessageSize)))
	if err != nil {
		socket.Close()
		return nil, err
	}
	return &Client{conn}, nil
}

func invoke[Out any](ctx context.Context, c *Client, method string, request any) (*Out, error) {
	response := new(Out)
	if err := c.conn.Invoke(ctx, "/"+providerService+"/"+method, request, response); err != nil {
		return nil, err
	}
	return response, nil
}

// Capabilities implements [Service].
func (c *Client) Capabilities(ctx context.Context, request *Empty) (*Capabilities, error) {
	return invoke[Capabilities](ctx, c, "Capabilities", request)
}

// Configure implements [Service].
func (c *Client) Configure(ctx context.Context, request *ConfigureRequest) (*Response, error) {
	return invoke[Response](ctx, c, "Configure", request)
}

// ReadDataSource implements [Service].
func (c *Client) ReadDataSource(ctx context.Context, request *ReadRequest) (*Response, error) {
	return invoke[Response](ctx, c, "ReadDataSource", request)
}

// ListDataSource implements [Service].
func (c *Client) ListDataSource(ctx context.Context, request *ReadRequest) (*Response, error) {
	return invoke[Response](ctx, c, "ListDataSource", request)
}

// ReadResource implements [Service].
func (c *Client) ReadResource(ctx context.Context, request *ReadRequest) (*Response, error) {
	return invoke[Response](ctx, c, "ReadResource", request)
}

// CreateResource implements [Service].
func (c *Client) CreateResource(ctx context.Context, request *ChangeRequest) (*Response, error) {
	return invoke[Response](ctx, c, "CreateResource", request)
}

// UpdateResource implements [Service].
func (c *Client) UpdateResource(ctx context.Context, request *ChangeRequest) (*Response, error) {
	return invoke[Response](ctx, c, "UpdateResource", request)
}

// DeleteResource implements [Service].
func (c *Client) DeleteResource(ctx context.Context, request *ChangeRequest) (*Response, error) {
	return invoke[Response](ctx, c, "DeleteResource", request)
}

// StopProvider implements [Service].
func (c *Client) StopProvider(ctx context.Context, request *Empty) (*Response, error) {
	return invoke[Response](ctx, c, "StopProvider", request)
}

// An outputChunk is part of what a provider printed. Field 1 says on which stream.
type outputChunk struct {
	Data []byte `wire:"2"`
}

// CopyOutput writes to w what the provider prints after its handshake, until the
// connection ends. A provider built on kform's SDK blocks unless someone reads this.
func (c *Client) CopyOutput(ctx context.Context, w io.Writer) {
	stream, err := c.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, "/"+stdioService+"/StreamStdio")
	if err != nil || stream.SendMsg(&Empty{}) != nil || stream.CloseSend() != nil {
		return
	}
	for {
		var chunk outputChunk
		if stream.RecvMsg(&chunk) != nil {
			return
		}
		if _, err := w.Write(chunk.Data); err != nil {
			return
		}
	}
}

// Close asks the provider to exit, and ends the connection.
func (c *Client) Close(ctx context.Context) error {
	// A provider may exit before it answers, so failure here says nothing.
	_ = c.conn.Invoke(ctx, "/"+controllerService+"/Shutdown", &Empty{}, &Empty{})
	return c.conn.Close()
}
