package rds

import (
	"cmp"
	"slices"

	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi-random/sdk/v4/go/random"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

// proxyPlan is what an update that is known to be safe does with the proxy. The zero value creates it.
type proxyPlan struct {
	self   state.Self
	exists bool
	origin adopt.Origin
}

// existingProxy is what an edit of a proxy is judged against.
type existingProxy struct {
	family, vpcID string
	iam           bool
	// subnets are those of the proxy and of its read-only endpoint.
	subnets []string
	// database is the identifier of its target, or "" if it has none.
	database string
}

// judge refuses an edit that only a new proxy, with a new endpoint, could make without a gap.
func (c *proxyConfig) judge(f *findings, was existingProxy, in resolved, database late.Text) {
	const remedy = "make a second proxy under another name, move the clients to it, and then remove this one"
	if family := c.database.Engine.proxyFamily(); was.family != family {
		f.Addf("Database", "the proxy speaks %s and cannot change to %s; %s", was.family, family, remedy)
	}
	if was.iam != c.iam {
		f.Addf("IAMAuthentication", "the proxy's running clients log in the other way, and would be locked out; %s", remedy)
	}
	if moves := changeOf("Database", was.vpcID, in.vpcID); was.vpcID != "" && moves != nil {
		f.Addf("Database", "the proxy is in %s and cannot move to %s; %s", moves.has, moves.wants, remedy)
	} else if was.database != "" && was.database != database.Text {
		f.Addf("Database", "the proxy leads to %s and has one target at a time, so a change would break connections for some minutes; %s", was.database, remedy)
	} else if dropped := missing(was.subnets, in.subnets); in.subnetsKnown && len(dropped) > 0 {
		f.Addf("SubnetIDs", "the proxy is in %q, and AWS can neither move it nor delete a subnet that it is in; list those in the proxy's SubnetIDs, or %s", dropped, remedy)
	}
}

// advise warns of what works and is probably not meant.
func (c *proxyConfig) advise(f *findings) {
	if c.reader && len(c.database.members) < 2 {
		f.warnf("ReaderEndpoint: the cluster has no reader, so connections to that endpoint fail. Add a second member to Instances.")
	}
	if c.database.pauses {
		f.warnf("Database: a proxy keeps connections open, so serverless members never pause, although ServerlessCapacity.Min is 0.")
	}
}

func (b *proxyBuilder) planEdit(id *random.RandomId) (p proxyPlan, err error) {
	own, err := b.deployed.idOf(id)
	if !own.Exists() {
		return p, err
	}
	p.self = state.Self{}.Through(own.URN, "id")
	stored := state.Find(b.deployed.proxies, func(r storedProxy) bool { return r.Name == own.identifier() })
	p.self = p.self.Through(stored.URN) // They differ after a rename that failed halfway.
	was := existingProxy{family: stored.Family, vpcID: b.deployed.vpcOf(stored.Groups), subnets: stored.Subnets}
	was.iam = slices.ContainsFunc(stored.Auths, func(a proxyAuth) bool { return a.IAM == "REQUIRED" })
	if !stored.Exists() {
		live, err := b.lookUp(own.identifier())
		if adopt.NotFound(err) {
			return p, nil
		} else if err != nil {
			return p, err
		}
		// AWS made it for an update that was killed before it could record that.
		was, p.origin.ImportID = existingProxy{family: live.EngineFamily, vpcID: live.VpcId, iam: b.iam, subnets: live.VpcSubnetIds}, own.identifier()
	}
	if b.reader {
		was.subnets = slices.Concat(was.subnets, state.Child(p.self, b.proxies.endpoints, "reader").Subnets)
	}
	target := state.Child(p.self, b.proxies.targets, "target")
	was.database = cmp.Or(target.Cluster, target.Instance)
	database, err := late.Await(b.database.identifier)
	if err != nil {
		return p, err
	}
	var in resolved
	in.subnets, in.subnetsKnown = awaitSubnets(b.givenSubnets, b.subnets)
	in.vpcID, err = late.Await(b.database.VpcID)
	f := &findings{Problems: b.base.Problems()}
	b.judge(f, was, in, database)
	p.exists = true
	return p, cmp.Or(err, f.deliver(b.base))
}

func (b *proxyBuilder) lookUp(name string) (*awsrds.LookupProxyResult, error) {
	live, err := component.Lookup(b.base, awsrds.LookupProxy, &awsrds.LookupProxyArgs{Name: name})
	if err != nil {
		return nil, b.base.Errorf("name", "reading the proxy %s from AWS: %v", name, err)
	}
	return live, nil
}

// confirm is [builder.confirm] for a proxy.
func (b *proxyBuilder) confirm(proxy pulumi.CustomResource) (string, error) {
	p, errPlan := b.plan.Wait()
	o, err := outcomeOf[storedProxy](b.base, proxy)
	if err = cmp.Or(errPlan, err); err != nil || o.now.ARN == "" || b.base.Ctx.DryRun() && (o.updated || p.origin.ImportID != "") {
		return "", err
	}
	wanted := o.given.settings()
	if !p.exists || b.base.Ctx.DryRun() || wanted == state.Component(p.self, b.proxies.components).Confirmed {
		return wanted, nil
	}
	live, err := b.lookUp(o.now.Name)
	if err != nil {
		return "", err
	}
	has := storedProxy{RequireTLS: live.RequireTls, IdleSeconds: live.IdleClientTimeout}
	for _, auth := range live.Auths {
		has.Auths = append(has.Auths, proxyAuth{auth.SecretArn, auth.IamAuth})
	}
	if has.settings() != wanted {
		return "", b.base.Errorf("credentials, PlainText or IdleTimeout", notAppliedAdvice)
	}
	return wanted, nil
}

// confirmPool does the same for the pool, which the provider reads back after an update.
func (b *proxyBuilder) confirmPool(pool pulumi.CustomResource) error {
	o, err := outcomeOf[storedPool](b.base, pool)
	if err == nil && !b.base.Ctx.DryRun() && o.given.Config != o.now.Config {
		return b.base.Errorf("MaxConnectionsPercent or BorrowTimeout", notAppliedAdvice)
	}
	return err
}
