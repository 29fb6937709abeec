// Package rds_test shows databases on the real engine. The provider sleeps 30 seconds for each step
// on a cluster or a member, and 80 for one on an instance, so scenarios are many and short.
package rds_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/rds"
)

func TestMain(m *testing.M) { harness.MainWaiting(m) }

const keyARN = pulumi.String("arn:aws:kms:us-east-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab")

// world is a scenario whose account has a VPC with two subnets. They are made outside the stack,
// where the provider would spend time on them in every step.
type world struct {
	*harness.Scenario
	t       *testing.T
	vpc     string
	subnets []string
}

func newWorld(t *testing.T, opts ...harness.Option) *world {
	t.Parallel()
	return inScenario(t, harness.New(t, opts...))
}

func inScenario(t *testing.T, s *harness.Scenario) *world {
	w := &world{Scenario: s, t: t}
	w.vpc = w.AWS("ec2", "CreateVpc", proxy.Params{"CidrBlock": "10.0.0.0/16"}).Text(".//vpcId")
	w.subnets = []string{w.addSubnet("a", "10.0.1.0/24"), w.addSubnet("b", "10.0.2.0/24")}
	return w
}

func (w *world) addSubnet(zone, block string) string {
	return w.AWS("ec2", "CreateSubnet", proxy.Params{"VpcId": w.vpc, "CidrBlock": block, "AvailabilityZone": harness.Region + zone}).Text(".//subnetId")
}

type (
	clusterEdit  = func(*rds.ClusterArgs)
	instanceEdit = func(*rds.InstanceArgs)
)

func members(class string, keys ...string) map[string]rds.Member {
	all := map[string]rds.Member{}
	for _, key := range keys {
		all[key] = rds.Member{Class: class}
	}
	return all
}

func twoMembers(a *rds.ClusterArgs) { a.Instances = members("db.r6g.large", "a", "b") }

func engine(e rds.Engine) clusterEdit { return func(a *rds.ClusterArgs) { a.Engine = e } }

func (w *world) clusterArgs(edits ...clusterEdit) *rds.ClusterArgs {
	args := &rds.ClusterArgs{
		Engine: rds.AuroraPostgreSQL("16.4"), VpcID: pulumi.String(w.vpc), SubnetIDs: pulumi.ToStringArray(w.subnets),
		Instances: members("db.r6g.large", "a"),
	}
	for _, edit := range edits {
		edit(args)
	}
	return args
}

func (w *world) cluster(edits ...clusterEdit) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		db, err := rds.NewCluster(ctx, "orders", w.clusterArgs(edits...))
		if err == nil {
			export(ctx, &db.Database)
		}
		return err
	}
}

func (w *world) instanceArgs(edits ...instanceEdit) *rds.InstanceArgs {
	args := &rds.InstanceArgs{
		Engine: rds.PostgreSQL("16"), Class: "db.t4g.small", VpcID: pulumi.String(w.vpc), SubnetIDs: pulumi.ToStringArray(w.subnets),
	}
	for _, edit := range edits {
		edit(args)
	}
	return args
}

func (w *world) instance(edits ...instanceEdit) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		db, err := rds.NewInstance(ctx, "orders", w.instanceArgs(edits...))
		if err == nil {
			export(ctx, &db.Database)
		}
		return err
	}
}

func export(ctx *pulumi.Context, db *rds.Database) {
	ctx.Export("identifier", db.Identifier)
	ctx.Export("endpoint", db.Endpoint)
	ctx.Export("secret", db.SecretARN)
}

// credentials returns what a service would read from the secret.
func (w *world) credentials() map[string]any {
	text := w.AWS("secretsmanager", "GetSecretValue", proxy.Params{"SecretId": w.Output("secret")}).Text("SecretString")
	var fields map[string]any
	require.NoError(w.t, json.Unmarshal([]byte(text), &fields))
	return fields
}

// only returns the one call of an action.
func (w *world) only(r *harness.Result, action string) proxy.Call {
	w.t.Helper()
	calls := r.Calls.Named(action)
	require.Len(w.t, calls, 1, "%s among %q", action, r.Writes().Actions())
	return calls[0]
}

func warnings(r *harness.Result) string { return strings.Join(r.Warnings(), "\n") }

// unchecked leaves out the check after an update, where the next steps make it anyway.
var unchecked = harness.Skip(harness.Converged)

func (w *world) rawGroup(ctx *pulumi.Context) (*ec2.SecurityGroup, error) {
	return ec2.NewSecurityGroup(ctx, "clients", &ec2.SecurityGroupArgs{VpcId: pulumi.String(w.vpc)})
}
