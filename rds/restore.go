package rds

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
)

// RestoreSource is where a new database gets its data. The zero value is none.
//
// The user and database names, and an instance's key, come from the source, and the password is the
// new component's. Give Engine the source's major version; the database keeps a later minor one. A
// source that is not encrypted gives a database that is not, and a warning.
type RestoreSource struct {
	set, pointInTime bool
	from             pulumi.StringInput
	at               time.Time
}

// Snapshot is a snapshot of a cluster or an instance, by identifier or ARN. The provider cannot turn on
// IAMAuthentication as it restores a cluster's, so that stops in preview: set it in the next update.
func Snapshot(id pulumi.StringInput) RestoreSource { return RestoreSource{set: true, from: id} }

// PointInTime is the state of a live cluster or instance at a moment within its backup retention.
// The zero time means the latest moment that can be restored. The new database has its source's
// version, and an instance its source's BackupRetentionDays too. Asking for others stops in preview.
func PointInTime(identifier pulumi.StringInput, at time.Time) RestoreSource {
	return RestoreSource{set: true, pointInTime: true, from: identifier, at: at}
}

var (
	// Automated snapshots start with "rds:", and those of AWS Backup with "awsbackup:".
	snapshotShape  = regexp.MustCompile(`^[a-z][a-z0-9:-]{0,399}$`)
	snapshotFormat = check.Format{Want: "a snapshot's identifier or ARN", Canonical: func(value string) (string, error) {
		id := strings.ToLower(strings.TrimSpace(value))
		if !snapshotShape.MatchString(id) {
			return "", fmt.Errorf("%s is not a snapshot; give its identifier or ARN", check.Quote(value))
		}
		return id, nil
	}}
)

func (s RestoreSource) checked(p *check.Problems) RestoreSource {
	switch {
	case s.pointInTime:
		s.from = p.String("Restore", s.from, identifierFormat)
	case s.set:
		s.from = p.String("Restore", s.from, snapshotFormat)
	}
	return s
}

// moment returns the provider's two inputs for the time, of which exactly one is set.
func (s RestoreSource) moment() (at pulumi.StringPtrInput, latest pulumi.BoolPtrInput) {
	if s.at.IsZero() {
		return nil, pulumi.Bool(true)
	}
	return pulumi.String(s.at.UTC().Format(time.RFC3339)), nil
}

// judgeRestore refuses a restore that would not give the database which the arguments describe. It
// returns the source's engine version, or "" if there is no restore or the source cannot be read.
func (b *builder) judgeRestore() (version string, err error) {
	if !b.Restore.set {
		return "", nil
	}
	if err := b.refuseOtherRegion(); err != nil {
		return "", err
	}
	const afterwards = "and edit that in the next update"
	p, e, source := b.base.Problems(), b.Engine, b.restoreSource()
	switch {
	case later(e.majorOf(source.version), e.major()):
		p.Addf("Engine", "the source of the restore runs %s and cannot go back to %s; write rds.%s(%[1]q)", source.version, e.version, e.constructor)
	case b.Restore.pointInTime && source.version != "" && later(e.version, source.version):
		p.Addf("Engine", "a restore to a point in time keeps its source's version; write rds.%s(%q), %s", e.constructor, source.version, afterwards)
	}
	if b.kind == instances && source.backupDays != 0 && source.backupDays != b.BackupRetentionDays {
		p.Addf("BackupRetentionDays", "an instance that is restored to a point in time keeps its source's; write %d, %s", source.backupDays, afterwards)
	}
	if b.kind == clusters && !b.Restore.pointInTime && b.IAMAuthentication {
		p.Addf("IAMAuthentication", "the provider does not send it with the restore of a cluster's snapshot, so IAM users could not log in; restore without it, and in the next update set it and remove Restore")
	}
	return source.version, p.Err()
}

// regionAdvice is for look-ups that come before the database is in the state, which a transform does not reach.
const regionAdvice = "for another region than the provider's, give the component a pulumi.Provider, and not a transform that sets the region"

// refuseOtherRegion stops a restore whose source would be looked up in another region than its own.
func (b *builder) refuseOtherRegion() error {
	region, err := component.RegionOf(b.out.SubnetGroup)
	if err != nil || region == "" {
		return err
	}
	lookedUp, err := component.Lookup(b.base, aws.GetRegion, &aws.GetRegionArgs{})
	if err == nil && lookedUp.Name != region {
		return b.base.Errorf("Restore", "the database would be in %s, and its source would be looked up in %s; %s", region, lookedUp.Name, regionAdvice)
	}
	return err
}

// restoreSource returns the source's version and, for a point in time, its backup retention. They
// are zero if it cannot be read: the restore itself says best what is wrong with such a source.
func (b *builder) restoreSource() (source existing) {
	id, err := late.Await(b.Restore.from)
	shared := pulumi.BoolRef(true)
	switch {
	case err != nil || !id.Known:
	case b.Restore.pointInTime:
		found, _ := b.describe(id.Text)
		source = found.existing
	case b.kind == clusters:
		if found, err := component.Lookup(b.base, awsrds.LookupClusterSnapshot, &awsrds.LookupClusterSnapshotArgs{DbClusterSnapshotIdentifier: &id.Text, IncludeShared: shared}); err == nil {
			source.version = found.EngineVersion
		}
	default:
		if found, err := component.Lookup(b.base, awsrds.LookupSnapshot, &awsrds.LookupSnapshotArgs{DbSnapshotIdentifier: &id.Text, IncludeShared: shared}); err == nil {
			source.version = found.EngineVersion
		}
	}
	return source
}
