package rds

import (
	"fmt"
	"slices"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/late"
)

// existing is what an edit is judged against: a database in the state or in AWS.
type existing struct {
	identifier, engine, username, databaseName, key, vpcID string
	// version is what it runs. askedVersion is what the provider holds, which may be only the major
	// version, or one that awaits the maintenance window.
	version, askedVersion string
	storageGiB            int
	storageType           string
	disposable            bool
	backupDays            int
	// A look-up gives none of these: the serverless minimum, the group's subnets, Extended Support, and Performance Insights.
	leastCapacity float64
	subnets       []string
	support       string
	insightsDays  int
}

// resolved holds the arguments that are inputs. One that is not set is known and empty.
type resolved struct {
	vpcID, key, password late.Text
	subnets, groups      []string
	// subnetsKnown says that subnets lacks only those that this update creates.
	subnetsKnown bool
}

// findings is what there is to say about an update.
type findings struct {
	*check.Problems
	warnings []string
}

func (f *findings) warnf(format string, args ...any) {
	f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
}

// judge refuses an edit that would lose the data or that AWS would refuse, and reports whether the
// database is kept. Protect alone does not do: it names no field, and lets a replacement through in
// the update that lifts it.
func (c *config) judge(f *findings, was existing, in resolved) (kept bool) {
	if moves := changeOf("VpcID", was.vpcID, in.vpcID); was.vpcID != "" && moves != nil {
		f.Addf("VpcID", "the database is in %s and cannot move to %s; keep that VPC, or restore a snapshot into a second component", moves.has, moves.wants)
	}
	changes := c.fixedChanges(was, in.key)
	changes = slices.DeleteFunc(changes, func(ch change) bool {
		if ch.inherited {
			f.warnf("%s is %s, which has no effect while Restore is set: the database has %s. Write that, or leave the argument out.", ch.field, ch.wants, ch.has)
		}
		return ch.inherited
	})
	if len(changes) > 0 && was.disposable && c.Disposable {
		return false
	}
	remedy := "keep the present value, or restore a snapshot into a second component"
	if c.Disposable && c.TakeOver == "" {
		remedy = "to discard the data, deploy Disposable first and make this edit in a later update"
	}
	for _, ch := range changes {
		f.Addf(ch.field, "the database has %s, and %s would replace it with an empty one; %s", ch.has, ch.wants, remedy)
	}
	if was.engine == c.Engine.name {
		c.judgeVersion(f, was)
	}
	c.judgeSupport(f, was)
	c.storage.judge(f.Problems, was.storageGiB, was.storageType)
	if in.subnetsKnown && len(was.subnets) > 0 && len(missing(was.subnets, in.subnets)) == len(was.subnets) {
		f.Addf("SubnetIDs", "has none of the database's present subnets, and AWS cannot drop one that an instance is in; keep those, or restore a snapshot into a second component")
	}
	if was.backupDays > c.BackupRetentionDays && c.defaultBackups {
		f.Addf("BackupRetentionDays", "is not set, so AWS would delete the backups that are older than %d days; write %d to keep them, or %[1]d if that is meant", c.BackupRetentionDays, was.backupDays)
	} else if was.backupDays > c.BackupRetentionDays {
		f.warnf("BackupRetentionDays goes from %d to %d, so AWS deletes the automated backups that are older than %[2]d days. Take a snapshot first if you need one of them.", was.backupDays, c.BackupRetentionDays)
	}
	c.judgeInsights(f, was)
	if c.pauses && was.leastCapacity == 1 {
		f.Addf("ServerlessCapacity.Min", "the provider takes a change from 1 to 0 for none; deploy 0.5 first, and then 0")
	}
	return true
}

// needsLiveValues reports whether judging an edit takes the version and the size that AWS has now.
func (c *config) needsLiveValues(stored existing) bool {
	return stored.engine == c.Engine.name && !c.keepsVersion(stored) || c.storage.gib != 0 && c.storage.gib != stored.storageGiB
}

// change is a fixed argument that differs from what the database has. That forces a replacement,
// unless the value is inherited from the source of a restore.
type change struct {
	field, has, wants string
	inherited         bool
}

func (c *config) fixedChanges(was existing, key late.Text) (changes []change) {
	add := func(field, has string, wants late.Text, inherited bool) {
		if ch := changeOf(field, has, wants); ch != nil {
			ch.inherited = inherited
			changes = append(changes, *ch)
		}
	}
	add("Engine", was.engine, known(c.Engine.name), false)
	add("Username", was.username, known(c.Username), c.Restore.set)
	add("DatabaseName", was.databaseName, known(c.DatabaseName), c.Restore.set)
	add("KMSKeyARN", was.key, key, c.inheritsKey())
	return changes
}

func known(text string) late.Text { return late.Text{Text: text, Known: true} }

// inheritsKey reports whether the database gets its key from the source of a restore.
func (c *config) inheritsKey() bool { return c.Restore.set && c.kind == instances }

// changeOf returns nil for an argument that is the same or not set.
func changeOf(field, has string, wants late.Text) *change {
	if wants.Known && (wants.Text == "" || wants.Text == has) {
		return nil
	}
	ch := &change{field: field, has: late.Text{Text: has, Secret: wants.Secret}.String(), wants: wants.String()}
	if has == "" {
		ch.has = "none"
	}
	if !wants.Known {
		ch.wants = "one that this update creates"
	}
	return ch
}

// startsOver reports whether a plain argument replaces a disposable database.
func (c *config) startsOver(was existing) bool {
	key, _ := check.Literal(c.KMSKeyARN)
	return c.Disposable && was.disposable && slices.ContainsFunc(c.fixedChanges(was, known(key)), func(ch change) bool { return !ch.inherited })
}

func (c *config) judgeVersion(f *findings, was existing) {
	e := c.Engine
	switch major := e.majorOf(was.version); {
	case was.version == "":
	case later(major, e.major()):
		f.Addf("Engine", "the database runs %s and cannot go back to %s; write rds.%s(%q)", was.version, e.version, e.constructor, was.version)
	case major != e.major() && !c.AllowMajorUpgrade:
		f.Addf("Engine", "going from %s to %s is a major upgrade, which takes the database offline and cannot be undone; set AllowMajorUpgrade for this update, or write rds.%s(%[1]q)", was.version, e.version, e.constructor)
	case major != e.major() && c.WaitForMaintenanceWindow:
		f.Addf("WaitForMaintenanceWindow", "a major upgrade cannot wait, as this update also removes the old parameter groups; unset it, and deploy at a quiet time")
	case major != e.major() && len(c.Parameters)+len(c.memberParameters) > 0:
		f.warnf("Engine: after the major upgrade, Parameters may await a reboot, which this update does not cause. Reboot each instance that shows pending-reboot, with `aws rds reboot-db-instance`.")
	case c.kind == instances && c.WaitForMaintenanceWindow && c.replicasGoFirst(was):
		f.Addf("WaitForMaintenanceWindow", "an upgrade with Replicas cannot wait, as AWS upgrades the source only once they have been; unset it, and deploy at a quiet time")
	case e.pinned() && later(was.version, e.version):
		f.warnf("Engine is %s, and the database runs %s, which it keeps. Write rds.%s(%[2]q).", e.version, was.version, e.constructor)
	}
}

// keepsVersion reports whether the program asks for no upgrade, so that the engine can ignore the
// version. That also covers a minor upgrade which the state does not know of.
func (c *config) keepsVersion(was existing) bool {
	return was.engine == c.Engine.name && c.Engine.majorOf(was.version) == c.Engine.major() && !later(c.Engine.version, was.version)
}

// replicasGoFirst reports whether this update is an upgrade that AWS wants on the replicas before
// their source. The exception is a major one of PostgreSQL, in which AWS upgrades them all.
func (c *config) replicasGoFirst(was existing) bool {
	e := c.Engine
	return len(c.members) > 0 && was.engine == e.name && later(e.version, was.version) && (!e.postgres || e.majorOf(was.version) == e.major())
}

// passwords is what the state says of a database's password. AWS never tells which one it has.
type passwords struct {
	// wanted is the program's, or "" if it is yet to be generated. sent is what the provider last set
	// out to send, and published what the secret holds.
	wanted, sent, published string
	// unfinished is a higher PasswordVersion whose password was generated and is not published.
	unfinished storedPassword
}

// judgePassword finds the updates that would end with one password in AWS and another in the secret,
// because the provider sends only what differs from the state. It reports whether the password must
// be generated anew.
func (c *config) judgePassword(f *findings, p passwords) (again bool) {
	switch {
	case p.wanted == "" || p.wanted != p.sent || p.published == "":
	case p.published != p.wanted && c.Password == nil:
		return true
	case p.published != p.wanted:
		f.Addf("Password", "the update that set this password failed, AWS may not have it, and the provider will not send it again; give another Password, or deploy the former one first")
	case p.unfinished.Exists():
		f.Addf("PasswordVersion", "the update to version %s was interrupted, so AWS may have that password, and the provider will not send this one again; "+
			"finish that update, or give a version that was not used before. If you know that AWS never got it, run `pulumi state delete '%s'`", p.unfinished.Keepers[versionKeeper], p.unfinished.URN)
	}
	return false
}
