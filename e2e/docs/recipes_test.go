package docs_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/internal/markdown"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/networkacl"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
	"github.com/driftless-go/driftless/vpc"
)

const (
	ingressType = "aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"
	egressType  = "aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule"
	groupType   = "aws:ec2/securityGroup:SecurityGroup"
)

var containers = map[string]ecs.Container{"app": {Image: pulumi.String("nginx:1.27"), Port: 80}}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newVPC(ctx *pulumi.Context, opts ...pulumi.ResourceOption) *vpc.VPC {
	return must(vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}}, opts...))
}

func newParent(ctx *pulumi.Context, name string, opts ...pulumi.ResourceOption) pulumi.ResourceOption {
	parent := &pulumi.ResourceState{}
	return must(pulumi.Parent(parent), ctx.RegisterComponentResource("shop:index:Store", name, parent, opts...))
}

func TestTheRecipesAreTheCodeThatIsTested(t *testing.T) {
	code := read(t, "recipes_code_test.go")
	blocks, _ := markdown.Blocks(read(t, "../../docs/recipes.md"))
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		assert.True(t, strings.Contains(code, block.Code), "recipes.md:%d is not in recipes_code_test.go", block.Line)
	}
}

func TestATransformSetsOneField(t *testing.T) {
	plan := stacktest.Edit(t, func(ctx *pulumi.Context) error { newVPC(ctx); return nil }, withMetrics)
	assert.Equal(t, "~ update aws:ec2/vpc:Vpc \"main\"\n    enableNetworkAddressUsageMetrics: (none) => true", plan.String())
}

// everything makes one of each component, with the option that optionFor gives for its name.
func everything(optionFor func(ctx *pulumi.Context, name string) pulumi.ResourceOption) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		net := must(vpc.New(ctx, "main", &vpc.Args{
			CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}, Endpoints: []string{"logs"}, FlowLogs: &vpc.FlowLogs{},
		}, optionFor(ctx, "main")))
		must(networkacl.New(ctx, "acl", &networkacl.Args{
			VpcID: net.ID, Subnets: net.Isolated.ByZone,
			Ingress: []networkacl.Rule{{Priority: 1, Action: networkacl.Allow, Ports: traffic.All, Peer: net.Addresses}},
		}, optionFor(ctx, "acl")))
		edge := must(loadbalancer.New(ctx, "edge", &loadbalancer.Args{
			VpcID: net.ID, SubnetIDs: net.Public.SubnetIDs, Public: true, Clients: traffic.Anywhere,
			Domain: &loadbalancer.Domain{ZoneID: pulumi.String("Z0123456789ABCDEFGHIJ"), Names: []string{"shop.example.com"}},
		}, optionFor(ctx, "edge")))
		db := must(rds.NewCluster(ctx, "orders", &rds.ClusterArgs{
			Engine: rds.AuroraPostgreSQL("16"), VpcID: net.ID, SubnetIDs: net.Isolated.SubnetIDs,
			Instances: map[string]rds.Member{"a": {Class: "db.r6g.large"}}, LogExports: []string{"postgresql"},
		}, optionFor(ctx, "orders")))
		single := must(rds.NewInstance(ctx, "billing", &rds.InstanceArgs{
			Engine: rds.MySQL("8.4"), Class: "db.m7g.large", VpcID: net.ID, SubnetIDs: net.Isolated.SubnetIDs,
			Replicas: map[string]rds.Member{"reports": {Class: "db.m7g.large"}},
		}, optionFor(ctx, "billing")))
		pool := must(rds.NewProxy(ctx, "pool", &rds.ProxyArgs{Database: db}, optionFor(ctx, "pool")))
		cluster := must(ecs.NewCluster(ctx, "apps", nil, optionFor(ctx, "apps")))
		names := must(ecs.NewNamespace(ctx, "names", &ecs.NamespaceArgs{VpcID: net.ID, Domain: "shop.internal"}, optionFor(ctx, "names")))
		api := must(ecs.NewService(ctx, "api", &ecs.ServiceArgs{
			ClusterARN: cluster.Arn, VpcID: net.ID, SubnetIDs: net.Private.SubnetIDs, Containers: containers, Scale: ecs.Autoscale(1, 2),
			LoadBalancer: &ecs.LoadBalancer{Via: edge}, Discovery: &ecs.Discovery{Namespace: names, Name: "api"},
		}, optionFor(ctx, "api")))
		report := must(ecs.NewTask(ctx, "report", &ecs.TaskArgs{
			ClusterARN: cluster.Arn, VpcID: net.ID, SubnetIDs: net.Private.SubnetIDs, Containers: containers, Schedule: "rate(1 day)",
		}, optionFor(ctx, "report")))
		return errors.Join(pool.AllowFrom(api), single.AllowFrom(report))
	}
}

// witness records which transforms each resource has met.
type witness struct {
	mu  sync.Mutex
	met map[[2]string][]string
}

func (w *witness) transform(_ *pulumi.Context, owner string) pulumi.ResourceOption {
	return pulumi.Transforms([]pulumi.ResourceTransform{func(_ context.Context, r *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.met[[2]string{r.Type, r.Name}] = append(w.met[[2]string{r.Type, r.Name}], owner)
		return nil
	}})
}

func TestEachResourceMeetsTheTransformOfItsComponentOnce(t *testing.T) {
	w := &witness{met: map[[2]string][]string{}}
	stack := stacktest.Run(t, everything(w.transform))

	for _, r := range stack.Resources {
		owner, _, _ := strings.Cut(r.Name, "-")
		if owner == "driftless" {
			owner = map[string]string{"routetable": "main", "networkacl": "acl"}[strings.Split(r.Name, "-")[1]]
		}
		if r.Custom {
			assert.Equal(t, []string{owner}, w.met[[2]string{r.Type, r.Name}], "%s %s", r.Type, r.Name)
		}
	}
	assert.Equal(t, []string{"edge"}, w.met[[2]string{"aws:lb/listenerRule:ListenerRule", "edge-route-any-any"}])
	assert.Equal(t, []string{"api"}, w.met[[2]string{egressType, "api-service-egress-tcp-5432-proxy-pool"}])
	assert.Equal(t, []string{"pool"}, w.met[[2]string{ingressType, "pool-proxy-ingress-tcp-5432-service-api"}])
}

func TestAParentsTransformMissesOnlySubnetAssociations(t *testing.T) {
	w := &witness{met: map[[2]string][]string{}}
	stack := stacktest.Run(t, everything(func(ctx *pulumi.Context, name string) pulumi.ResourceOption {
		return newParent(ctx, name, w.transform(ctx, name))
	}))

	missed := map[string]bool{}
	for _, r := range stack.Resources {
		if r.Custom && w.met[[2]string{r.Type, r.Name}] == nil {
			missed[r.Type] = true
		}
	}
	assert.Equal(t, map[string]bool{
		"aws:ec2/routeTableAssociation:RouteTableAssociation": true, "aws:ec2/networkAclAssociation:NetworkAclAssociation": true,
	}, missed)
}

// assertOnlyNameTagsChange fails unless a plan creates, deletes and replaces nothing.
func assertOnlyNameTagsChange(t *testing.T, plan *stacktest.Plan) {
	t.Helper()
	plan.AssertNoReplacements(t)
	plan.AssertDeployable(t)
	assert.Empty(t, plan.Creates)
	assert.Empty(t, plan.Deletes)
	for _, update := range plan.Updates {
		for _, field := range update.Fields {
			assert.Equal(t, "tags.Name", field.Path, update.Name)
		}
	}
}

func TestAComponentOfYourOwnIsAPeerAndCanBeRenamed(t *testing.T) {
	called := func(name string, opts ...pulumi.ResourceOption) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			net := newVPC(ctx)
			store := must(NewStore(ctx, name, net, opts...))
			web, jobs := must(securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: net.ID})), must(securitygroup.New(ctx, "jobs", &securitygroup.Args{VpcID: net.ID}))
			return errors.Join(store.AllowFrom(web), jobs.AllowTo(store))
		}
	}
	stack := stacktest.Run(t, called("orders"))
	stack.AssertReaches(t, "web", "orders", traffic.PostgreSQL)
	stack.AssertReaches(t, "jobs", "orders", traffic.PostgreSQL)

	assertOnlyNameTagsChange(t, stack.Edit(t, called("sales", naming.Formerly("orders"))))
	assert.NotEmpty(t, stack.Edit(t, called("sales")).Losses)
}

func TestDeployedComponentsMoveUnderAParent(t *testing.T) {
	// place gives a component's name and options.
	program := func(place func(*pulumi.Context) func(string) (string, []pulumi.ResourceOption)) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			at := place(ctx)
			name, opts := at("main")
			net := must(vpc.New(ctx, name, &vpc.Args{CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}}, opts...))
			name, opts = at("web")
			web := must(securitygroup.New(ctx, name, &securitygroup.Args{
				VpcID: net.ID, Ingress: []securitygroup.Rule{{Ports: traffic.HTTPS, Peer: traffic.Anywhere}},
			}, opts...))
			name, opts = at("orders")
			db := must(rds.NewInstance(ctx, name, &rds.InstanceArgs{
				Engine: rds.PostgreSQL("17"), Class: "db.t4g.micro", VpcID: net.ID, SubnetIDs: net.Isolated.SubnetIDs,
			}, opts...))
			stays := must(securitygroup.New(ctx, "stays", &securitygroup.Args{VpcID: net.ID}))
			return errors.Join(db.AllowFrom(web), web.AllowFrom(stays, traffic.SSH))
		}
	}
	under := func(prefix string, declared bool) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) func(string) (string, []pulumi.ResourceOption) {
			parent := newParent(ctx, "shop")
			return func(name string) (string, []pulumi.ResourceOption) {
				if !declared {
					return prefix + name, []pulumi.ResourceOption{parent}
				}
				return prefix + name, []pulumi.ResourceOption{parent, naming.FormerlyUnder(nil, name)}
			}
		})
	}
	deployed := stacktest.Run(t, program(func(*pulumi.Context) func(string) (string, []pulumi.ResourceOption) {
		return func(name string) (string, []pulumi.ResourceOption) { return name, nil }
	}))

	for _, prefix := range []string{"", "shop-"} {
		moved := deployed.Edit(t, under(prefix, true))
		assertOnlyNameTagsChange(t, moved)
		moved.After.Edit(t, under(prefix, false)).AssertNoChanges(t)
		assert.NotEmpty(t, deployed.Edit(t, under(prefix, false)).Losses)
	}
}

func referenced(exports map[string]any) stacktest.Option {
	return stacktest.Outputs("pulumi:pulumi:StackReference", func(stacktest.Resource) resource.PropertyMap {
		return resource.NewPropertyMapFromMap(map[string]any{"outputs": exports})
	})
}

func TestTheAppAddsOneRuleToTheNetworksGroup(t *testing.T) {
	shared := stacktest.Run(t, network)
	exports := map[string]any{}
	for name, output := range shared.Exports {
		exports[name] = stacktest.Await[any](t, output)
	}
	stack := stacktest.Run(t, program, referenced(exports))

	assert.Equal(t, []string{"api-service"}, stack.Names(groupType))
	rules := stack.OfType(ingressType)
	require.Len(t, rules, 1)
	assert.Equal(t, shared.Get(groupType, "main-endpoints").ID, rules[0].Input("securityGroupId"))
	assert.Equal(t, stack.Get(groupType, "api-service").ID, rules[0].Input("referencedSecurityGroupId"))
	stack.Edit(t, program).AssertNoChanges(t)
}

func TestWhatElseCrossesBetweenStacks(t *testing.T) {
	const here = ":us-east-1:123456789012:"
	exports := map[string]any{
		"office": "203.0.113.0/24", "bastion": "sg-0b", "edge": "sg-0e", "port": 8080,
		"listener": "arn:aws:elasticloadbalancing" + here + "listener/app/edge/0123456789abcdef/0123456789abcdef",
		"secret":   "arn:aws:secretsmanager" + here + "secret:orders-AbCdEf",
	}
	office := "office"
	program := func(ctx *pulumi.Context) error {
		shared := must(pulumi.NewStackReference(ctx, "organization/network/test", nil))
		output := func(name string) pulumi.StringOutput { return shared.GetStringOutput(pulumi.String(name)) }
		api := must(ecs.NewService(ctx, "api", &ecs.ServiceArgs{
			ClusterARN: must(ecs.NewCluster(ctx, "apps", nil)).Arn,
			VpcID:      pulumi.String("vpc-0123456789abcdef0"), SubnetIDs: pulumi.ToStringArray([]string{"subnet-0a"}),
			Containers: map[string]ecs.Container{"app": {
				Image: pulumi.String("nginx:1.27"), Port: int(must(shared.GetOutputDetails("port")).Value.(float64)),
				Secrets: map[string]ecs.Secret{"PASSWORD": ecs.SecretsManager(output("secret")).Key("password")},
			}},
			LoadBalancer: &ecs.LoadBalancer{
				ListenerARN: output("listener"), Priority: 10, Paths: []string{"/api/*"},
				Group: must(securitygroup.NewExisting(ctx, "edge", &securitygroup.ExistingArgs{ID: output("edge")})),
			},
		}))
		return errors.Join(api.AllowFrom(traffic.CIDRInput(office, output("office"))), api.AllowFrom(securitygroup.GroupID("bastion", output("bastion"))))
	}
	stack := stacktest.Run(t, program, referenced(exports))

	assert.Equal(t, "sg-0b", stack.Get(ingressType, "api-service-ingress-tcp-8080-group-bastion").Input("referencedSecurityGroupId"))
	assert.Equal(t, exports["listener"], stack.Get("aws:lb/listenerRule:ListenerRule", "api-route").Input("listenerArn"))
	assert.Contains(t, stack.Get("aws:ecs/taskDefinition:TaskDefinition", "api").Input("containerDefinitions"), exports["secret"])

	exports["office"] = "198.51.100.0/24"
	assert.Equal(t, "~ update "+ingressType+` "api-service-ingress-tcp-8080-cidr-office"`+"\n"+`    cidrIpv4: "203.0.113.0/24" => "198.51.100.0/24"`,
		stack.Edit(t, program).String())

	exports["bastion"] = "sg-0c"
	_, err := stack.TryEdit(t, program)
	assert.ErrorContains(t, err, "gap", "the page says that two changes at once may be refused")

	office = "new-office"
	plan := stack.Edit(t, program)
	plan.AssertDeployable(t)
	assert.Equal(t, []int{1, 1, 1}, []int{len(plan.Creates), len(plan.Updates), len(plan.Deletes)}, "%v", plan)
}
