package engine

import (
	"context"
	"errors"
	"net"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

type echoingMocks struct{}

func (echoingMocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	return args.Name + "_id", args.Inputs, nil
}

func (echoingMocks) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) {
	return nil, errors.New("unexpected call")
}

func attached(t *testing.T, program func(*Run) error) error {
	t.Helper()
	return pulumi.RunErr(func(ctx *pulumi.Context) error {
		run, err := Attach(ctx)
		require.NoError(t, err)
		return program(run)
	}, pulumi.WithMocks("shop", "dev", echoingMocks{}))
}

func TestThisSDKHasEveryField(t *testing.T) { assert.NoError(t, checkSDK()) }

func TestAnSDKThatLacksAFieldStopsTheProgram(t *testing.T) {
	t.Cleanup(func() { missingFields = nil })
	contextField[int]("renamed")
	contextField[string]("rpcs")
	newField[pulumi.Context, int]("ctx", "deeper")
	_, err := Attach(new(pulumi.Context))
	require.ErrorContains(t, err, "Context.state.renamed, Context.state.rpcs, Context.ctx.deeper")
	require.ErrorContains(t, err, "go get github.com/pulumi/pulumi/sdk/v3@"+testedSDK)
	assert.ErrorContains(t, Intercept(new(pulumi.Context), nil), "does not support")
}

func TestSharedValuesBelongToOneRunAndGoWithIt(t *testing.T) {
	type key struct{}
	var last weak.Pointer[Run]
	for range 2 {
		require.NoError(t, attached(t, func(run *Run) error {
			*Shared[int](run)++
			same, err := Attach(run.Context().WithValue(key{}, 1))
			assert.Equal(t, 1, *Shared[int](same))
			last = weak.Make(run)
			runtime.KeepAlive(run)
			return err
		}))
	}
	assert.Eventually(t, func() bool { runtime.GC(); return last.Value() == nil }, time.Minute, time.Millisecond)
}

func TestEveryFailureIsReportedOnce(t *testing.T) {
	err := attached(t, func(run *Run) error {
		for _, text := range []string{"first", "second", "because of the first"} {
			_ = Fail(run.Context(), errors.New(text))
		}
		Go(run.Context(), func() error { time.Sleep(10 * time.Millisecond); return errors.New("third") })
		return nil
	})
	assert.EqualError(t, err, "waiting for RPCs: \nfirst\nsecond\nthird")
}

func TestWhenIdleFollowsAllThatTheProgramDeclares(t *testing.T) {
	var declared atomic.Int32
	err := attached(t, func(run *Run) error {
		slow, resolve, _ := run.Context().NewOutput()
		time.AfterFunc(20*time.Millisecond, func() { resolve("") })
		slow.ApplyT(func(any) error {
			defer func() { time.Sleep(20 * time.Millisecond); declared.Add(1) }()
			return run.WhenIdle(func() error {
				assert.EqualValues(t, 2, declared.Load())
				return errors.New("refused")
			})
		})
		declared.Add(1)
		return nil
	})
	assert.ErrorContains(t, err, "refused")
}

func TestWhenIdleRefusesAfterTheEnd(t *testing.T) {
	var ended *Run
	require.NoError(t, attached(t, func(run *Run) error { ended = run; return nil }))
	assert.ErrorContains(t, ended.WhenIdle(nil), "already ended")
}

func TestAwaitReturnLetsGoOfAProgramThatWaitsForIt(t *testing.T) {
	require.NoError(t, attached(t, func(run *Run) error {
		run.AwaitReturn()
		select {
		case <-run.Returned():
			return errors.New("the function has not returned")
		default:
			return nil
		}
	}))
}

func TestAwaitReturnWaitsForASlowProgramThatGoesOnDeclaring(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		require.NoError(t, attached(t, func(run *Run) error {
			var gaveUp atomic.Bool
			go func() {
				run.AwaitReturn()
				gaveUp.Store(true)
			}()
			for range 10 {
				time.Sleep(150 * time.Millisecond)
				require.NoError(t, run.WhenIdle(func() error { return nil })) // It stays pending, as a rule that waits does.
			}
			assert.False(t, gaveUp.Load())
			return nil
		}))
	})
}

func TestHandWrittenMocksHaveAnEmptyState(t *testing.T) {
	require.NoError(t, attached(t, func(run *Run) error {
		resources, err := run.ReadState()
		assert.Empty(t, resources)
		return err
	}))
}

// fakeCLI fails its first answers, as a backend does that is caught writing.
type fakeCLI struct {
	rpc.UnimplementedResourceMonitorServer
	rpc.UnimplementedEngineServer
	old      bool
	failures int
	asked    chan string
}

func (*fakeCLI) GetDeploymentInfo(context.Context, *emptypb.Empty) (*rpc.DeploymentInfo, error) {
	return &rpc.DeploymentInfo{}, nil
}

func (c *fakeCLI) RequirePulumiVersion(ctx context.Context, r *rpc.RequirePulumiVersionRequest) (*rpc.RequirePulumiVersionResponse, error) {
	if c.old {
		return c.UnimplementedEngineServer.RequirePulumiVersion(ctx, r)
	}
	return &rpc.RequirePulumiVersionResponse{}, nil
}

func (c *fakeCLI) Invoke(_ context.Context, r *rpc.ResourceInvokeRequest) (*rpc.ResourceInvokeResponse, error) {
	if c.asked <- r.GetArgs().GetFields()["stackName"].GetStringValue(); len(c.asked) <= c.failures {
		return nil, errors.New("429")
	}
	state, err := structpb.NewStruct(map[string]any{"outputs": map[string]any{
		"urn:pulumi:dev::shop::aws:ec2/route:Route::a": map[string]any{"outputs": map[string]any{
			"to":      map[string]any{resource.SigKey: resource.SecretSig, "value": "10.0.0.0/8"},
			"foreign": map[string]any{resource.SigKey: "a kind of value that is yet to be invented"},
		}},
	}})
	return &rpc.ResourceInvokeResponse{Return: state}, err
}

func (c *fakeCLI) attach(t *testing.T, organization string) (*Run, error) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server := grpc.NewServer()
	c.asked = make(chan string, 2*retries)
	rpc.RegisterResourceMonitorServer(server, c)
	rpc.RegisterEngineServer(server, c)
	go func() { _ = server.Serve(listener) }() // It returns when it is stopped.
	t.Cleanup(server.Stop)
	address := listener.Addr().String()
	ctx, err := pulumi.NewContext(t.Context(), pulumi.RunInfo{Organization: organization, Project: "shop", Stack: "dev", MonitorAddr: address, EngineAddr: address})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, ctx.Close()) })
	return Attach(ctx)
}

func TestACLIThatCannotTellItsVersionIsRefused(t *testing.T) {
	_, err := (&fakeCLI{old: true}).attach(t, "")
	assert.ErrorContains(t, err, "Pulumi CLI "+LowestCLI+" or later")
}

func TestReadStateRetriesAndDecodesOnlyWhatIsAskedFor(t *testing.T) {
	for organization, want := range map[string]string{"": "dev", "acme": "acme/shop/dev"} {
		cli := &fakeCLI{failures: 2}
		run, err := cli.attach(t, organization)
		require.NoError(t, err)
		resources, err := run.ReadState()
		require.NoError(t, err)
		assert.Equal(t, want, <-cli.asked)
		require.Len(t, resources, 1)
		to, err := resources[0].Output("to")
		require.NoError(t, err)
		assert.Equal(t, resource.MakeSecret(resource.NewProperty("10.0.0.0/8")), to)
	}
}

func TestReadStateFailsRatherThanGiveAnEmptyState(t *testing.T) {
	t.Parallel()
	run, err := (&fakeCLI{failures: 2 * retries}).attach(t, "")
	require.NoError(t, err)
	_, err = run.ReadState()
	assert.ErrorContains(t, err, "reading the state of stack dev")
}
