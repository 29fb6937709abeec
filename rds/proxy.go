package rds

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/dbaccess"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/logs"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/internal/unsent"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

const proxyToken = "driftless:rds:Proxy"

// Proxy is an RDS proxy with its role, target and security group. It is a [securitygroup.Peer], and
// its AllowFrom opens the proxy's port. The way from the proxy to its database is open.
type Proxy struct {
	pulumi.ResourceState
	securitygroup.Access
	clientOffer

	// Endpoint is the host name for writes. It resolves once the database is the proxy's target.
	Endpoint pulumi.StringOutput
	// ReaderEndpoint is the host name for reads. Without [ProxyArgs.ReaderEndpoint] it is the same as Endpoint.
	ReaderEndpoint pulumi.StringOutput
	// Port is 5432 or 3306, whichever port the database has.
	Port pulumi.IntOutput
	// Name is the proxy's name in AWS.
	Name pulumi.StringOutput
	// ARN is the proxy's ARN.
	ARN pulumi.StringOutput
	// ResourceID is the ID that IAM policies for rds-db:connect name.
	ResourceID pulumi.StringOutput

	// Proxy is the raw proxy.
	Proxy *awsrds.Proxy
	// Role is the raw role with which the proxy reads its users' secrets, and no others. Only RDS,
	// acting for your account, can assume it.
	Role *iam.Role
	// LogGroup is the raw group that the proxy logs to.
	LogGroup *cloudwatch.LogGroup

	base *component.Base
}

// proxyBuilder registers a proxy's resources.
type proxyBuilder struct {
	*proxyConfig
	out  *Proxy
	base *component.Base

	deployed *deployed
	proxies  *deployedProxies
	// plan resolves once the edit is known to be safe, and every child that reaches AWS waits for it.
	plan late.Value[proxyPlan]
	name pulumi.StringOutput
	// secrets are the ARNs of the master user's secret and then of the others.
	secrets pulumi.StringArray
	// first holds what the proxy must wait for, and ready what must exist before a client can connect.
	first []pulumi.Resource
	ready *late.Gate
}

// NewProxy makes an RDS proxy in front of a cluster or an instance, on that database's AWS provider.
func NewProxy(ctx *pulumi.Context, name string, args *ProxyArgs, opts ...pulumi.ResourceOption) (*Proxy, error) {
	p := check.New("database proxy", name)
	cfg := newProxyConfig(p, cmp.Or(args, &ProxyArgs{}))
	if cfg.database != nil {
		opts = append(sameProvider(cfg.database.base), opts...)
	}
	base, err := component.New(ctx, p, proxyToken, name, opts)
	if err != nil {
		return nil, err
	}
	b := &proxyBuilder{proxyConfig: cfg, out: &Proxy{base: base}, base: base, ready: late.NewGate(base.Run)}
	if b.deployed, err = state.Load(base.Run, loadDeployed); err != nil {
		return nil, err
	}
	if b.proxies, err = state.Load(base.Run, loadProxies); err != nil {
		return nil, err
	}
	if err := base.Register(b.out, &b.out.ResourceState); err != nil {
		return nil, err
	}
	for _, step := range []func() error{b.identify, b.addGroup, b.addRole, b.addLogGroup, b.addProxy, b.addTarget, b.finish} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return b.out, nil
}

// sameProvider returns the options that choose another component's AWS provider.
func sameProvider(other *component.Base) (opts []pulumi.ResourceOption) {
	if provider := other.Provider(); provider != nil {
		opts = append(opts, pulumi.Providers(provider))
	}
	if version := other.Options.Version; version != "" {
		opts = append(opts, pulumi.Version(version))
	}
	return opts
}

// AllowFrom lets peer reach the proxy, on its own port unless others are given.
func (p *Proxy) AllowFrom(peer securitygroup.Peer, ports ...traffic.Ports) error {
	return cmp.Or(p, new(Proxy)).Access.AllowFrom(peer, ports...)
}

// AllowTo lets the proxy reach peer.
func (p *Proxy) AllowTo(peer securitygroup.Peer, ports ...traffic.Ports) error {
	return cmp.Or(p, new(Proxy)).Access.AllowTo(peer, ports...)
}

// identify names the proxy as a database is named, since its log group needs the name first.
func (b *proxyBuilder) identify() error {
	provider, err := randomProvider(b.base, &b.out.ResourceState)
	if err != nil {
		return err
	}
	id, err := newID(b.base.Child("id").With(provider), b.base.Name, pulumi.StringMap{takenOverKey: pulumi.String("")})
	if err != nil {
		return err
	}
	b.plan = late.Go(b.base.Ctx, func() (proxyPlan, error) { return b.planEdit(id) })
	b.name = b.plan.Guard(identifierOf(id)).ToStringOutput()
	f := &findings{Problems: b.base.Problems()}
	b.advise(f)
	return f.deliver(b.base)
}

func (b *proxyBuilder) addGroup() error {
	name, opts := b.base.Inner("proxy", false)
	group, err := securitygroup.New(b.base.Ctx, name, &securitygroup.Args{VpcID: b.plan.Guard(b.database.VpcID), Tags: b.tags}, opts...)
	if err != nil {
		return err
	}
	b.out.Access = securitygroup.Access{Group: group, Ports: traffic.TCP(b.database.Engine.port())}
	return b.out.AllowTo(securitygroup.Described(b.database.Database, "From the proxy to its database"))
}

func (b *proxyBuilder) addLogGroup() (err error) {
	c := b.base.Part(nil, "logs")
	if !b.database.Disposable {
		c = c.With(pulumi.RetainOnDelete(true))
	}
	retention, keepRetention := logs.Retention(b.base, c, b.logDays)
	b.out.LogGroup, err = component.Make(c, cloudwatch.NewLogGroup, &cloudwatch.LogGroupArgs{
		Name: pulumi.Sprintf("/aws/rds/proxy/%s", b.name), RetentionInDays: retention, Tags: component.Tags(b.tags),
	}, keepRetention, unsent.Refuse(b.base))
	b.first = append(b.first, b.out.LogGroup) // Otherwise RDS makes its own, which never expires.
	return err
}

// keepSubnets stops a new subnet from replacing a proxy or an endpoint. So would a subnet in a zone
// that has no proxies, which AWS leaves out without a word.
var keepSubnets = pulumi.IgnoreChanges([]string{"vpcSubnetIds"})

func (b *proxyBuilder) addProxy() (err error) {
	engine, iamAuth := b.database.Engine, "DISABLED"
	if b.iam {
		iamAuth = "REQUIRED"
	}
	var auths awsrds.ProxyAuthArray
	for _, secret := range b.secrets {
		auths = append(auths, awsrds.ProxyAuthArgs{
			AuthScheme: pulumi.String("SECRETS"), SecretArn: component.Ptr(secret),
			IamAuth: pulumi.String(iamAuth), ClientPasswordAuthType: pulumi.String(engine.proxyPasswordType()),
		})
	}
	c := adopt.From(b.base.Main(), b.plan, func(p proxyPlan) adopt.Origin { return p.origin })
	b.out.Proxy, err = component.Make(c, awsrds.NewProxy, &awsrds.ProxyArgs{
		Name:                b.name,
		EngineFamily:        pulumi.String(engine.proxyFamily()),
		Auths:               auths,
		RoleArn:             b.out.Role.Arn,
		RequireTls:          pulumi.Bool(!b.plainText),
		IdleClientTimeout:   pulumi.Int(b.idleSeconds),
		VpcSubnetIds:        b.subnets,
		VpcSecurityGroupIds: pulumi.StringArray{b.out.Group.ID},
		Tags:                component.Tags(b.tags),
		// A replacement from any other cause has the same name, and so fails before the proxy is deleted.
	}, keepSubnets, pulumi.DeleteBeforeReplace(false), pulumi.DependsOnInputs(late.Made(b.base.Run, b.first)))
	return err
}

func (b *proxyBuilder) addTarget() error {
	proxy := b.out.Proxy
	pool, err := component.Make(b.base.Part(proxy, "pool"), awsrds.NewProxyDefaultTargetGroup, &awsrds.ProxyDefaultTargetGroupArgs{
		DbProxyName: proxy.Name,
		ConnectionPoolConfig: awsrds.ProxyDefaultTargetGroupConnectionPoolConfigArgs{
			MaxConnectionsPercent: pulumi.Int(b.percent), ConnectionBorrowTimeout: pulumi.Int(b.borrowSeconds),
			// This is AWS's default. The provider's is 50, which AWS refuses above the maximum.
			MaxIdleConnectionsPercent: pulumi.Int(b.percent / 2),
		},
	})
	if err != nil {
		return err
	}
	late.Verify(b.base.Ctx, func() error { return b.confirmPool(pool) })

	// AWS registers a database only once it has an instance, and the proxy then needs the password.
	args := &awsrds.ProxyTargetArgs{DbProxyName: pool.DbProxyName, TargetGroupName: pulumi.String("default")}
	if identifier := b.database.ready.After(b.database.Identifier); b.database.kind == clusters {
		args.DbClusterIdentifier = identifier
	} else {
		args.DbInstanceIdentifier = identifier
	}
	// A proxy has one target at a time.
	target, err := component.Make(b.base.Part(proxy, "target"), awsrds.NewProxyTarget, args, pulumi.DeleteBeforeReplace(true))
	if err == nil {
		b.ready.Add(target)
	}
	return err
}

// addReader returns the host of the read-only endpoint. It comes last, as AWS makes one only while
// nothing else is changing the proxy.
func (b *proxyBuilder) addReader() (pulumi.StringOutput, error) {
	reader, err := component.Make(b.base.Part(b.out.Proxy, "reader"), awsrds.NewProxyEndpoint, &awsrds.ProxyEndpointArgs{
		DbProxyName: b.out.Proxy.Name, DbProxyEndpointName: pulumi.Sprintf("%s-reader", b.name), TargetRole: pulumi.String("READ_ONLY"),
		VpcSubnetIds: b.subnets, VpcSecurityGroupIds: pulumi.StringArray{b.out.Group.ID}, Tags: component.Tags(b.tags),
	}, keepSubnets, pulumi.DependsOnInputs(late.Made(b.base.Run, b.ready.Resources())))
	if err != nil {
		return pulumi.StringOutput{}, err
	}
	return reader.Endpoint, nil
}

func (b *proxyBuilder) finish() (err error) {
	out, raw := b.out, b.out.Proxy
	reader := raw.Endpoint
	if b.reader {
		if reader, err = b.addReader(); err != nil {
			return err
		}
	}
	confirmed := late.Go(b.base.Ctx, func() (string, error) { return b.confirm(raw) })
	out.Endpoint, out.ReaderEndpoint = b.ready.After(confirmed.Guard(raw.Endpoint)), b.ready.After(confirmed.Guard(reader))
	out.Port, out.Name, out.ARN = pulumi.Int(b.database.Engine.port()).ToIntOutput(), raw.Name, raw.Arn
	out.ResourceID = raw.Arn.ApplyT(func(arn string) string { return arn[strings.LastIndex(arn, ":")+1:] }).(pulumi.StringOutput)
	out.clientOffer = dbaccess.NewOffer(b.connect)
	b.base.Finish(pulumi.Map{"endpoint": raw.Endpoint, "confirmedSettings": late.Settled(confirmed)})
	return b.base.LockIfProtected()
}

// connect answers a client. The names and the password are the database's.
func (b *proxyBuilder) connect(r dbaccess.Request) (dbaccess.Connection, error) {
	e, out := b.database.offered, b.out
	e.writer, e.port = endpoint{out.Endpoint, out.ARN, out.ResourceID}, b.database.Engine.port()
	e.reader, e.noReader, e.replicas = nil, "the proxy has no endpoint for reads; on a cluster's proxy, set ReaderEndpoint", nil
	if b.reader {
		e.reader = &endpoint{out.ReaderEndpoint, out.ARN, out.ResourceID}
	}
	e.iam, e.iamOnly = b.iam, b.iam
	connection, err := e.connect(r)
	user := strings.TrimSpace(r.IAMUser)
	if b.iam && user != "" && user != cmp.Or(b.database.Username, defaultUsername) && !slices.ContainsFunc(b.users, func(u check.Keyed) bool { return u.Key == user }) {
		err = errors.Join(err, fmt.Errorf("the proxy has no password for %s; add that user's secret to its Users, or name no user to log in as the master user", check.Quote(user)))
	}
	return connection, err
}
