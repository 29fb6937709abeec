package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"
)

// A MockRun runs one program on mocks, with its transforms. The zero value is ready to use.
//
// The SDK hands mocks a transform's function, but only its callback server on a loopback port can
// convert the arguments and results. So transforms are called there, as the engine calls them. The
// address of a stack-wide transform is learnt by attaching it to a placeholder, a component that the
// mocks never see.
type MockRun struct {
	mocks pulumi.MockResourceMonitor
	ctx   *pulumi.Context
	// returned is closed once the program's function has returned.
	returned chan struct{}

	mu   sync.Mutex
	conn *grpc.ClientConn
	// callbacks holds what each resource hands down, by URN, and the stack's own, by placeholder.
	callbacks map[string][]*pulumirpc.Callback
	// outputs holds what [RegisterOutputs] was given.
	outputs map[pulumi.URN]pulumi.Map
}

// The type of a placeholder, and its two names.
const mockPlaceholder, mockForResources, mockForLookups = "stacktest:internal:Placeholder", "resources", "lookups"

// MockWire converts properties to and from their wire form without loss.
var MockWire = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true, KeepResources: true}

// RegisterTransform implements pulumi.MockResourceMonitorWithTransforms.
func (m *MockRun) RegisterTransform(transform pulumi.ResourceTransform) {
	m.attach(mockForResources, transform)
}

// RegisterInvokeTransform implements pulumi.MockResourceMonitorWithTransforms.
func (m *MockRun) RegisterInvokeTransform(transform pulumi.InvokeTransform) {
	m.attach(mockForLookups, func(ctx context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		result := transform(ctx, &pulumi.InvokeTransformArgs{Token: args.Type, Args: args.Props, Opts: pulumi.InvokeOptions{Provider: args.Opts.Provider}})
		if result == nil {
			return nil
		}
		return &pulumi.ResourceTransformResult{Props: result.Args, Opts: pulumi.ResourceOptions{Provider: result.Opts.Provider}}
	})
}

func (m *MockRun) attach(name string, transform pulumi.ResourceTransform) {
	var placeholder pulumi.ResourceState
	if m.ctx.RegisterComponentResource(mockPlaceholder, name, &placeholder, pulumi.Transforms([]pulumi.ResourceTransform{transform})) == nil {
		_, _, _ = MockAwait(m.ctx.Context(), placeholder.URN()) // a failed registration fails the run by itself
	}
}

// NewResource implements pulumi.MockResourceMonitor. The mocks call [MockRun.Transform] themselves.
func (m *MockRun) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	if args.TypeToken != mockPlaceholder {
		return m.mocks.NewResource(args)
	}
	m.add(args.Name, args.RegisterRPC.GetTransforms())
	return "", nil, nil
}

// Call implements pulumi.MockResourceMonitor. It transforms the look-up before the mocks see it.
func (m *MockRun) Call(args pulumi.MockCallArgs) (_ resource.PropertyMap, err error) {
	if callbacks := m.add(mockForLookups, nil); len(callbacks) > 0 {
		request := &pulumirpc.TransformRequest{Type: args.Token, Options: &pulumirpc.TransformResourceOptions{Provider: args.Provider}}
		if request.Properties, err = plugin.MarshalProperties(args.Args, MockWire); err != nil {
			return nil, err
		}
		if args.Args, err = m.apply(callbacks, request); err != nil {
			return nil, err
		}
		args.Provider = request.GetOptions().GetProvider()
	}
	return m.mocks.Call(args)
}

// Transform runs a registration's own transforms, its ancestors' and the stack's; a read has none.
// It updates request.Options, and returns the inputs with the unknowns that args.Inputs lacks.
func (m *MockRun) Transform(urn string, args pulumi.MockResourceArgs, request *pulumirpc.TransformRequest) (resource.PropertyMap, error) {
	var callbacks []*pulumirpc.Callback
	if args.ReadRPC == nil {
		handedDown := m.add(urn, slices.Concat(args.RegisterRPC.GetTransforms(), m.add(request.GetParent(), nil)))
		callbacks = slices.Concat(handedDown, m.add(mockForResources, nil))
	}
	if len(callbacks) == 0 && !m.ctx.DryRun() {
		return args.Inputs, nil
	}
	return m.apply(callbacks, request)
}

// add stores more callbacks under the key, and returns all that it has.
func (m *MockRun) add(key string, more []*pulumirpc.Callback) []*pulumirpc.Callback {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.callbacks == nil {
		m.callbacks = map[string][]*pulumirpc.Callback{}
	}
	if len(more) > 0 {
		m.callbacks[key] = slices.Concat(m.callbacks[key], more)
	}
	return m.callbacks[key]
}

func (m *MockRun) apply(callbacks []*pulumirpc.Callback, request *pulumirpc.TransformRequest) (resource.PropertyMap, error) {
	for _, callback := range callbacks {
		var response pulumirpc.TransformResponse
		if err := m.invoke(callback, request, &response); err != nil {
			return nil, fmt.Errorf("transforming %s %q: %w", request.GetType(), request.GetName(), err)
		}
		request.Properties, request.Options = cmp.Or(response.GetProperties(), request.Properties), cmp.Or(response.GetOptions(), request.Options)
	}
	return plugin.UnmarshalProperties(request.Properties, MockWire)
}

func (m *MockRun) invoke(callback *pulumirpc.Callback, request, response proto.Message) error {
	encoded, err := proto.Marshal(request)
	m.mu.Lock()
	if err == nil && m.conn == nil { // a program has one callback server
		m.conn, err = grpc.NewClient("passthrough:///"+callback.GetTarget(),
			grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(), rpcutil.GrpcChannelOptions())
	}
	client := pulumirpc.NewCallbacksClient(m.conn)
	m.mu.Unlock()
	if err != nil {
		return err
	}
	reply, err := client.Invoke(context.Background(), &pulumirpc.CallbackInvokeRequest{Token: callback.GetToken(), Request: encoded})
	if err != nil {
		return err
	}
	return proto.Unmarshal(reply.GetResponse(), response)
}

func (m *MockRun) disconnect() {
	if m.conn != nil {
		_ = m.conn.Close()
	}
}
