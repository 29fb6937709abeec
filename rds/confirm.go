package rds

import (
	"cmp"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

// outcome is a resource once the engine is done with it. old and given are its inputs
// before and in an update, and are both now, its outputs, if it was not updated.
type outcome[T any] struct {
	old, given, now T
	updated         bool
}

func outcomeOf[T any, P state.Record[T]](base *component.Base, resource pulumi.CustomResource) (o outcome[T], err error) {
	update, _, err := base.Run.Updated(resource)
	old, errOld := state.Decode[T, P](update.OldInputs)
	given, errGiven := state.Decode[T, P](update.Inputs)
	now, errNow := state.Of[T, P](resource)
	if o = (outcome[T]{old, given, now, update.Inputs.URN != ""}); !o.updated {
		o.old, o.given = now, now
	}
	return o, cmp.Or(err, errOld, errGiven, errNow)
}

const notAppliedAdvice = "AWS does not have what the program gives, as after an update that failed; run `pulumi refresh`, and then this update again"

// confirm fails the update if AWS lacks an edit of the database. After a failed update the provider
// holds what it planned, and the next one succeeds without a call. confirm returns the digest of the
// settings that AWS has, or "" in the preview of a change.
func (b *builder) confirm(database pulumi.CustomResource) (string, error) {
	p, errPlan := b.plan.Wait()
	o, err := outcomeOf[storedDatabase](b.base, database)
	if err = cmp.Or(errPlan, err, b.refuseRetired(o.now, b.identifier)); err != nil || o.now.ARN == "" || b.base.Ctx.DryRun() && (o.updated || p.main.ImportID != "") {
		return "", err
	}
	// judgeRestore has refused this, unless it could not read the source.
	if p.before == nil && b.Restore.set && !b.base.Ctx.DryRun() && (o.now.IAM != b.IAMAuthentication || o.now.BackupDays != b.BackupRetentionDays || later(b.Engine.version, cmp.Or(o.now.Version, o.now.AskedVersion))) {
		b.base.Warn("Restore: the database has its source's IAM authentication, backup retention or version, as the provider does not send them all with a restore. Run `pulumi up` once more to apply yours.")
	}
	settings := state.Digest(o.now.Port, missing(o.now.Groups, nil), missing(o.now.Logs, nil))
	if last := state.Component(p.self, b.deployed.components).Confirmed; last != "" && last != settings {
		o.old.Port, o.old.Groups, o.old.Logs = 0, nil, nil
	} else if !o.updated {
		return settings, nil
	}
	l, err := b.describe(o.now.identifier())
	if err != nil {
		return "", b.base.Errorf("Port", "reading the database from AWS: %v", err)
	}
	if fields := notApplied(o, l); len(fields) > 0 {
		return "", b.base.Errorf(strings.Join(fields, ", "), notAppliedAdvice)
	}
	return settings, nil
}

// refuseRetired stops at an instance that a blue/green switchover has renamed. The provider follows
// the resource ID, which stays with the old instance, while the identifier goes to the new one.
func (b *builder) refuseRetired(now storedDatabase, identifier pulumi.StringInput) error {
	own, err := late.Await(identifier)
	if !own.Known || !strings.HasPrefix(now.InstanceIdentifier, own.Text+"-old") {
		return err
	}
	successor, err := b.lookUpInstance(own.Text)
	if err != nil {
		return b.base.Errorf("Identifier", "the instance is now called %s, and %s cannot be read: %v", now.InstanceIdentifier, own.Text, err)
	}
	return b.base.Errorf("Identifier", "a blue/green switchover has retired this instance as %s; to follow the new one, run `pulumi stack export | sed s/%s/%s/g | pulumi stack import`, and then `pulumi refresh`",
		now.InstanceIdentifier, now.ResourceID, successor.ResourceId)
}

// confirmMember does the same for a member, or for a replica, which has an identifier.
func (b *builder) confirmMember(member pulumi.CustomResource, key string, identifier pulumi.StringInput) late.Check {
	return late.Verify(b.base.Ctx, func() error {
		o, err := outcomeOf[storedDatabase](b.base, member)
		if err == nil && identifier != nil {
			err = b.refuseRetired(o.now, identifier)
		}
		switch {
		case err != nil || b.base.Ctx.DryRun() || !o.given.Immediate:
		case missed(o.old.Class, o.given.Class, o.now.Class):
			return b.base.Errorf(check.Key(b.kind.membersField, key)+".Class", notAppliedAdvice)
		case o.given.Authority != "" && missed(o.old.Authority, o.given.Authority, o.now.Authority):
			return b.base.Errorf("CACertificate", notAppliedAdvice)
		}
		return err
	})
}

// missed reports whether an input was edited, and the database does not have it.
func missed[T comparable](old, given, has T) bool { return given != old && given != has }

// notApplied names the edited arguments that the database does not have. The provider reads single
// values back after an update, and reports lists as they were sent.
func notApplied(o outcome[storedDatabase], l live) (fields []string) {
	old, given, now := o.old, o.given, o.now
	add := func(field string, differs bool) {
		if differs {
			fields = append(fields, field)
		}
	}
	add("Port", missed(old.Port, given.Port, l.port))
	add("security groups", len(missing(missing(given.Groups, old.Groups), l.securityGroupIDs)) > 0)
	add("Retiring or Disposable", missed(old.Protected, given.Protected, now.Protected))
	if given.Immediate {
		add("LogExports", len(missing(missing(given.Logs, old.Logs), l.logs)) > 0)
		add("Class", missed(old.Class, given.Class, now.Class))
		add("CACertificate", given.Authority != "" && missed(old.Authority, given.Authority, now.Authority))
		add("Options", given.Options != "" && missed(old.Options, given.Options, now.Options))
		add("MultiAZ", missed(old.MultiAZ, given.MultiAZ, now.MultiAZ))
		add("BackupRetentionDays", missed(old.BackupDays, given.BackupDays, l.backupDays))
		add("IAMAuthentication", missed(old.IAM, given.IAM, now.IAM))
		add("StorageGiB", given.StorageGiB > max(old.StorageGiB, now.StorageGiB))
		add("Engine", given.AskedVersion != old.AskedVersion && later(given.AskedVersion, l.version))
	}
	return fields
}
