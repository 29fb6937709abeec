package rds

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/dbaccess"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

// clientOffer is the unexported name under which components embed their offer.
type clientOffer = dbaccess.Offer

// endpoint is a place to connect to.
type endpoint struct {
	host pulumi.StringInput
	// arn gives the partition, region and account of resourceID, which IAM policies name.
	arn, resourceID pulumi.StringInput
}

// endpoints is what a database or proxy offers to its clients.
type endpoints struct {
	writer endpoint
	// reader is nil if there is none, and noReader then says why.
	reader   *endpoint
	noReader string
	replicas map[string]endpoint

	port                  int
	name, user, secretARN pulumi.StringInput
	// iam says that IAM tokens are accepted, and rotated that AWS changes the password by itself.
	iam, rotated bool
	// iamOnly says that passwords are refused, also the master user's.
	iamOnly bool
}

// iamUserShape leaves out what would be a wildcard or a separator in an ARN.
var iamUserShape = regexp.MustCompile(`^[A-Za-z0-9_][\w.@+=,-]{0,62}$`)

func (e endpoints) connect(r dbaccess.Request) (dbaccess.Connection, error) {
	at, errEndpoint := e.choose(r)
	user := strings.TrimSpace(r.IAMUser)
	if err := errors.Join(errEndpoint, e.checkLogin(user)); err != nil {
		return dbaccess.Connection{}, err
	}
	c := dbaccess.Connection{Host: at.host, Port: e.port, Name: e.name, User: e.user}
	if user != "" {
		c.User = pulumi.String(user)
	}
	if user != "" || e.iamOnly {
		c.UserARN = at.userARN(c.User)
	} else {
		c.SecretARN = e.secretARN
	}
	return c, nil
}

func (e endpoints) choose(r dbaccess.Request) (endpoint, error) {
	replica, found := e.replicas[r.Replica]
	switch {
	case r.Replica != "" && r.Reader:
		return endpoint{}, errors.New("asks for both the reader endpoint and a replica; choose one")
	case r.Replica != "" && len(e.replicas) == 0:
		return endpoint{}, fmt.Errorf("asks for the replica %s, and only an instance with Replicas has one; remove that", check.Quote(r.Replica))
	case r.Replica != "" && !found:
		return endpoint{}, fmt.Errorf("the instance has no replica %s; choose from %q", check.Quote(r.Replica), slices.Sorted(maps.Keys(e.replicas)))
	case r.Replica != "":
		return replica, nil
	case r.Reader && e.reader == nil:
		return endpoint{}, errors.New(e.noReader)
	case r.Reader:
		return *e.reader, nil
	}
	return e.writer, nil
}

func (e endpoints) checkLogin(iamUser string) error {
	switch {
	case iamUser == "" && e.rotated && !e.iamOnly:
		return errors.New("RDS changes a ManagedPassword every seven days, and running tasks would keep the old one; " +
			"connect through a proxy with IAMAuthentication, log in as an IAM user, or remove ManagedPassword")
	case iamUser == "":
		return nil
	case !iamUserShape.MatchString(iamUser):
		return fmt.Errorf("%s is not the name of a database user; give up to 63 letters, digits and _.@+=,-", check.Quote(iamUser))
	case !e.iam:
		return fmt.Errorf("%s cannot log in with IAM tokens; set IAMAuthentication on the database or proxy", check.Quote(iamUser))
	}
	return nil
}

func (e endpoint) userARN(user pulumi.StringInput) pulumi.StringOutput {
	return pulumi.All(e.arn, e.resourceID, user).ApplyT(func(values []any) string {
		home := locationOf(values[0].(string))
		return fmt.Sprintf("arn:%s:rds-db:%s:%s:dbuser:%s/%s", home.partition, home.region, home.account, values[1], values[2])
	}).(pulumi.StringOutput)
}

// target is what a proxy needs to know of its database.
type target struct {
	*config
	*Database
	// identifier is known before the database is made or updated, but not in the preview of a new one.
	identifier pulumi.StringInput
	// offered is what the database offers to clients.
	offered endpoints
	// ready holds its members and its secret's value.
	ready *late.Gate
	// secretKey is the key of a secret that RDS manages, which in a database that was taken over may
	// be the user's own. It is "" for any other secret.
	secretKey pulumi.StringInput
}

// offerEndpoints makes the database usable by services, tasks and proxies.
func (b *builder) offerEndpoints(c connection) {
	e := endpoints{
		writer:   endpoint{b.out.Endpoint, c.arn, c.resourceID},
		noReader: "an instance has no reader endpoint; name one of its Replicas instead", replicas: c.replicas,
		port: b.Port, user: c.user, secretARN: b.out.SecretARN, iam: b.IAMAuthentication, rotated: b.ManagedPassword,
		name: b.databaseName(c).ToStringOutput().ApplyT(b.Engine.databaseToOpen).(pulumi.StringOutput),
	}
	if c.readerHost != nil {
		e.reader = &endpoint{c.readerHost, c.arn, c.resourceID}
	}
	b.out.clientOffer, b.out.asTarget = dbaccess.NewOffer(e.connect), &target{b.config, b.out, b.identifier, e, b.ready, pulumi.String("")}
	if b.ManagedPassword {
		b.out.asTarget.secretKey = c.managedSecret.ApplyT(func(secrets any) string { return late.OrZero(managedSecret(secrets).KmsKeyId) }).(pulumi.StringOutput)
	}
}

// databaseToOpen returns the database that was created or, without one, the one that the engine always has.
func (d *dialect) databaseToOpen(created string) string {
	if d.postgres {
		return cmp.Or(created, "postgres")
	}
	return created
}

type storedPolicy struct {
	state.Resource
	Document string `pulumi:"policy"`
}

func loadPolicies(s *state.State) *[]storedPolicy {
	return new(state.All[storedPolicy](s, "aws:iam/rolePolicy:RolePolicy"))
}

// judgeIAMLogin refuses to turn off IAM login under deployed tasks that use it. They have no
// password, and the database changes before they are replaced.
func (b *builder) judgeIAMLogin(f *findings, database storedDatabase) error {
	if !database.IAM || b.IAMAuthentication {
		return nil
	}
	policies, err := state.Load(b.base.Run, loadPolicies)
	if err != nil {
		return err
	}
	members := b.deployed.withMembers(database.identifier(), database.ARN)
	client := state.Find(*policies, func(p storedPolicy) bool {
		return state.Ours(p.URN) && slices.ContainsFunc(members, func(r storedDatabase) bool {
			return strings.Contains(p.Document, ":dbuser:"+cmp.Or(r.ClusterResourceID, r.ResourceID)+"/")
		})
	})
	if client.Exists() {
		f.Addf("IAMAuthentication", "tasks with the deployed policy %s log in with IAM tokens, and would be locked out; "+
			"first deploy them without IAMUser or rds-db:connect, and turn this off in a later update", check.Quote(client.URN.Name()))
	}
	return nil
}
