package rds_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/traffic"
)

// accepted returns the last value of a parameter that RDS accepted in these updates. A password
// cannot be read back, so this is the only way to know the database's.
func accepted(param string, updates ...*harness.Result) (value string) {
	for _, r := range updates {
		for _, call := range r.Writes() {
			if call.Service == "rds" && call.Response.OK() && call.Param(param) != "" {
				value = call.Param(param)
			}
		}
	}
	return value
}

// wantPasswordInSecret checks that the secret has the password which the database got last.
func (w *world) wantPasswordInSecret(updates ...*harness.Result) {
	w.t.Helper()
	assert.Equal(w.t, accepted("MasterUserPassword", updates...), w.credentials()["password"])
}

// reachable is a database of either kind that one block of clients can reach.
type reachable struct {
	modify, portParam string
	make              func(w *world, ctx *pulumi.Context, port, passwordVersion int) (*rds.Database, error)
}

var reachableKinds = map[string]reachable{
	"cluster": {"ModifyDBCluster", "Port", func(w *world, ctx *pulumi.Context, port, passwordVersion int) (*rds.Database, error) {
		db, err := rds.NewCluster(ctx, "orders", w.clusterArgs(func(a *rds.ClusterArgs) { a.Port, a.PasswordVersion = port, passwordVersion }))
		if err != nil {
			return nil, err
		}
		return &db.Database, nil
	}},
	"instance": {"ModifyDBInstance", "DBPortNumber", func(w *world, ctx *pulumi.Context, port, passwordVersion int) (*rds.Database, error) {
		db, err := rds.NewInstance(ctx, "orders", w.instanceArgs(func(a *rds.InstanceArgs) { a.Port, a.PasswordVersion = port, passwordVersion }))
		if err != nil {
			return nil, err
		}
		return &db.Database, nil
	}},
}

func (k reachable) program(w *world, port, passwordVersion int) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		db, err := k.make(w, ctx, port, passwordVersion)
		if err != nil {
			return err
		}
		export(ctx, db)
		return db.AllowFrom(traffic.CIDR("10.1.0.0/16"))
	}
}

func TestAPasswordOrPortThatAWSRefusedOnceIsSentAgain(t *testing.T) {
	t.Parallel()
	for name, kind := range reachableKinds {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			created := w.Up(kind.program(w, 5432, 0), unchecked)

			rotated := kind.program(w, 5432, 1)
			w.TryUp(rotated, harness.FailOn(kind.modify), harness.NoPreview()).WantError(harness.InjectedFailure)
			w.wantPasswordInSecret(created)
			r := w.UpAfterFailure(rotated)
			assert.NotEmpty(t, accepted("MasterUserPassword", r), "the password is sent again")
			w.wantPasswordInSecret(created, r)

			moved := kind.program(w, 6432, 1)
			failed := w.TryUp(moved, harness.FailOn(kind.modify), harness.NoPreview(), harness.Flags("--continue-on-error")).WantError(harness.InjectedFailure)
			assert.Empty(t, failed.Writes().Named("RevokeSecurityGroupIngress", "PutSecretValue").Actions())
			r = w.UpAfterFailure(moved)
			assert.Equal(t, "6432", accepted(kind.portParam, r))
			assert.Equal(t, "6432", fmt.Sprint(w.credentials()["port"]))
			assert.Equal(t, []string{kind.modify, "RevokeSecurityGroupIngress"},
				slices.Compact(r.Writes().Named(kind.modify, "RevokeSecurityGroupIngress").Actions()))
		})
	}
}

func TestAPasswordThatAWSAcceptedBeforeTheCLIWasKilledIsNotReverted(t *testing.T) {
	t.Parallel()
	for name, next := range map[string]struct {
		kind    reachable
		version int
	}{
		"a cluster's edit is finished":   {reachableKinds["cluster"], 1},
		"a cluster gets another version": {reachableKinds["cluster"], 2},
		"an instance's edit is finished": {reachableKinds["instance"], 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			at := func(version int) pulumi.RunFunc { return next.kind.program(w, 5432, version) }
			w.Up(at(0), unchecked)
			killed := w.TryUp(at(1), harness.KillOn(next.kind.modify), harness.NoPreview())
			w.Recover()
			w.TryUp(at(0)).WantError("PasswordVersion").WantWrites()
			w.wantPasswordInSecret(killed, w.Up(at(next.version)))
		})
	}
}

func TestAClusterThatWasBeingCreatedWhenTheCLIWasKilledIsImported(t *testing.T) {
	w := newWorld(t)
	killed := w.TryUp(w.cluster(), harness.KillOn("CreateDBCluster"))
	w.Pulumi("cancel", "--yes")
	// The engine keeps its note of the interrupted create until a refresh clears it.
	pending := harness.Skip(harness.Intact)
	r := w.Up(w.cluster(), unchecked, pending)
	assert.Empty(t, r.Writes().Named("CreateDBCluster").Actions())
	w.wantPasswordInSecret(killed, r)
	assert.Len(t, w.AWS("rds", "DescribeDBClusters", proxy.Params{}).Find(".//DBClusters/DBCluster"), 1)
	w.Recover()
	w.Up(w.cluster()).WantNothing()
}

func TestAnEditOfAGroupThatAWSRefusedOnceIsSentAgain(t *testing.T) {
	w := newWorld(t, unchecked, harness.NoPreview())
	edits := []clusterEdit{func(a *rds.ClusterArgs) { a.Parameters = map[string]string{"work_mem": "8192"} }}
	w.Up(w.cluster(edits...))
	resend := func(action string, edit clusterEdit) {
		edits = append(edits, edit)
		w.TryUp(w.cluster(edits...), harness.FailOn(action)).WantError(harness.InjectedFailure)
		assert.NotEmpty(t, w.UpAfterFailure(w.cluster(edits...)).Calls.Named(action), action)
	}
	resend("ModifyDBClusterParameterGroup", func(a *rds.ClusterArgs) { a.Parameters["work_mem"] = "16384" })
	resend("ModifyDBClusterParameterGroup", func(a *rds.ClusterArgs) { a.Parameters["log_lock_waits"] = "1" })
	resend("ResetDBClusterParameterGroup", func(a *rds.ClusterArgs) { a.Parameters = nil })
	resend("ModifyDBParameterGroup", func(a *rds.ClusterArgs) { a.InstanceParameters = map[string]string{"work_mem": "8192"} })
	edits = append(edits, func(a *rds.ClusterArgs) { a.InstanceParameters["log_lock_waits"] = "1" })
	w.TryUp(w.cluster(edits...), harness.FailOn("ModifyDBParameterGroup")).WantError(harness.InjectedFailure)
	w.UpAgain(harness.Flags("--refresh")).WantWrites("ModifyDBParameterGroup")
	third := w.addSubnet("c", "10.0.3.0/24")
	resend("ModifyDBSubnetGroup", func(a *rds.ClusterArgs) { a.SubnetIDs = pulumi.ToStringArray(append(w.subnets, third)) })

	// The refresh records the component's version as the previous one, which it no longer is once the next is written.
	w.AWS("secretsmanager", "PutSecretValue", proxy.Params{"SecretId": w.Output("secret"), "SecretString": "{}"})
	w.Refresh()
	w.wantPasswordInSecret(w.Up(w.cluster(append(edits, func(a *rds.ClusterArgs) { a.PasswordVersion = 1 })...)))
}
