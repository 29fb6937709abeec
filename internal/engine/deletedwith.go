package engine

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
)

type callback = func(context.Context, []byte) (proto.Message, error)

// mendedCallbacks holds the tokens that KeepDeletedWith has seen. The callback server's lock guards it.
type mendedCallbacks struct{ tokens map[string]bool }

// KeepDeletedWith makes the transforms that are registered so far keep the DeletedWith option. The
// SDK leaves it out of the answer of any transform that returns a result, and gives the transform no
// way to set it. The engine would then delete the parts of a retained component.
func (r *Run) KeepDeletedWith() {
	callbacksLock.of(r.ctx).Lock()
	defer callbacksLock.of(r.ctx).Unlock()
	if !callbacksField.reachable(r.ctx) {
		return // The program has no transform.
	}
	callbacksMapLock.of(r.ctx).Lock()
	defer callbacksMapLock.of(r.ctx).Unlock()
	mended, functions := Shared[mendedCallbacks](r), *callbacksField.of(r.ctx)
	if mended.tokens == nil {
		mended.tokens = map[string]bool{}
	}
	for token, function := range functions {
		if !mended.tokens[token] {
			mended.tokens[token], functions[token] = true, keepingDeletedWith(function)
		}
	}
}

func keepingDeletedWith(function callback) callback {
	return func(ctx context.Context, encoded []byte) (proto.Message, error) {
		answer, err := function(ctx, encoded)
		if response, ok := answer.(*pulumirpc.TransformResponse); ok && response.GetOptions() != nil && response.Options.DeletedWith == "" {
			var request pulumirpc.TransformRequest
			err = proto.Unmarshal(encoded, &request)
			response.Options.DeletedWith = request.GetOptions().GetDeletedWith()
		}
		return answer, err
	}
}
