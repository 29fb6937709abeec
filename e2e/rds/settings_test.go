package rds_test

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/rds"
)

func TestANewClusterRequiresTLSAndDeclinesExtendedSupport(t *testing.T) {
	w := newWorld(t)
	created := w.Up(w.cluster())
	assert.Equal(t, "open-source-rds-extended-support-disabled", w.AWS("rds", "DescribeDBClusters", nil).Text(".//EngineLifecycleSupport"))
	w.TryPreview(w.cluster(func(a *rds.ClusterArgs) { a.ExtendedSupport = true })).WantError("--engine-lifecycle-support")

	group := w.only(created, "CreateDBClusterParameterGroup").Param("DBClusterParameterGroupName")
	requiresTLS := func() string {
		return w.AWS("rds", "DescribeDBClusterParameters", proxy.Params{"DBClusterParameterGroupName": group}).Text(".//Parameter[ParameterName='rds.force_ssl']/ParameterValue")
	}
	assert.Equal(t, "1", requiresTLS())
	for _, resource := range w.UpAgain(unchecked).WantNothing().State.Resources {
		assert.False(t, resource.External, "%s is in the state", resource.URN.Name())
	}

	// A reset looks like a value at its default, which this one is known not to be.
	tuned := w.cluster(func(a *rds.ClusterArgs) { a.Parameters = map[string]string{"track_io_timing": "1"} })
	w.Up(tuned, unchecked)
	w.AWS("rds", "ResetDBClusterParameterGroup", proxy.Params{
		"DBClusterParameterGroupName": group, "Parameters.Parameter.1.ParameterName": "rds.force_ssl", "Parameters.Parameter.1.ApplyMethod": "immediate",
	})
	assert.Equal(t, "0", requiresTLS(), "AWS's default for Aurora PostgreSQL 16")
	w.UpAgain(harness.Flags("--refresh"), unchecked)
	assert.Equal(t, "1", requiresTLS())

	r := w.Up(w.cluster(func(a *rds.ClusterArgs) {
		a.PlainText, a.CACertificate, a.AllowMajorUpgrade = true, "rds-ca-ecc384-g1", true
	}))
	assert.Equal(t, "0", requiresTLS())
	assert.Equal(t, "rds-ca-ecc384-g1", w.only(r, "ModifyDBInstance").Param("CACertificateIdentifier"))
}

func TestOptionsConvergeAndFollowAMajorUpgrade(t *testing.T) {
	w := newWorld(t)
	audited := func(version string, edits ...instanceEdit) pulumi.RunFunc {
		return w.instance(append([]instanceEdit{func(a *rds.InstanceArgs) {
			a.Engine, a.AllowMajorUpgrade, a.LogExports, a.CACertificate = rds.MySQL(version), true, []string{"audit"}, "rds-ca-rsa4096-g1"
			a.Options = map[string]rds.OptionSettings{rds.AuditPlugin: {"SERVER_AUDIT_EVENTS": "CONNECT"}}
		}}, edits...)...)
	}
	w.Up(audited("8.0"), unchecked)
	w.Rounds(3)

	upgraded := w.Up(audited("8.4"))
	assert.Equal(t, w.only(upgraded, "CreateOptionGroup").Param("OptionGroupName"), w.only(upgraded, "ModifyDBInstance").Param("OptionGroupName"))
	assert.Empty(t, upgraded.Calls.Named("DeleteOptionGroup"), "backups name the old group")

	with := func(settings rds.OptionSettings) pulumi.RunFunc {
		return audited("8.4", func(a *rds.InstanceArgs) { a.Options[rds.AuditPlugin] = settings })
	}
	w.TryPreview(with(nil)).WantError("has a value for SERVER_AUDIT_EVENTS")
	queries := with(rds.OptionSettings{"SERVER_AUDIT_EVENTS": "CONNECT,QUERY"})
	w.TryUp(queries, harness.FailOn("ModifyOptionGroup"), harness.NoPreview()).WantError(harness.InjectedFailure)
	w.UpAfterFailure(queries).WantWrites("ModifyOptionGroup")
}

func TestADatabaseNeedsNoDefaultProvider(t *testing.T) {
	w := newWorld(t)
	explicit := func(ctx *pulumi.Context) error {
		provider, err := aws.NewProvider(ctx, "main", &aws.ProviderArgs{Region: pulumi.String(harness.Region)})
		if err != nil {
			return err
		}
		db, err := rds.NewCluster(ctx, "orders", w.clusterArgs(), pulumi.Provider(provider))
		if err != nil {
			return err
		}
		return addProxy(ctx, db, nil)
	}
	w.Up(explicit, unchecked)
	r := w.Up(explicit, harness.Config{"pulumi:disable-default-providers": []string{"*"}}).WantWrites()
	assert.Zero(t, r.Counts().Replace+r.Counts().Delete, "the password and the names stay")
	for _, resource := range r.State.Resources {
		assert.False(t, strings.Contains(resource.Provider, "::default"), "%s has a default provider", resource.URN.Name())
	}
}
