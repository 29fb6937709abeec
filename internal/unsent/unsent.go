// Package unsent stops the retry of an edit that the provider would not send again.
//
// When an update fails, the plugin stores the planned values as the resource's outputs. On the next
// update the provider sees nothing to change, so it reports success without a call, or an error of
// its own that names no remedy.
package unsent

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/engine"
)

type hook struct {
	once   sync.Once
	option pulumi.ResourceOption
}

// Refuse returns the option for a child whose provider sends only what differs from the state.
func Refuse(b *component.Base) pulumi.ResourceOption {
	if b.Ctx.RunningWithMocks() {
		return nil // Mocks call no hooks, and would leave the hooks' server running.
	}
	h := engine.Shared[hook](b.Run)
	h.once.Do(func() {
		registered, err := b.Ctx.RegisterResourceHook("driftless-unsent", check, &pulumi.ResourceHookOptions{OnDryRun: true})
		if engine.Fail(b.Ctx, err) == nil {
			h.option = pulumi.ResourceHooks(&pulumi.ResourceHookBinding{BeforeUpdate: []*pulumi.ResourceHook{registered}})
		}
	})
	return h.option
}

// check refuses an update whose every edit is in the outputs already: the provider finds no difference
// then, so only an earlier failure makes the engine ask for it. Beside other edits, one such value is enough.
func check(args *pulumi.ResourceHookArgs) error {
	was, wanted, output := resource.NewProperty(args.OldInputs), resource.NewProperty(args.NewInputs), resource.NewProperty(args.OldOutputs)
	if same(was, wanted) || !stored(was, wanted, output) && !oneStored(was, wanted, output) {
		return nil
	}
	return fmt.Errorf("an earlier update failed to change %s, and the state has the new values although AWS may not, so the change would not be sent again; run `pulumi up --refresh`, or `pulumi refresh` first",
		resource.URN(args.URN).Name())
}

// lingering lists the targets of routes and listeners that a plan keeps when another takes their place.
var lingering = []resource.PropertyKey{"networkInterfaceId", "fixedResponse", "forward", "redirect", "targetGroupArn"}

// stored reports whether output has the wanted value wherever that differs from what the input was.
// An output may hold more, which AWS has filled in.
func stored(was, wanted, output resource.PropertyValue) bool {
	was, wanted, output = plain(was), plain(wanted), plain(output)
	switch {
	case same(was, wanted) || same(wanted, output):
		return true
	case wanted.IsObject() && output.IsObject():
		return !slices.ContainsFunc(keysOf(was, wanted), func(key resource.PropertyKey) bool {
			if field(wanted, key).IsNull() && slices.Contains(lingering, key) {
				return false
			}
			return !stored(field(was, key), field(wanted, key), field(output, key))
		})
	case wanted.IsArray() && output.IsArray() && len(wanted.ArrayValue()) == len(output.ArrayValue()):
		for i, item := range wanted.ArrayValue() {
			var before resource.PropertyValue
			if was.IsArray() && i < len(was.ArrayValue()) {
				before = was.ArrayValue()[i]
			}
			if !stored(before, item, output.ArrayValue()[i]) {
				return false
			}
		}
		return true
	}
	return false
}

// oneStored reports whether a single value, outside any list, is edited to what output has. A refresh
// copies such a value to the inputs, so it clears the refusal even if no update has failed.
func oneStored(was, wanted, output resource.PropertyValue) bool {
	was, wanted, output = plain(was), plain(wanted), plain(output)
	if wanted.IsObject() {
		return slices.ContainsFunc(keysOf(wanted), func(key resource.PropertyKey) bool {
			return oneStored(field(was, key), field(wanted, key), field(output, key))
		})
	}
	return (wanted.IsString() || wanted.IsBool()) && !was.IsNull() && !same(was, wanted) && same(wanted, output)
}

// same compares as the provider does: an empty value is an absent one, and a list may be a set.
func same(a, b resource.PropertyValue) bool {
	a, b = plain(a), plain(b)
	switch {
	case a.IsObject() || b.IsObject():
		return !a.IsComputed() && !b.IsComputed() &&
			!slices.ContainsFunc(keysOf(a, b), func(key resource.PropertyKey) bool { return !same(field(a, key), field(b, key)) })
	case a.IsArray() && b.IsArray():
		return len(a.ArrayValue()) == len(b.ArrayValue()) && !slices.ContainsFunc(a.ArrayValue(), func(item resource.PropertyValue) bool {
			return !slices.ContainsFunc(b.ArrayValue(), func(other resource.PropertyValue) bool { return same(item, other) })
		})
	}
	return !a.IsComputed() && a.DeepEquals(b)
}

func plain(v resource.PropertyValue) resource.PropertyValue {
	switch {
	case v.IsSecret():
		return plain(v.SecretValue().Element)
	case v.IsNumber(): // The provider stores a number that may be absent as text.
		return resource.NewProperty(strconv.FormatFloat(v.NumberValue(), 'f', -1, 64))
	case v.IsString() && v.StringValue() == "", v.IsArray() && len(v.ArrayValue()) == 0:
		return resource.NewNullProperty()
	}
	return v
}

func field(v resource.PropertyValue, key resource.PropertyKey) resource.PropertyValue {
	if !v.IsObject() {
		return resource.NewNullProperty()
	}
	return v.ObjectValue()[key]
}

// keysOf leaves out the bridge's own keys, such as __defaults.
func keysOf(values ...resource.PropertyValue) (keys []resource.PropertyKey) {
	for _, v := range values {
		if v.IsObject() {
			keys = slices.AppendSeq(keys, maps.Keys(v.ObjectValue()))
		}
	}
	return slices.DeleteFunc(keys, func(key resource.PropertyKey) bool { return strings.HasPrefix(string(key), "__") })
}
