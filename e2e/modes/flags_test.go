package modes_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
)

// quickly deploys without the checks that the other runs make of the same first update.
var quickly = []harness.Option{harness.NoPreview(), harness.SkipForecast("TestNoPreview compares the same first update")}

// drift has autoscaling move the count, and a person edit a parameter in the console.
func (r *run) drift() {
	r.t.Helper()
	r.AWS("ecs", "UpdateService", proxy.Params{"cluster": r.clusterName(), "service": r.serviceName(), "desiredCount": 3})
	const parameter = "Parameters.Parameter.1."
	r.AWS("rds", "ModifyDBClusterParameterGroup", proxy.Params{
		"DBClusterParameterGroupName": r.id("ClusterParameterGroup"),
		parameter + "ParameterName":   "log_statement", parameter + "ParameterValue": "all", parameter + "ApplyMethod": "immediate",
	})
}

func TestNoPreview(t *testing.T) {
	r := newRun(t)
	r.deploy(harness.NoPreview())
	r.edit(grow, harness.NoPreview())
	r.edit(exchange, harness.NoPreview())
	r.finish().WantNothing()
}

func TestPlan(t *testing.T) {
	r := newRun(t)
	r.deploy(harness.WithPlan())
	r.edit(grow, harness.WithPlan())
	r.edit(exchange, harness.WithPlan())
	r.finish().WantNothing()
}

func TestRefresh(t *testing.T) {
	r := newRun(t)
	r.deploy(quickly...)
	r.drift()
	r.wantNoLoss(r.UpAgain(harness.Flags("--refresh"), unchecked))
	r.wantParameters()
	r.edit(grow, harness.Flags("--refresh"))
	r.edit(exchange, harness.Flags("--refresh"))
	r.finish().WantNothing()
}

func TestRunProgram(t *testing.T) {
	r := newRun(t)
	r.deploy(quickly...)
	r.drift()
	r.edit(grow, harness.Flags("--refresh", "--run-program"))
	r.wantParameters()
	r.wantNoLoss(r.Refresh(harness.Flags("--run-program", "--expect-no-changes")))
	r.edit(exchange, harness.Flags("--refresh", "--run-program"))
	r.finish().WantNothing()
}

func TestContinueOnError(t *testing.T) {
	r := newRun(t)
	r.deploy(quickly...)
	r.tryEdit(grow, harness.Flags("--continue-on-error"), harness.FailOn("CreateNetworkAclEntry")).WantError(harness.InjectedFailure)
	r.finish(unchecked)
	r.tryEdit(exchange, harness.Flags("--continue-on-error"), harness.FailOn("AuthorizeSecurityGroupIngress", "CreateRoute")).WantError(harness.InjectedFailure)
	r.finish()
}

func TestTarget(t *testing.T) {
	r := newRun(t)
	r.deploy(quickly...)
	network := r.edit(grow, harness.Flags("--target", "**:networkacl:**", "--target", "**:routetable:**"))
	assert.NotEmpty(t, network.Calls.Named("CreateNetworkAclEntry"))
	assert.Empty(t, network.Calls.Named("RegisterTaskDefinition"))
	r.finish(unchecked)
	service := r.edit(exchange, harness.Flags("--target", "**:ecs:Service::api", "--target-dependents"))
	assert.NotEmpty(t, service.Calls.Named("UpdateService"))
	assert.Empty(t, service.Calls.Named("CreateNetworkAclEntry"))
	r.finish()
}

func TestExclude(t *testing.T) {
	r := newRun(t)
	r.deploy(quickly...)
	assert.Empty(t, r.edit(grow, harness.Flags("--exclude", "**"+serviceType+"::api")).Calls.Named("UpdateService"))
	r.finish(unchecked)
	assert.Empty(t, r.edit(exchange, harness.Flags("--exclude", "**driftless:rds:**", "--exclude", "**:networkacl:**")).Calls.Named("ModifyDBCluster", "CreateNetworkAclEntry"))
	r.finish()
}

func TestReplace(t *testing.T) {
	r := newRun(t)
	r.deploy(quickly...)
	groups := r.edit(grow, harness.Flags("--replace", "**securityGroup:SecurityGroup::jobs", "--replace", "**securityGroup:SecurityGroup::edge-lb"))
	assert.Len(t, groups.Calls.Named("DeleteSecurityGroup"), 2)
	subnets := r.edit(exchange, harness.Flags("--replace", "**networkAcl:NetworkAcl::data", "--replace", "**routeTable:RouteTable::main-public.shared"))
	assert.Len(t, subnets.Calls.Named("DeleteNetworkAcl", "DeleteRouteTable"), 3, "the edit removes a tier's table too")
	r.finish().WantNothing()
}

func TestExcludeProtected(t *testing.T) {
	r := newRun(t)
	r.set.Protect = true
	r.deploy(quickly...)
	r.edit(grow)
	r.edit(exchange)
	destroy := r.wantNoLoss(r.Destroy(harness.Flags("--exclude-protected")))
	assert.NotEmpty(t, destroy.Writes())
	assert.Empty(t, destroy.Calls.Named("ReplaceNetworkAclAssociation").Actions(), "a subnet fell to the default ACL, which allows everything")
	r.finish()
}
