package adapter

import (
	"context"
	"fmt"
	"regexp"
	"sync/atomic"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/driftless-go/driftless/e2e/internal/loopback"
	"github.com/driftless-go/driftless/e2e/internal/process"
)

var bridgePort = regexp.MustCompile(`(?m)^(\d+)\n`)

// bridge is a running dynamic bridge with a Terraform provider behind it.
type bridge struct {
	rpc.ResourceProviderClient

	pool    *Pool
	log     logRelay
	closers []func()
}

// logRelay is the engine as the bridge sees it. A bridge outlives many real
// engines, and would exit with the first.
type logRelay struct {
	rpc.UnimplementedEngineServer

	to atomic.Pointer[func(*rpc.LogRequest)]
}

// Log passes a message to the bridge's present user.
func (l *logRelay) Log(_ context.Context, req *rpc.LogRequest) (*emptypb.Empty, error) {
	if to := l.to.Load(); to != nil {
		(*to)(req)
	}
	return &emptypb.Empty{}, nil
}

// uncancelled lets each call run to its end, or until the connection closes. An update that fails
// cancels its other calls, on which the bridge panics.
type uncancelled struct{ *grpc.ClientConn }

// Invoke makes a call that ctx cannot cancel.
func (c uncancelled) Invoke(ctx context.Context, method string, args, reply any, opts ...grpc.CallOption) error {
	return c.ClientConn.Invoke(context.WithoutCancel(ctx), method, args, reply, opts...)
}

func startBridge(ctx context.Context, pool *Pool, env []string, path string, parameters ...string) (_ *bridge, err error) {
	b := &bridge{pool: pool}
	defer func() {
		if err != nil {
			b.close()
		}
	}()
	engine, err := loopback.GRPC(func(s *grpc.Server) { rpc.RegisterEngineServer(s, &b.log) })
	if err != nil {
		return nil, err
	}
	b.closers = append(b.closers, engine.Close)
	server, err := process.StartServer(bridgePort, env, path, engine.Address())
	if err != nil {
		return nil, err
	}
	b.closers = append(b.closers, server.Close)
	conn, err := loopback.Dial(server.Port)
	if err != nil {
		return nil, err
	}
	b.closers = append(b.closers, func() { _ = conn.Close() })
	b.ResourceProviderClient = rpc.NewResourceProviderClient(uncancelled{conn})
	_, err = b.Parameterize(ctx, &rpc.ParameterizeRequest{
		Parameters: &rpc.ParameterizeRequest_Args{Args: &rpc.ParameterizeRequest_ParametersArgs{Args: parameters}},
	})
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", parameters[0], err)
	}
	return b, nil
}

func (b *bridge) close() {
	for _, closer := range b.closers {
		closer()
	}
}
