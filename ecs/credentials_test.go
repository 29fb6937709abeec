package ecs_test

import (
	"errors"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
)

func newDatabase(ctx *pulumi.Context, change func(*rds.InstanceArgs)) *rds.Instance {
	args := &rds.InstanceArgs{Engine: rds.PostgreSQL("16"), Class: "db.t4g.small", VpcID: vpcID, SubnetIDs: pulumi.ToStringArray([]string{"subnet-a", "subnet-b"})}
	change(args)
	return must(rds.NewInstance(ctx, "orders", args))
}

func injecting(key string, change func(*rds.InstanceArgs)) pulumi.RunFunc {
	return program(func(s *setup) {
		s.app.Secrets = map[string]ecs.Secret{"DB": ecs.SecretsManager(newDatabase(s.ctx, change).SecretARN).Key(key)}
	})
}

func TestAServiceIsReleasedAgainAfterANewPassword(t *testing.T) {
	version := func(n int) pulumi.RunFunc {
		return injecting("password", func(a *rds.InstanceArgs) { a.PasswordVersion = n })
	}
	deployed := stacktest.Run(t, version(1))
	assert.Nil(t, deployed.Get(serviceType, "api").Input("triggers"))
	deployed.Edit(t, version(1)).AssertNoChanges(t)

	rotated := deployed.Edit(t, version(2))
	assert.Contains(t, steps(rotated), "update Service api")
	assert.NotContains(t, steps(rotated), "replace TaskDefinition api")
	rotated.After.Edit(t, version(2)).AssertNoChanges(t)
}

func TestAPasswordThatRDSChangesCannotBeInjected(t *testing.T) {
	managed := func(a *rds.InstanceArgs) { a.ManagedPassword = true }
	for _, opts := range [][]stacktest.Option{nil, {stacktest.Preview()}} {
		_, err := stacktest.Try(t, injecting("password", managed), opts...)
		assert.ErrorContains(t, err, "RDS proxy or with IAM authentication")
	}
	stacktest.Run(t, injecting("username", managed))

	_, err := stacktest.Try(t, program(secret(ecs.SecretsManager(pulumi.String("arn:aws:secretsmanager"+here+"secret:rds!db-1-AbCdEf")))))
	assert.ErrorContains(t, err, "every seven days")
}

func TestATaskReadsAManagedPasswordOnEachRun(t *testing.T) {
	stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
		db := newDatabase(ctx, func(a *rds.InstanceArgs) { a.ManagedPassword = true })
		_, err := ecs.NewTask(ctx, "report", taskArgs(ecs.Container{Secrets: map[string]ecs.Secret{"DB": ecs.SecretsManager(db.SecretARN).Key("password")}}))
		return err
	})
	assert.Contains(t, variablesOf(t, stack, "report")["DB"], ":secret:rds!")
}

func using(iamUser string, passwordVersion int) pulumi.RunFunc {
	return program(func(s *setup) {
		db := newDatabase(s.ctx, func(a *rds.InstanceArgs) { a.IAMAuthentication, a.PasswordVersion = true, passwordVersion })
		s.app.Databases = map[string]ecs.Connection{"DB": {To: db, IAMUser: iamUser}}
		_, s.err = ecs.NewTask(s.ctx, "report", taskArgs(s.app))
	})
}

func TestOneArgumentConnectsToADatabase(t *testing.T) {
	stack := stacktest.Run(t, using("", 1))
	db := stack.Get("aws:rds/instance:Instance", "orders")
	secret := stack.OfType("aws:secretsmanager/secret:Secret")[0].Output("arn").(string)
	for _, name := range []string{"api", "report"} {
		variables := variablesOf(t, stack, name)
		assert.Equal(t, []any{db.Output("address"), "5432", db.Output("username"), secret + ":password::"},
			[]any{variables["DB_HOST"], variables["DB_PORT"], variables["DB_USER"], variables["DB_PASSWORD"]})
		assert.Contains(t, stack.Get(policyType, name+"-execution").Input("policy"), secret)
	}
	assert.ElementsMatch(t, []string{"orders-db-ingress-tcp-5432-service-api", "orders-db-ingress-tcp-5432-task-report"}, stack.Names(ingressType))
	assert.Contains(t, stack.Get(serviceType, "api").DependsOn, stack.Get(ingressType, "orders-db-ingress-tcp-5432-service-api").URN)
	assert.Contains(t, steps(stack.Edit(t, using("", 2))), "update Service api", "it follows a new password")

	stack = stacktest.Run(t, using("shop", 1))
	assert.NotContains(t, variablesOf(t, stack, "api"), "DB_PASSWORD")
	assert.Regexp(t, `"rds-db:connect"\],"Resource":\["arn:aws:rds-db:[^"]+:dbuser:db-\w+/shop"`, stack.Get(policyType, "api-task").Input("policy"))
}

func TestIAMLoginIsTurnedOffOnlyOnceNoTaskUsesIt(t *testing.T) {
	off := program(func(s *setup) {
		s.app.Databases = map[string]ecs.Connection{"DB": {To: newDatabase(s.ctx, func(*rds.InstanceArgs) {})}}
	})
	deployed := stacktest.Run(t, using("shop", 0))
	_, err := deployed.TryEdit(t, off)
	assert.ErrorContains(t, err, "first deploy them without IAMUser")
	deployed.Edit(t, using("", 0)).After.Edit(t, off).AssertDeployable(t)
}

func TestNamesakesUnderDifferentParentsShareADatabase(t *testing.T) {
	stack := stacktest.Run(t, func(ctx *pulumi.Context) (err error) {
		db := newDatabase(ctx, func(*rds.InstanceArgs) {})
		for _, team := range []string{"acme:index:Shop", "acme:index:Billing"} {
			parent := &pulumi.ResourceState{}
			err = errors.Join(err, ctx.RegisterComponentResource(team, "team", parent), program(func(s *setup) {
				s.opts, s.app.Databases = []pulumi.ResourceOption{pulumi.Parent(parent)}, map[string]ecs.Connection{"DB": {To: db}}
			})(ctx))
			task := must(ecs.NewTask(ctx, "api", taskArgs(ecs.Container{}), pulumi.Parent(parent)))
			err = errors.Join(err, task.AllowTo(securitygroup.Described(db, "reports")))
		}
		return err
	})
	var descriptions []bool
	for _, rule := range stack.OfType(ingressType) {
		descriptions = append(descriptions, rule.Input("description") == "reports")
	}
	assert.ElementsMatch(t, []bool{false, false, true, true}, descriptions)
}
