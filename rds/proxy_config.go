package rds

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
)

// maxProxyUsers is what fits beside the master user in IAM's 10,240 characters for the policies of a
// role, twice over while one is replaced, at ARNs of ordinary length.
const maxProxyUsers = 40

// proxyConfig is [ProxyArgs], checked and in canonical form.
type proxyConfig struct {
	database *target
	// givenSubnets is subnets before they were checked; see [awaitSubnets].
	subnets, givenSubnets      pulumi.StringArrayInput
	reader, iam, plainText     bool
	users                      []check.Keyed
	usersKey                   pulumi.StringInput
	percent, logDays           int
	borrowSeconds, idleSeconds int
	tags                       pulumi.StringMap
}

func newProxyConfig(p *check.Problems, args *ProxyArgs) *proxyConfig {
	c := &proxyConfig{
		reader: args.ReaderEndpoint, iam: args.IAMAuthentication, plainText: args.PlainText, tags: args.Tags,
		percent:       p.Within("MaxConnectionsPercent", cmp.Or(args.MaxConnectionsPercent, 100), 1, 100),
		borrowSeconds: checkSeconds(p, "BorrowTimeout", cmp.Or(args.BorrowTimeout, 2*time.Minute), time.Second, 5*time.Minute),
		idleSeconds:   checkSeconds(p, "IdleTimeout", cmp.Or(args.IdleTimeout, 30*time.Minute), time.Minute, 8*time.Hour),
		logDays:       args.LogRetentionDays,
	}
	p.LogRetention("rds", args.LogRetentionDays)
	checkTags(p, args.Tags)
	c.checkUsers(p, args)
	if c.iam && c.plainText {
		p.Addf("PlainText", "AWS accepts IAM tokens only over TLS; remove it, or remove IAMAuthentication")
	}
	if !check.Missing(args.Database) {
		c.database = args.Database.target()
	}
	if !check.Missing(args.SubnetIDs) {
		c.givenSubnets = args.SubnetIDs
		c.subnets = p.Set("SubnetIDs", args.SubnetIDs, check.SubnetID, check.Count{Least: 2, Most: 20, Why: "a proxy needs subnets in two zones"})
	} else if c.database != nil {
		c.subnets, c.givenSubnets = c.database.SubnetIDs, c.database.givenSubnets
	}
	switch {
	case c.database == nil:
		p.Addf("Database", "is not set; give what rds.NewCluster or rds.NewInstance returned")
	case c.reader && c.database.kind != clusters:
		p.Addf("ReaderEndpoint", "a proxy leads to no replica of an instance; remove it, and let readers connect to a replica")
	}
	return c
}

func checkSeconds(p *check.Problems, field string, d, least, most time.Duration) int {
	if d < least || d > most || d%time.Second != 0 {
		p.Addf(field, "%s is out of range; give %s to %s, in whole seconds", d, least, most)
	}
	return int(d / time.Second)
}

func (c *proxyConfig) checkUsers(p *check.Problems, args *ProxyArgs) {
	if len(args.Users) > maxProxyUsers {
		p.Addf("Users", "there are %d, and the role's policy has room for %d; share them among several proxies", len(args.Users), maxProxyUsers)
		return
	}
	c.users = p.Map("Users", args.Users, nil, secretFormat)
	if c.usersKey = p.OptionalString("UsersKMSKeyARN", args.UsersKMSKeyARN, usersKeyFormat); c.usersKey != nil && len(c.users) == 0 {
		p.Addf("UsersKMSKeyARN", "is set and Users is empty; remove it, as the master user's secret has the AWS managed key")
	}
}

var (
	// Without its six random characters, an ARN would match no secret in a policy.
	secretFormat   = arnFormat("a secret's full ARN, which ends in a hyphen and six characters", regexp.MustCompile(`^arn:aws[a-z-]*:secretsmanager:[a-z0-9-]+:\d{12}:secret:[\w/+=.@!-]+-[A-Za-z0-9]{6}$`))
	usersKeyFormat = arnFormat(keyFormat.Want, keyARN)
)

// arnFormat never shows the value, which may be a password in the wrong place. An output need
// only start like an ARN, or be empty, as those of hand-written mocks are.
func arnFormat(want string, shape *regexp.Regexp) check.Format {
	refusal := fmt.Errorf("the text, left out in case it is secret, is not what this takes; give %s", want)
	return check.Format{
		Want: want,
		Canonical: func(value string) (string, error) {
			if arn := strings.TrimSpace(value); shape.MatchString(arn) {
				return arn, nil
			}
			return "", refusal
		},
		Resolved: func(value string) (string, error) {
			if arn := strings.TrimSpace(value); arn == "" || strings.HasPrefix(arn, "arn:") {
				return arn, nil
			}
			return "", refusal
		},
	}
}

// proxyFamily is the protocol that a proxy speaks.
func (d *dialect) proxyFamily() string {
	if d.postgres {
		return "POSTGRESQL"
	}
	return "MYSQL"
}

// proxyPasswordType is how clients send a password to a proxy: the strongest way that the engine's drivers have.
func (d *dialect) proxyPasswordType() string {
	switch {
	case d.postgres:
		return "POSTGRES_SCRAM_SHA_256"
	case d == mariaDB:
		return "MYSQL_NATIVE_PASSWORD"
	}
	return "MYSQL_CACHING_SHA2_PASSWORD"
}
