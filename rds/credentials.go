package rds

import (
	"cmp"
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/secretsmanager"
	"github.com/pulumi/pulumi-random/sdk/v4/go/random"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/secret"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/naming"
)

// defaultUsername is reserved on no engine, unlike "admin".
const defaultUsername = "dbadmin"

func (s *settings) checkCredentials(p *check.Problems) (generated bool) {
	password, given := s.Password, !check.Missing(s.Password)
	if s.Password = nil; given {
		s.Password = p.String("Password", password, s.Engine.passwordFormat()) // An empty one is a mistake, and must not mean a new one.
	}
	generated = !given && !s.ManagedPassword
	switch {
	case given && s.ManagedPassword:
		p.Addf("Password", "is set and so is ManagedPassword; choose one")
	case !generated && s.PasswordVersion != 0:
		p.Addf("PasswordVersion", "changes only a generated password; remove it, or remove Password and ManagedPassword")
	}
	return generated
}

// checkPasswordForTakeOver refuses to give a new password unasked to a database that is not yet the component's.
func (b *builder) checkPasswordForTakeOver(p *check.Problems) {
	if b.TakeOver != "" && b.generates && b.PasswordVersion == 0 && !state.Child(b.self, b.deployed.passwords, passwordParts(0)...).Exists() {
		p.Addf("Password", "is not set, so taking over would lock out clients with a new one; give the present password, set ManagedPassword if RDS manages it, or set PasswordVersion to 1 for a new one")
	}
}

// passwordShape lists the inputs besides keepers that make pulumi-random choose a new password.
var passwordShape = pulumi.IgnoreChanges([]string{
	"length", "lower", "upper", "numeric", "number", "special", "overrideSpecial", "minLower", "minUpper", "minNumeric", "minSpecial",
})

// The keepers of a generated password, which are stored format. The attempt is there only once an
// update that set the password has failed.
const versionKeeper, attemptKeeper = "version", "attempt"

// passwordParts names each version as a resource of its own. So the old one outlasts an update that
// fails, and going back to it restores the password that clients have.
func passwordParts(version int) []string {
	if version == 0 {
		return []string{"password"}
	}
	return []string{"password", strconv.Itoa(version)}
}

func (b *builder) addPassword() error {
	if !b.generates {
		b.password = b.Password
		return nil
	}
	keepers := late.Go(b.base.Ctx, func() (map[string]string, error) {
		p, err := b.plan.Wait()
		if err != nil || p.passwordKeepers != nil {
			return p.passwordKeepers, err
		}
		var w late.Waiter
		if p.before != nil {
			// A new password in the state stands for one that AWS may have, so it comes as late as it can.
			w.Err = b.groups.Wait()
			late.Get[[]string](&w, b.groupIDs.ToStringArrayOutput())
		}
		return map[string]string{versionKeeper: strconv.Itoa(b.PasswordVersion)}, w.Err
	})
	// Thirty letters and digits suit every engine, and need no escaping in a URL.
	generated, err := component.Make(b.ownPart(passwordParts(b.PasswordVersion)...), random.NewRandomPassword, &random.RandomPasswordArgs{
		Length: pulumi.Int(30), Special: pulumi.Bool(false),
		MinLower: pulumi.Int(1), MinUpper: pulumi.Int(1), MinNumeric: pulumi.Int(1),
		Keepers: late.Output[pulumi.StringMapOutput](keepers, maps.Clone),
	}, passwordShape, b.random)
	if err == nil {
		b.password = generated.Result
	}
	return err
}

// managedSecret reads the secret from the list that either raw type has.
func managedSecret(secrets any) (none awsrds.ClusterMasterUserSecret) {
	if list, ok := secrets.([]awsrds.ClusterMasterUserSecret); ok && len(list) > 0 {
		return list[0]
	} else if list, ok := secrets.([]awsrds.InstanceMasterUserSecret); ok && len(list) > 0 {
		return awsrds.ClusterMasterUserSecret(list[0])
	}
	return none
}

func (b *builder) managedARN(secrets any) pulumi.StringOutput {
	arn := managedSecret(secrets).SecretArn
	// The provider does not foresee the secret when a live database changes to a managed password.
	if arn == nil && b.base.Ctx.DryRun() {
		return late.Unknown()
	}
	return pulumi.String(*cmp.Or(arn, new(string))).ToStringOutput()
}

// databaseName avoids the output where it can. A database without a name may lack it, and in
// preview that counts as unknown, which would show a change to the secret on every run.
func (b *builder) databaseName(c connection) pulumi.StringInput {
	return late.Output[pulumi.StringOutput](b.plan, func(p plan) pulumi.StringOutput {
		switch {
		case p.before != nil:
			return pulumi.String(p.before.databaseName).ToStringOutput()
		case b.Restore.set || b.Disposable && b.stored.engine != "":
			return c.database
		}
		return pulumi.String(b.DatabaseName).ToStringOutput()
	})
}

// addSecret returns the secret's ARN. The value comes from the database's outputs, so a new
// password or port is published only once the database has it.
func (b *builder) addSecret(c connection) (_ pulumi.StringOutput, err error) {
	if b.ManagedPassword {
		secret.Publish(b.base.Run, c.resource, secret.Credentials{Rotated: true})
		return c.managedSecret.ApplyT(b.managedARN).(pulumi.StringOutput), nil
	}
	recoveryDays := 30
	if b.Disposable {
		recoveryDays = 0
	}
	child := b.base.Part(c.resource, "credentials")
	b.out.Secret, err = component.Make(child, secretsmanager.NewSecret, &secretsmanager.SecretArgs{
		NamePrefix: b.prefix(naming.Secret), Description: b.description(), RecoveryWindowInDays: pulumi.Int(recoveryDays), Tags: b.tags,
	}, keepName)
	if err != nil {
		return pulumi.StringOutput{}, err
	}
	document := pulumi.All(c.host, c.user, b.databaseName(c), c.identifier, pulumi.ToSecret(c.password.Elem()), c.port).ApplyT(func(values []any) (string, error) {
		fields := map[string]any{
			"engine": strings.TrimPrefix(b.Engine.name, "aurora-"), "host": values[0], "port": values[5],
			"username": values[1], b.kind.secretKey: values[3], "password": values[4],
		}
		if b.Engine.postgres {
			fields["engine"] = "postgres"
		}
		if database := b.Engine.databaseToOpen(values[2].(string)); database != "" {
			fields["dbname"] = database
		}
		text, err := json.Marshal(fields)
		return string(text), err
	}).(pulumi.StringOutput)
	// AWS cannot delete a version. The provider would only take off the labels that the state has, which fails if they have moved on.
	child = child.With(pulumi.RetainOnDelete(true))
	version, err := component.Make(child, secretsmanager.NewSecretVersion, &secretsmanager.SecretVersionArgs{
		SecretId: b.out.Secret.ID(), SecretString: document,
		// For a value that is unknown, pulumi-aws v7 previews an update that keeps the version's ID, and then replaces it.
	}, pulumi.ReplaceOnChanges([]string{"secretString"}))
	if err != nil {
		return pulumi.StringOutput{}, err
	}
	secret.Publish(b.base.Run, b.out.Secret, secret.Credentials{Version: version.VersionId})
	b.ready.Add(version)
	return b.out.Secret.Arn, nil
}
