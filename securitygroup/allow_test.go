package securitygroup_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/vpc"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

func TestBothSidesOpenOnceFromAnyGoroutine(t *testing.T) {
	stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
		a := group(ctx, "a", nil)
		b := group(ctx, "b", rules{{Ports: traffic.HTTP, Peer: a}})
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() { assert.NoError(t, b.AllowFrom(a, traffic.HTTP)) })
			wg.Go(func() { assert.NoError(t, a.AllowTo(b, traffic.HTTP)) })
			wg.Go(func() { assert.NoError(t, a.AllowFrom(b, traffic.SSH)) })
			wg.Go(func() { assert.NoError(t, a.AllowFrom(a, traffic.Redis)) })
		}
		wg.Wait()
		assert.Len(t, a.RulesWith(b), 4, "two connections, each with a rule on both sides")
		return a.AllowTo(securitygroup.Self, traffic.Redis)
	})
	assert.Equal(t, []string{"a-ingress-tcp-22-group-b", "a-ingress-tcp-6379-self", "b-ingress-tcp-80-group-a"}, stack.Names(ingressType))
	assert.Equal(t, []string{"a-egress-tcp-6379-self", "a-egress-tcp-80-group-b", "b-egress-tcp-22-group-a"}, stack.Names(egressType))
}

func TestAccessKnowsItsPorts(t *testing.T) {
	type cache struct{ securitygroup.Access }
	stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
		app, job := group(ctx, "app", nil), group(ctx, "job", nil)
		redis := &cache{securitygroup.Access{Group: group(ctx, "cache", nil), Ports: traffic.Redis}}
		require.ErrorContains(t, app.AllowFrom(redis), "has no port of its own")
		require.ErrorContains(t, app.AllowTo((*cache)(nil)), "peer: is not set")
		return errors.Join(redis.AllowFrom(app), job.AllowTo(redis))
	})
	assert.Equal(t, []string{"cache-ingress-tcp-6379-group-app", "cache-ingress-tcp-6379-group-job"}, stack.Names(ingressType))
}

func TestNeitherSideOpensIfOneIsFull(t *testing.T) {
	stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
		full := group(ctx, "full", rules{{Ports: traffic.SSH, Peer: traffic.CIDR(hosts("10.0.%d.%d", 1000)...)}})
		require.ErrorContains(t, group(ctx, "app", nil).AllowTo(full, traffic.HTTP), "the peer's side")
		return nil
	})
	assert.Empty(t, stack.OfType(egressType))
}

// Each of these would wait for itself if the ID, or DependsOn, waited for every later rule.
func TestLaterRulesNeverDeadlock(t *testing.T) {
	for range 50 {
		stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
			db := group(ctx, "db", rules{{Ports: traffic.SSH, Peer: securitygroup.Self}})
			user := consumer(ctx, db)
			app := group(ctx, "app", nil, pulumi.DependsOn([]pulumi.Resource{db, user}))
			address := user.ID().ApplyT(func(pulumi.ID) string { return "10.0.0.9" }).(pulumi.StringOutput)
			return errors.Join(db.AllowFrom(app, traffic.SSH), db.AllowFrom(traffic.CIDRInput("user", address), traffic.SSH),
				db.AllowFrom(traffic.CIDR("10.1.0.0/16"), traffic.SSH))
		})
		require.Len(t, stack.OfType(ingressType), 4)
	}
}

func TestADescriptionGoesOnBothSidesInAnyOrder(t *testing.T) {
	opening := func(descriptions ...string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			app, cache := group(ctx, "app", nil), securitygroup.Access{Group: group(ctx, "cache", nil), Ports: traffic.Redis}
			require.ErrorContains(t, app.AllowTo(securitygroup.Described(cache, "café")), "which AWS refuses")
			require.ErrorContains(t, app.AllowTo(securitygroup.Described(nil, "nobody"), traffic.SSH), "is not set")
			for _, text := range descriptions {
				require.NoError(t, app.AllowTo(securitygroup.Described(cache, text)))
			}
			return cache.AllowFrom(app)
		}
	}
	plan := stacktest.Edit(t, opening("", "sessions", "carts"), opening("carts", "sessions"))
	plan.AssertNoChanges(t)
	assert.Equal(t, "carts", plan.After.OfType(ingressType)[0].Input("description"))
	assert.Equal(t, "carts", plan.After.OfType(egressType)[0].Input("description"))
	edited := plan.After.Edit(t, opening())
	assert.Len(t, edited.Updates, 2)
	assert.Empty(t, edited.Replaces)
}

// apps opens a database to a group called "app" under each of the parents' types. "" is no parent.
func apps(parents ...string) pulumi.RunFunc {
	return func(ctx *pulumi.Context) (err error) {
		db := group(ctx, "db", nil)
		for _, kind := range parents {
			var opts []pulumi.ResourceOption
			if parent := new(pulumi.ResourceState); kind != "" {
				opts = append(opts, pulumi.Parent(must(parent, ctx.RegisterComponentResource("test:index:"+kind, "main", parent))))
			}
			app := group(ctx, "app", nil, opts...)
			err = errors.Join(err, db.AllowFrom(app, traffic.SSH), app.AllowTo(db, traffic.SSH))
		}
		return err
	}
}

func TestPeersWithOneNameKeepTheirRulesInAnyOrder(t *testing.T) {
	stack := stacktest.Run(t, apps("Shop"))
	assert.Equal(t, []string{"db-ingress-tcp-22-group-app"}, stack.Names(ingressType))
	for _, parents := range [][]string{{"Blog", "Shop"}, {"Shop", "Blog"}, {"", "Blog", "Shop"}, {"Blog", ""}, {"Shop", "Blog"}} {
		plan := stack.Edit(t, apps(parents...))
		assert.Empty(t, plan.Replaces, parents)
		assert.Empty(t, plan.Updates, parents)
		stack = plan.After
		assert.Len(t, stack.OfType(ingressType), len(parents))
		assert.Contains(t, stack.Names(ingressType), "db-ingress-tcp-22-group-app-under-72fe9121")
	}
}

func existing(ctx *pulumi.Context, name string, id pulumi.StringInput, ports ...int) error {
	_, err := securitygroup.NewExisting(ctx, name, &securitygroup.ExistingArgs{
		ID: id, Ingress: rules{{Ports: traffic.TCP(ports...), Peer: traffic.CIDR("10.0.0.0/8")}},
	})
	return err
}

func TestAnExistingGroupIsSharedByWhoeverAsks(t *testing.T) {
	id := pulumi.String("sg-1a")
	plan := stacktest.Edit(t, func(ctx *pulumi.Context) error {
		return errors.Join(existing(ctx, "a", id, 22, 80), existing(ctx, "b", pulumi.String(" SG-1A"), 80))
	}, func(ctx *pulumi.Context) error {
		return errors.Join(existing(ctx, "b", id, 80), existing(ctx, "b", late("sg-1a"), 22, 80))
	})
	plan.AssertNoChanges(t)
	assert.Equal(t, []string{"sg-1a-ingress-tcp-22-10.0.0.0_8", "sg-1a-ingress-tcp-80-10.0.0.0_8"}, plan.After.Names(ingressType))
	assert.Empty(t, plan.After.OfType(groupType))
}

func TestExistingGroupsThatClashAreStopped(t *testing.T) {
	for want, program := range map[string]pulumi.RunFunc{
		"is the same group": func(ctx *pulumi.Context) error {
			return errors.Join(existing(ctx, "a", pulumi.String("sg-1"), 22), existing(ctx, "b", late("sg-1"), 22))
		},
		"two different values": func(ctx *pulumi.Context) error {
			return errors.Join(existing(ctx, "a", late("sg-1"), 22), existing(ctx, "a", late("sg-2"), 80))
		},
	} {
		stack, err := stacktest.Try(t, program)
		require.ErrorContains(t, err, want)
		assert.LessOrEqual(t, len(stack.OfType(ingressType)), 1)
	}
}

func TestTheNewerGroupsIDWaitsForBothSides(t *testing.T) {
	_, err := stacktest.Try(t, func(ctx *pulumi.Context) error {
		failIngress := pulumi.Transformations([]pulumi.ResourceTransformation{func(r *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
			if args, ok := r.Props.(*vpc.SecurityGroupIngressRuleArgs); ok {
				args.IpProtocol = late("").ApplyT(func(string) (string, error) { return "", errors.New("ingress failed") }).(pulumi.StringOutput)
			}
			return nil
		}})
		db := group(ctx, "db", nil, failIngress)
		held, release, _ := ctx.NewOutput()
		app := must(securitygroup.New(ctx, "app", &securitygroup.Args{VpcID: held.ApplyT(func(any) string { return string(vpcID) }).(pulumi.StringOutput)}))
		require.NoError(t, db.AllowFrom(app, traffic.PostgreSQL))
		release(nil)
		_, err := engine.Await(app.ID)
		assert.ErrorContains(t, err, "ingress failed")
		return nil
	})
	require.Error(t, err)
}

func TestARuleThatSeveralAskForIsTheSameInAnyOrder(t *testing.T) {
	asking := func(teams ...string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			for _, team := range teams {
				must(securitygroup.NewExisting(ctx, team, &securitygroup.ExistingArgs{
					ID: pulumi.String("sg-1a"), Tags: pulumi.StringMap{team: pulumi.String("yes")},
					Ingress: rules{{Ports: traffic.SSH, Peer: traffic.CIDR("10.0.0.0/8"), Description: team}},
				}))
			}
			return nil
		}
	}
	plan := stacktest.Edit(t, asking("b", "a"), asking("a", "b"))
	plan.AssertNoChanges(t)
	rule := plan.Before.OfType(ingressType)[0]
	assert.Equal(t, "a", rule.Input("description"))
	assert.Equal(t, map[string]any{"a": "yes", "b": "yes"}, rule.Input("tags"))
}

func TestPeersWhoseParentsAreAlikeStayAsDeployed(t *testing.T) {
	program := func(ctx *pulumi.Context) error {
		db := group(ctx, "db", nil)
		return errors.Join(db.AllowFrom(group(ctx, "app", nil, pulumi.Parent(wrapper(ctx, "main"))), traffic.SSH),
			db.AllowFrom(group(ctx, "app", nil, pulumi.Parent(wrapper(ctx, "main", pulumi.Parent(db)))), traffic.SSH))
	}
	plan := stacktest.Edit(t, program, program)
	plan.AssertNoChanges(t)
	assert.Len(t, plan.After.OfType(ingressType), 2)
}
