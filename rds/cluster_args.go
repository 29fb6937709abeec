package rds

import (
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
)

// ClusterArgs describes an Aurora cluster. An edit applies in place unless its field says otherwise.
// "Fixed" marks what AWS cannot change: such an edit stops in preview.
type ClusterArgs struct {
	// Engine is [AuroraPostgreSQL] or [AuroraMySQL]. Required. The engine is fixed, and its version
	// can be raised.
	Engine Engine
	// AllowMajorUpgrade lets Engine move to a later major version, which takes the database offline
	// for minutes and cannot be undone. Default: such an edit stops in preview.
	AllowMajorUpgrade bool
	// ExtendedSupport lets a new database stay on its major version after standard support ends, for
	// a charge on each vCPU. It counts only at creation. Default: AWS upgrades the database then, and
	// refuses to create such a version; a database that exists keeps what it has. Set it to restore a
	// snapshot of such a version without an upgrade. Setting it on a database that declined it stops
	// in preview, with the AWS command that enrols it.
	ExtendedSupport bool

	// VpcID is the subnets' VPC. Required. Fixed.
	VpcID pulumi.StringInput
	// SubnetIDs are where members may run: two or more, in at least two zones. Required.
	SubnetIDs pulumi.StringArrayInput
	// Port is the port to listen on. An edit restarts the database. Default: 5432 or 3306.
	Port int
	// ExtraSecurityGroupIDs are attached beside the component's own group. Default: none.
	ExtraSecurityGroupIDs pulumi.StringArrayInput
	// PublicIP gives the members public addresses. The security group still applies. Default: private.
	PublicIP bool
	// PlainText lets clients connect without TLS. Default: a database that the component creates
	// requires TLS, and any other does what its engine and Parameters say.
	//
	// TLS is required with the parameter rds.force_ssl or require_secure_transport, where the engine
	// does not do so itself: on MySQL, and before PostgreSQL 15, Aurora PostgreSQL 17, Aurora MySQL 8.4
	// and MariaDB 11.8. A database that was taken over, or made before this default, may have clients
	// without TLS; add the parameter to Parameters once it has none.
	PlainText bool
	// CACertificate is the authority that signs the members' certificates, such as
	// "rds-ca-ecc384-g1". An edit may restart them. Default: AWS chooses, or the one that they have.
	CACertificate string

	// Instances holds the members, 1 to 16, by a name that will not change. The first by key is
	// created first, and so is the writer. An edit restarts them one at a time, readers first. Required.
	Instances map[string]Member
	// FormerKeys maps a key of Instances to the key that the member had before or, with TakeOver,
	// to its identifier. Default: none.
	FormerKeys map[string]string
	// ServerlessCapacity is the range of each [Serverless] member, and is required if there is one. AWS keeps
	// the last range when it is removed. Default: none.
	ServerlessCapacity *ServerlessCapacity
	// IOOptimized chooses storage with a higher price and no charge for I/O. AWS allows the change
	// to it once in 30 days. Default: standard storage.
	IOOptimized bool
	// KMSKeyARN is the key that encrypts the storage, as a key ARN and not an alias or ID. Fixed.
	// Default: the account's AWS managed key for RDS, or the key that the database has.
	// The secret and Performance Insights always use AWS managed keys.
	KMSKeyARN pulumi.StringInput

	// DatabaseName is a database to create. Fixed. Default: none, or the one that it has.
	DatabaseName string
	// Username is the master user. Fixed. Default: "dbadmin", or the one that the database has.
	Username string
	// Password is your own master password. It is kept as a Pulumi secret and stored in Secrets
	// Manager. Default: 30 random letters and digits.
	Password pulumi.StringInput
	// PasswordVersion replaces the generated password when it changes; nothing else does. Default: 0.
	PasswordVersion int
	// ManagedPassword has RDS make the password, keep it out of Pulumi's state and replace it every
	// week. Its secret holds only the keys username and password. An edit gives a new password and
	// SecretARN and deletes the old secret, so it stops in preview while a proxy reads that secret.
	// Default: a generated password.
	ManagedPassword bool
	// IAMAuthentication lets database users log in with IAM tokens. Default: off.
	IAMAuthentication bool

	// Parameters go in the cluster's parameter group. Those known to be dynamic apply at once. Any
	// other awaits a reboot, and the update says so. Refresh and up undo a change in the console. The
	// first refresh after a value is set to the engine's default records AWS's view of it in the state.
	// Default: the engine's defaults.
	Parameters map[string]string
	// InstanceParameters go in the parameter group that the members share. Default: the engine's defaults.
	InstanceParameters map[string]string

	// BackupRetentionDays is how far back a restore can go, from 1 to 35. Default: 7.
	BackupRetentionDays int
	// BackupWindow is the daily time for backups in UTC, such as "03:00-04:00". Give both windows or
	// neither. Default: AWS chooses, or the window that the database has.
	BackupWindow string
	// MaintenanceWindow is the weekly time for maintenance in UTC, such as "sun:05:00-sun:06:00".
	// Default: AWS chooses, or the window that the database has.
	MaintenanceWindow string
	// WaitForMaintenanceWindow defers edits such as a new class to that window. The cost is that
	// each shows as a change until then, and that AWS may restart the members together.
	// Default: apply at once, so `up` converges; the cost is a restart during `up`, which also
	// applies whatever else was waiting for the window.
	WaitForMaintenanceWindow bool

	// LogExports names the logs to send to CloudWatch: "postgresql", or "error", "slowquery",
	// "general" and "audit". Removing one leaves its log group to expire, and to be used again if the
	// export returns. Default: none.
	LogExports []string
	// LogRetentionDays is how long exported logs are kept, or [KeepLogsForever].
	// Default: 30, or what a deployed log group has if that is longer.
	LogRetentionDays int
	// PerformanceInsightsDays turns on Performance Insights and keeps its data for 7 days, 731, or
	// a multiple of 31. Default: off.
	PerformanceInsightsDays int
	// MonitoringInterval turns on enhanced monitoring, every 1, 5, 10, 15, 30 or 60 seconds, with a
	// role of its own. Default: off.
	MonitoringInterval time.Duration

	// Restore fills a new database from [Snapshot] or [PointInTime]. Adding, editing or removing it
	// later does nothing. The user and database names come from the source. Default: start empty.
	Restore RestoreSource
	// Disposable makes a development database: no protection, no final snapshot, and an edit of a
	// fixed argument replaces it with an empty one. Default: protected by Pulumi and by AWS.
	Disposable bool
	// Retiring lifts the protection and keeps the final snapshot. Deploy it, then remove the
	// component or destroy the stack. Default: protected.
	Retiring bool
	// TakeOver is the identifier of a live database to bring under this component, whether raw
	// resources of this stack or a person made it. The preview stops if the arguments would cut off
	// a client or lose data. Remove it once deployed. Default: make a new database.
	//
	// The preview compares the version, classes, port, subnets, security groups, parameters, log exports,
	// backups, standby, public addresses, IAM authentication, the members that the stack manages, and the
	// tags of the database and its members, apart from a provider's defaultTags. Performance Insights,
	// monitoring and the tags of the groups just follow the arguments.
	//
	// These inputs stay as they are found: membership of a global cluster, the replication source, the
	// directory domain, backtrack, the Data API and write forwarding. A transform can set them at creation;
	// to edit one later, it must also take it out of IgnoreChanges.
	TakeOver string
	// Tags go on every resource that takes them, and on snapshots. Default: none.
	Tags pulumi.StringMap
}

// Member is an instance of a cluster, or a read replica of an [Instance].
type Member struct {
	// Class is an instance class such as "db.r6g.large" or, in a cluster, [Serverless]. An edit
	// restarts the member. Required.
	Class string
	// PromotionTier orders a cluster's members for failover, from 0, the first, to 15. Serverless
	// readers in tiers 0 and 1 scale with the writer. Default: 0.
	PromotionTier int
}

// KeepLogsForever is the LogRetentionDays under which logs never expire.
const KeepLogsForever = check.KeepLogsForever

// Serverless is the class of an Aurora Serverless v2 member.
const Serverless = "db.serverless"

// ServerlessCapacity is the range in which a [Serverless] member scales, in Aurora capacity units.
type ServerlessCapacity struct {
	// Min is from 0 to Max, in steps of 0.5. With 0 an idle member pauses. The provider misses a
	// change from 1 to 0, so that stops in preview: deploy 0.5 first. Default: 0.
	Min float64
	// Max is from 1 to 256, in steps of 0.5. Required.
	Max float64
	// PauseAfter is how long a member idles before it pauses, from 5 minutes to 24 hours. It needs
	// a Min of 0. Default: 5 minutes.
	PauseAfter time.Duration
}
