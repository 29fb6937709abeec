package rds

import (
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// InstanceArgs describes a single database instance. A field that [ClusterArgs] also has means the
// same, and is described in full there. "Fixed" marks what AWS cannot change: such an edit stops in preview.
type InstanceArgs struct {
	// Engine is [PostgreSQL], [MySQL] or [MariaDB]. Required. The engine is fixed, and its version
	// can be raised.
	Engine Engine
	// AllowMajorUpgrade lets Engine move to a later major version. Default: that stops in preview.
	AllowMajorUpgrade bool
	// ExtendedSupport enrols a new PostgreSQL or MySQL database in paid support for an old major
	// version. Default: not enrolled, or what the database has.
	ExtendedSupport bool
	// Class is an instance class such as "db.m7g.large". An edit restarts the database. Required.
	Class string
	// MultiAZ keeps a standby in a second zone, at twice the price. Default: one zone.
	MultiAZ bool
	// Replicas holds up to 15 read replicas, by a name that will not change. They share the
	// instance's groups and storage settings. Default: none.
	Replicas map[string]Member
	// FormerKeys maps a key of Replicas to the key that it had before or, with TakeOver, to the
	// replica's identifier. Default: none.
	FormerKeys map[string]string

	// VpcID is the subnets' VPC. Required. Fixed.
	VpcID pulumi.StringInput
	// SubnetIDs are two or more subnets in at least two zones, also without MultiAZ. Required.
	SubnetIDs pulumi.StringArrayInput
	// Port is the port to listen on. Default: 5432 or 3306.
	Port int
	// ExtraSecurityGroupIDs are attached beside the component's own group. Default: none.
	ExtraSecurityGroupIDs pulumi.StringArrayInput
	// PublicIP gives the instance and its replicas public addresses. Default: private.
	PublicIP bool
	// PlainText lets clients connect without TLS. Default: a new database requires TLS.
	PlainText bool
	// CACertificate is the authority that signs the certificates, such as "rds-ca-ecc384-g1".
	// Default: AWS chooses, or the one that the database has.
	CACertificate string

	// StorageGiB is the size of the storage, from 20 to 65536. It can grow, by 10% or more, and
	// never shrink; under MaxStorageGiB a lower size is ignored. Default: 20, or the size that the database has.
	StorageGiB int
	// MaxStorageGiB lets AWS grow the storage up to this size, at least 10% above StorageGiB. That
	// growth is never undone. Default: no autoscaling.
	MaxStorageGiB int
	// StorageType is "gp3", "gp2", "io1" or "io2". Default: "gp3".
	StorageType string
	// IOPS is required for io1 and io2, and allowed for gp3 from 400 GiB. It needs StorageGiB. An edit
	// of StorageGiB or StorageType that leads to gp3 of 400 GiB or more needs it.
	// Default: the type's baseline, or what the database has.
	IOPS int
	// KMSKeyARN is the key ARN that encrypts the storage. A restored instance has its source's key.
	// Fixed. Default: the account's AWS managed key for RDS, or the key that the database has.
	KMSKeyARN pulumi.StringInput

	// DatabaseName is a database to create. Fixed. Default: none, or the one that it has.
	DatabaseName string
	// Username is the master user. Fixed. Default: "dbadmin", or the one that the database has.
	Username string
	// Password is your own master password. Default: a generated one.
	Password pulumi.StringInput
	// PasswordVersion replaces the generated password when it changes. Default: 0.
	PasswordVersion int
	// ManagedPassword leaves the password to RDS, which then allows no Replicas. Default: a generated one.
	ManagedPassword bool
	// IAMAuthentication lets database users log in with IAM tokens. Default: off.
	IAMAuthentication bool
	// Parameters go in the parameter group. Default: the engine's defaults.
	Parameters map[string]string
	// Options go in an option group for MySQL or MariaDB, by name, such as [AuditPlugin]. Default:
	// the engine's default group, or the group that the database has. The replicas share it.
	//
	// Edits apply at once. AWS keeps a setting that is left out, so removing one stops in preview: write
	// its default value. A major upgrade makes a new group. AWS cannot delete a group that a snapshot
	// names, so the old one stays, as the last one does when the database goes, unless that is
	// Disposable. For that reason a major upgrade of a Disposable database with options is refused.
	Options map[string]OptionSettings

	// BackupRetentionDays is from 1 to 35. Default: 7.
	BackupRetentionDays int
	// BackupWindow is a daily time in UTC, such as "03:00-04:00". Default: AWS chooses.
	BackupWindow string
	// MaintenanceWindow is a weekly time in UTC, such as "sun:05:00-sun:06:00". Default: AWS chooses.
	MaintenanceWindow string
	// WaitForMaintenanceWindow defers edits to that window, at the cost that each shows as a change
	// until then. Default: apply at once, at the cost of a restart during `up`.
	WaitForMaintenanceWindow bool

	// LogExports names the logs to send to CloudWatch: "postgresql" and "upgrade", or "error",
	// "slowquery", "general" and, with [AuditPlugin], "audit". Default: none.
	LogExports []string
	// LogRetentionDays is how long exported logs are kept, or [KeepLogsForever].
	// Default: 30, or what a deployed log group has if that is longer.
	LogRetentionDays int
	// PerformanceInsightsDays turns on Performance Insights. Default: off.
	PerformanceInsightsDays int
	// MonitoringInterval turns on enhanced monitoring. Default: off.
	MonitoringInterval time.Duration

	// Restore fills a new database, and does nothing later. Default: start empty.
	Restore RestoreSource
	// Disposable makes a development database, with no protection or final snapshot. Default: protected.
	Disposable bool
	// Retiring lifts the protection and keeps the final snapshot. Default: protected.
	Retiring bool
	// TakeOver is the identifier of a live instance to bring under this component. One without backups
	// needs WaitForMaintenanceWindow, as turning them on restarts it. Leave Options out if it has an
	// option group of its own. Default: make a new one.
	TakeOver string
	// Tags go on every resource that takes them, and on snapshots. Default: none.
	Tags pulumi.StringMap
}
