package securitygroup_test

import (
	"context"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

func TestARetainedRuleIsKeptOnlyWithItsComponent(t *testing.T) {
	retain := pulumi.RetainOnDelete(true)
	rewrite := pulumi.Transforms([]pulumi.ResourceTransform{func(_ context.Context, r *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		return &pulumi.ResourceTransformResult{Props: r.Props, Opts: r.Opts}
	}})
	for name, c := range map[string]struct {
		own, parents pulumi.ResourceOption
		retained     bool
	}{
		"not at all":                 {nil, rewrite, false},
		"by itself":                  {retain, nil, true},
		"by itself, with transforms": {pulumi.Composite(retain, rewrite), nil, true},
		"by its parent":              {nil, retain, true},
		"by a parent that rewrites":  {nil, pulumi.Composite(retain, rewrite), true},
		"against its parent":         {pulumi.RetainOnDelete(false), retain, false},
	} {
		program := func(ports traffic.Ports) pulumi.RunFunc {
			return func(ctx *pulumi.Context) error {
				parent, open := pulumi.Parent(wrapper(ctx, "app", c.parents)), rules{{Ports: ports, Peer: traffic.CIDR("10.0.0.0/8")}}
				group(ctx, "web", open, parent, c.own)
				_, err := securitygroup.NewExisting(ctx, "shared", &securitygroup.ExistingArgs{ID: pulumi.String("sg-1"), Ingress: open}, parent, c.own)
				return err
			}
		}
		stack := stacktest.Run(t, program(traffic.TCP(22, 80)))
		closed := stack.Edit(t, program(traffic.HTTP)).Deletes
		require.Len(t, closed, 2, name)
		for _, rule := range closed {
			assert.False(t, rule.Retained, "%s: %s", name, rule.Name)
		}
		removed := stack.Edit(t, func(*pulumi.Context) error { return nil }).Deletes
		require.Len(t, removed, 5, name)
		for _, r := range removed {
			assert.Equal(t, c.retained, r.Retained, "%s: %s", name, r.Name)
		}
	}
}
