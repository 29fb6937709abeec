package harness_test

import (
	"context"
	"testing"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/driftless-go/driftless/e2e/harness"
)

func TestTheProviderOutlivesCallsThatAreCancelled(t *testing.T) {
	t.Parallel()
	const token, urn = "aws:ec2/vpc:Vpc", "urn:pulumi:test::e2e::aws:ec2/vpc:Vpc::main"
	provider := harness.New(t).Provider("aws")
	inputs, err := structpb.NewStruct(map[string]any{"cidrBlock": "10.0.0.0/16"})
	require.NoError(t, err)
	create := &rpc.CreateRequest{Urn: urn, Type: token, Properties: inputs}
	made, err := provider.Create(t.Context(), create)
	require.NoError(t, err)
	create.Preview = true
	id, state := made.GetId(), made.GetProperties()

	for name, call := range map[string]func(context.Context) (any, error){
		"diff": func(ctx context.Context) (any, error) {
			return provider.Diff(ctx, &rpc.DiffRequest{Id: id, Urn: urn, Type: token, News: inputs, OldInputs: inputs, Olds: state})
		},
		"create": func(ctx context.Context) (any, error) { return provider.Create(ctx, create) },
		"update": func(ctx context.Context) (any, error) {
			return provider.Update(ctx, &rpc.UpdateRequest{Preview: true, Id: id, Urn: urn, Type: token, News: inputs, OldInputs: inputs, Olds: state})
		},
		"read": func(ctx context.Context) (any, error) {
			return provider.Read(ctx, &rpc.ReadRequest{Id: id, Urn: urn, Type: token, Inputs: inputs, Properties: state})
		},
	} {
		for limit := time.Duration(0); limit < 20*time.Millisecond; limit += 200 * time.Microsecond {
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			_, _ = call(ctx) // Whether it ends in time does not matter.
			cancel()
		}
		_, err := call(t.Context())
		require.NoError(t, err, name)
	}
}
