package rds

import (
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// ProxyArgs describes an RDS proxy. No edit replaces the proxy or changes its endpoints.
type ProxyArgs struct {
	// Database is the [*Cluster] or [*Instance] behind the proxy. Required. A change to another
	// stops in preview, as it would break connections for some minutes.
	Database ProxyTarget
	// SubnetIDs are two or more subnets of the database's VPC, in at least two zones. AWS cannot move
	// a proxy, so it stays out of a subnet that is added later, and removing one that it is in stops
	// in preview. Default: the database's subnets.
	SubnetIDs pulumi.StringArrayInput
	// ReaderEndpoint adds [Proxy.ReaderEndpoint], which leads to a cluster's readers and is charged
	// for by the hour. Default: only the endpoint for writes.
	ReaderEndpoint bool

	// IAMAuthentication makes clients log in with IAM tokens, and refuses passwords. The proxy itself
	// still uses each user's password, so the database needs no setting. An edit stops in preview, as
	// running clients would be locked out. Default: passwords.
	IAMAuthentication bool
	// PlainText lets clients connect without TLS. Default: TLS is required.
	PlainText bool
	// Users maps each database user other than the master user to the ARN of a Secrets Manager
	// secret, whose JSON has the keys username and password. The role can read the old and the new secrets
	// until an edit has reached the proxy. Default: only the master user.
	Users pulumi.StringMap
	// UsersKMSKeyARN is the key of your own that encrypts the secrets of Users. Default: they use the AWS managed key.
	UsersKMSKeyARN pulumi.StringInput

	// MaxConnectionsPercent is the share of the database's max_connections that the proxy may use,
	// from 1 to 100. It keeps up to half of those open while idle. Default: 100.
	MaxConnectionsPercent int
	// BorrowTimeout is how long a client waits for a connection when all are busy, from a second
	// to 5 minutes. Default: 2 minutes.
	BorrowTimeout time.Duration
	// IdleTimeout closes a client's connection that has been idle so long, from a minute to 8 hours.
	// Default: 30 minutes.
	IdleTimeout time.Duration

	// LogRetentionDays is how long the proxy's log is kept, or [KeepLogsForever]. The log outlives the
	// proxy, unless the database is Disposable. Default: 30, or what a deployed log group has if that is longer.
	LogRetentionDays int
	// Tags go on every resource that takes them. Default: none.
	Tags pulumi.StringMap
}

// ProxyTarget is a [*Cluster] or an [*Instance].
type ProxyTarget interface{ target() *target }

func (d *Database) target() *target { return d.asTarget }
