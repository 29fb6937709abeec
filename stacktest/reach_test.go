package stacktest_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

const internet = stacktest.Internet

// A verdict says which of the two assertions holds.
type verdict string

const reaches, cannot, neither verdict = "reaches", "cannot reach", "neither"

// ask returns the verdict, and what the assertions that fail say.
func ask(t *testing.T, stack *stacktest.Stack, from, to string, ports traffic.Ports) (verdict, string) {
	no := failure.Of(t, func(t testing.TB) { stack.AssertReaches(t, from, to, ports) })
	yes := failure.Of(t, func(t testing.TB) { stack.AssertCannotReach(t, from, to, ports) })
	require.NotEmpty(t, no+yes, "both assertions hold")
	return map[[2]bool]verdict{{true, false}: reaches, {false, true}: cannot, {false, false}: neither}[[2]bool{no == "", yes == ""}], no + "\n" + yes
}

func denying(acl string, egress bool, port int, cidr string) site {
	return site{"ec2.NetworkAclRule deny": tcp(port, props{"networkAclId": acl, "egress": egress, "ruleNumber": 1, "ruleAction": "deny", "cidrBlock": cidr})}
}

var (
	publicACL = "@ec2.Vpc main defaultNetworkAclId"
	peered    = site{
		"ec2.Vpc other":                 {"cidrBlock": "10.1.0.0/16"},
		"ec2.Subnet other":              {"vpcId": "@ec2.Vpc other", "cidrBlock": "10.1.0.0/24"},
		"ec2.VpcPeeringConnection link": {"vpcId": "@ec2.Vpc main", "peerVpcId": "@ec2.Vpc other", "autoAccept": true},
		"ec2.Route there":               {"routeTableId": "@ec2.RouteTable app", "destinationCidrBlock": "10.1.0.0/16", "vpcPeeringConnectionId": "@ec2.VpcPeeringConnection link"},
		"ec2.Route back":                {"routeTableId": "@ec2.Vpc other defaultRouteTableId", "destinationCidrBlock": "10.0.0.0/16", "vpcPeeringConnectionId": "@ec2.VpcPeeringConnection link"},
		"ec2.SecurityGroup cache":       {"vpcId": "@ec2.Vpc other", "ingress": list{tcp(6379, props{"securityGroups": list{"@ec2.SecurityGroup api"}})}},
		"elasticache.SubnetGroup other": {"name": "other", "subnetIds": list{"@ec2.Subnet other"}},
		"elasticache.Cluster cache":     {"subnetGroupName": "other", "securityGroupIds": list{"@ec2.SecurityGroup cache"}},
	}
	dualStack = site{
		"ec2.Subnet public":         {"ipv6CidrBlock": "2001:db8::/64", "assignIpv6AddressOnCreation": true, "mapPublicIpOnLaunch": false},
		"ec2.Route six":             {"routeTableId": "@ec2.RouteTable public", "destinationIpv6CidrBlock": "::/0", "gatewayId": "@ec2.InternetGateway main"},
		"ec2.SecurityGroup bastion": {"ingress": list{tcp(22, props{"ipv6CidrBlocks": list{"::/0"}})}, "egress": allOut},
	}
	networkBalancer = site{
		"lb.LoadBalancer edge":              {"loadBalancerType": "network", "securityGroups": nil},
		"lb.Listener https":                 {"protocol": "TCP"},
		"lb.TargetGroup api":                {"protocol": "TCP"},
		"ec2.SecurityGroupRule edge-to-api": {"sourceSecurityGroupId": nil, "cidrBlocks": list{"10.0.0.0/16"}},
	}
	publicDatabase = site{
		"rds.Instance orders": {"publiclyAccessible": true}, "rds.SubnetGroup data": {"subnetIds": list{"@ec2.Subnet public"}},
		"vpc.SecurityGroupIngressRule api-to-orders": {"referencedSecurityGroupId": nil, "cidrIpv4": "0.0.0.0/0"},
	}
)

func TestReachability(t *testing.T) {
	pg, https, all := traffic.PostgreSQL, traffic.HTTPS, traffic.All
	for name, c := range map[string]struct {
		edit     site
		from, to string
		ports    traffic.Ports
		want     verdict
		says     string
	}{
		"service to database":   {nil, "api", "orders", pg, reaches, `group "orders" lets tcp/5432 in, by rule "api-to-orders"`},
		"another port":          {nil, "api", "orders", traffic.MySQL, cannot, `STOP  no rule of ACL "data" lets tcp/3306 in`},
		"only some ports":       {nil, "api", "orders", traffic.TCP(5432, 5433), neither, "tcp/5433 is stopped"},
		"the other way":         {nil, "orders", "api", all, cannot, `no rule of group "orders" lets`},
		"private database":      {nil, internet, "orders", all, cannot, "it has no public address"},
		"public database":       {publicDatabase, internet, "orders", pg, reaches, `sends the answers to ec2.InternetGateway "main"`},
		"public without route":  {publicDatabase.and(site{"rds.SubnetGroup data": {"subnetIds": list{"@ec2.Subnet app-a"}}}), internet, "orders", pg, cannot, "start inside"},
		"no answers":            {site{"ec2.NetworkAclRule answers": nil}, "api", "orders", pg, cannot, `no rule of ACL "data" lets the answer to tcp/32768 out`},
		"some answers":          {site{"ec2.NetworkAclRule answers": {"toPort": 40000}}, "api", "orders", pg, neither, "the answer to tcp/40001"},
		"one subnet denied":     {denying("@ec2.NetworkAcl data", false, 5432, "10.0.2.0/24"), "api", "orders", pg, neither, `in subnet "app-b"`},
		"half a subnet denied":  {denying("@ec2.NetworkAcl data", false, 5432, "10.0.2.128/25"), "api", "orders", pg, neither, "such as 10.0.2.128"},
		"no ACL in one subnet":  {site{"rds.SubnetGroup data": {"subnetIds": list{"@ec2.Subnet app-a"}}}.and(denying(publicACL, false, 5432, "10.0.1.0/24")), "api", "orders", pg, reaches, ""},
		"through NAT":           {nil, "api", internet, https, reaches, `sends it to ec2.NatGateway "nat"`},
		"NAT's ACL":             {denying(publicACL, false, 443, "10.0.0.0/16"), "api", internet, https, cannot, "by rule 1"},
		"NAT without a way out": {site{"ec2.RouteTableAssociation public": nil}, "api", internet, https, cannot, "main route table has no route"},
		"gateway, no address":   {site{"ec2.Route out": {"natGatewayId": nil, "gatewayId": "@ec2.InternetGateway main"}}, "api", internet, https, cannot, "no public address"},
		"transit gateway":       {site{"ec2.Route out": {"natGatewayId": nil, "transitGatewayId": "tgw-1"}}, "api", internet, https, neither, "cannot be judged"},
		"regional NAT":          {site{"ec2.NatGateway nat": {"subnetId": nil, "availabilityMode": "regional", "vpcId": "@ec2.Vpc main"}}, "api", internet, https, reaches, ""},

		"to the balancer":      {nil, internet, "edge", https, reaches, "listens on tcp/443"},
		"no listener":          {site{"lb.Listener https": {"port": 444}}, internet, "edge", https, cannot, "has no listener on tcp/443"},
		"through the balancer": {nil, internet, "api", https, reaches, `group "api" lets tcp/8080 in`},
		"not around it":        {nil, internet, "api", traffic.TCP(8080), cannot, ""},
		"target closed":        {site{"ec2.SecurityGroupRule edge-to-api": nil}, internet, "api", all, cannot, ""},
		"internal balancer":    {site{"lb.LoadBalancer edge": {"internal": true}}, internet, "api", all, cannot, ""},
		"a list of abusers":    {denying(publicACL, false, 443, "198.51.100.0/24"), internet, "api", https, reaches, ""},
		"one of them":          {denying(publicACL, false, 443, "198.51.100.0/24"), "198.51.100.7", "api", https, cannot, "by rule 1"},
		"out and back in":      {nil, "api", "edge", https, reaches, ""},
		"network balancer":     {networkBalancer, internet, "api", https, reaches, ""},
		"client address kept":  {networkBalancer.and(site{"lb.TargetGroup api": {"preserveClientIp": true}}), internet, "api", https, cannot, `no rule of group "api"`},
		"foreign listener": {
			site{"lb.Listener https": nil, "lb.ListenerRule api": {"listenerArn": "arn:other", "actions": list{props{"targetGroupArn": "@lb.TargetGroup api arn"}}}},
			internet, "api", https, neither, "is not in the stack",
		},

		"an office":          {nil, "203.0.113.0/24", "bastion", traffic.SSH, reaches, ""},
		"is on the internet": {nil, internet, "bastion", traffic.SSH, neither, "such as 203.0.113.0"},
		"no public address":  {site{"ec2.Instance bastion": {"associatePublicIpAddress": false}}, internet, "bastion", all, cannot, ""},
		"an Elastic IP": {
			site{"ec2.Instance bastion": {"associatePublicIpAddress": false}, "ec2.Eip bastion": {"instance": "@ec2.Instance bastion"}},
			"203.0.113.9", "bastion", traffic.SSH, reaches, "",
		},
		"v7's primary interface": {
			site{
				"ec2.Instance bastion":     {"subnetId": nil, "vpcSecurityGroupIds": nil, "primaryNetworkInterface": props{"networkInterfaceId": "@ec2.NetworkInterface eth"}},
				"ec2.NetworkInterface eth": {"subnetId": "@ec2.Subnet app-a", "securityGroups": list{"@ec2.SecurityGroup api"}},
			}, "bastion", "orders", pg, reaches, "",
		},
		"a scaling group": {
			site{
				"ec2.LaunchTemplate web": {"networkInterfaces": list{props{"securityGroups": list{"@ec2.SecurityGroup edge"}, "associatePublicIpAddress": "true"}}},
				"autoscaling.Group web":  {"launchTemplate": props{"id": "@ec2.LaunchTemplate web"}, "vpcZoneIdentifiers": list{"@ec2.Subnet public"}},
			}, internet, "web", https, reaches, "",
		},
		"the default group": {
			site{"ec2.Instance a": {"subnetId": "@ec2.Subnet app-a"}, "ec2.Instance b": {"subnetId": "@ec2.Subnet app-b"}}, "a", "b", all, reaches, "the rule that AWS gives it",
		},
		"IPv6":             {dualStack, internet, "bastion", traffic.SSH, reaches, "over IPv6"},
		"IPv6, only out":   {dualStack.and(site{"ec2.Route six": {"gatewayId": nil, "egressOnlyGatewayId": "eigw-1"}}), internet, "bastion", traffic.SSH, cannot, "start inside"},
		"peering":          {peered, "api", "cache", traffic.Redis, reaches, `ec2.VpcPeeringConnection "link"`},
		"no route back":    {peered.and(site{"ec2.Route back": nil}), "api", "cache", traffic.Redis, cannot, "has no route for the answers"},
		"not accepted":     {peered.and(site{"ec2.VpcPeeringConnection link": {"autoAccept": false}}), "api", "cache", traffic.Redis, neither, "does not accept"},
		"foreign subnet":   {site{"rds.SubnetGroup data": {"subnetIds": list{"subnet-1"}}}, "api", "orders", pg, neither, "subnet-1 is not in the stack"},
		"but a group says": {site{"rds.SubnetGroup data": {"subnetIds": list{"subnet-1"}}}, "api", "orders", traffic.SSH, cannot, ""},
		"foreign group":    {site{"ec2.Instance bastion": {"vpcSecurityGroupIds": list{"sg-1"}}}, internet, "bastion", https, neither, "the rules of sg-1 are not in the stack"},
		"foreign list":     {site{"ec2.SecurityGroup bastion": {"ingress": list{tcp(22, props{"prefixListIds": list{"pl-1"}})}}}, internet, "bastion", traffic.SSH, neither, "pl-1"},
		"own list": {
			site{
				"ec2.ManagedPrefixList offices": {"entries": list{props{"cidr": "198.51.100.0/24"}}},
				"ec2.SecurityGroup bastion":     {"ingress": list{tcp(22, props{"prefixListIds": list{"@ec2.ManagedPrefixList offices"}})}},
			}, "198.51.100.1", "bastion", traffic.SSH, reaches, "",
		},
		"a type that is not described": {
			site{"fsx.LustreFileSystem files": {"subnetIds": "@ec2.Subnet public", "securityGroupIds": list{"@ec2.SecurityGroup edge"}}},
			internet, "files", https, neither, "does not know what interfaces",
		},

		"unknown name":     {nil, "api", "order", pg, neither, `nothing in the stack is named "order"; name a security group, a subnet, a CIDR block, stacktest.Internet, or one of these: "api", "bastion", "edge", "orders"`},
		"not a host":       {nil, "api", "https", pg, neither, "has no network interface"},
		"ambiguous name":   {site{"ec2.Instance api": {}}, "api", "orders", pg, neither, `"aws:ecs/service:Service::api"`},
		"name with a type": {site{"ec2.Instance api": {}}, "aws:ecs/service:Service::api", "orders", pg, reaches, ""},
		"a group":          {nil, "aws:ec2/securityGroup:SecurityGroup::api", "orders", pg, reaches, ""},
		"a subnet":         {nil, "data", internet, all, cannot, ""},
		"a block inside":   {nil, "10.0.1.0/24", "orders", pg, neither, "overlaps a VPC"},
		"bad ports":        {nil, "api", "orders", traffic.TCP(70000), neither, "port 70000 does not exist"},
	} {
		t.Run(name, func(t *testing.T) {
			got, said := ask(t, stacktest.Run(t, tiers.and(c.edit).run), c.from, c.to, c.ports)
			assert.Equal(t, c.want, got, said)
			assert.Contains(t, said, c.says)
		})
	}
}

func TestAFailureShowsThePathAndTheHopThatDecides(t *testing.T) {
	stack := stacktest.Run(t, tiers.and(site{"vpc.SecurityGroupIngressRule api-to-orders": nil}).run)
	assert.Equal(t, `stacktest: want "api" to reach "orders" on tcp/5432, but tcp/5432 is stopped:
    from ecs.Service "api" in subnet "app-a" to rds.Instance "orders" in subnet "data"
      ok    group "api" lets tcp/5432 out, by an inline rule
      ok    the VPC's default ACL lets tcp/5432 out, by rule 100
      ok    route table "app" keeps it in the VPC
      ok    the VPC's default ACL lets the answers in
      ok    ACL "data" lets tcp/5432 in, by rule 100
      STOP  no rule of group "orders" lets tcp/5432 in`,
		failure.Of(t, func(t testing.TB) { stack.AssertReaches(t, "api", "orders", traffic.PostgreSQL) }))
}

func TestAPreviewCannotBeJudged(t *testing.T) {
	stack := stacktest.Run(t, tiers.run, stacktest.Preview())
	got, said := ask(t, stack, internet, "orders", traffic.All)
	assert.Equal(t, neither, got)
	assert.Contains(t, said, "run without stacktest.Preview")
}

func TestASecretBlockIsNeverPrinted(t *testing.T) {
	stack := stacktest.Run(t, tiers.and(site{"ec2.SecurityGroup bastion": {"ingress": list{tcp(22, blocks(pulumi.ToSecret("203.0.113.0/24")))}}}).run)
	_, said := ask(t, stack, internet, "bastion", traffic.SSH)
	assert.NotContains(t, fmt.Sprint(said, stack.Connections()), "203.0.11")
	assert.Contains(t, lines(stack.Exposed()), `[secret] -> ec2.Instance "bastion" on tcp/22`)
}

func lines(connections []stacktest.Connection) (texts []string) {
	for _, c := range connections {
		texts = append(texts, c.String())
	}
	return texts
}

func TestAStackListsItsConnections(t *testing.T) {
	stack := stacktest.Run(t, tiers.run)
	exposed := []string{
		`203.0.113.0/24 -> ec2.Instance "bastion" on tcp/22`,
		`the internet -> ecs.Service "api" on tcp/443 through lb.LoadBalancer "edge"`,
		`the internet -> lb.LoadBalancer "edge" on tcp/443`,
	}
	assert.Equal(t, exposed, lines(stack.Exposed()))
	assert.Equal(t, traffic.SSH, stack.Exposed()[0].Ports)
	assert.ElementsMatch(t, append(exposed,
		`ecs.Service "api" -> the internet on all`,
		`lb.LoadBalancer "edge" -> ecs.Service "api" on tcp/8080`,
		`ecs.Service "api" -> rds.Instance "orders" on tcp/5432`,
	), lines(stack.Connections()))
}

func TestAPlanListsWhatItOpensAndCloses(t *testing.T) {
	ssh := func(cidr string) site {
		return site{"ec2.SecurityGroup bastion": {"ingress": list{tcp(22, blocks(cidr))}}}
	}
	const office = `203.0.113.0/24 -> ec2.Instance "bastion" on tcp/22`
	for name, c := range map[string]struct {
		edit          site
		opens, closes []string
	}{
		"nothing":  {nil, nil, nil},
		"renamed":  {site{"ec2.Instance bastion": nil, "ec2.Instance jump": with(tiers["ec2.Instance bastion"], props{"options": formerly("bastion")})}, nil, nil},
		"widened":  {ssh("0.0.0.0/0"), []string{`the internet -> ec2.Instance "bastion" on tcp/22`, `ecs.Service "api" -> ec2.Instance "bastion" on tcp/22`}, nil},
		"narrowed": {ssh("203.0.113.0/25"), nil, []string{office}},
		"a rule":   {site{"vpc.SecurityGroupIngressRule api-to-orders": nil}, nil, []string{`ecs.Service "api" -> rds.Instance "orders" on tcp/5432`}},
	} {
		plan := stacktest.Edit(t, tiers.run, tiers.and(c.edit).run)
		assert.Equal(t, c.opens, lines(plan.Opens()), name)
		assert.Equal(t, c.closes, lines(plan.Closes()), name)
	}
}

func TestWhatAdmitsAnyoneIsExposed(t *testing.T) {
	policy := func(statement string) props {
		return props{"policy": `{"Statement": [{"Effect": "Allow", ` + statement + `}]}`}
	}
	stack := stacktest.Run(t, site{
		"s3.BucketPolicy open":      policy(`"Principal": "*"`),
		"s3.BucketPolicy from-cdn":  policy(`"Principal": "*", "Condition": {"StringEquals": {"aws:SourceArn": "a"}}`),
		"s3.BucketAclV2 site":       {"acl": "public-read"},
		"sqs.QueuePolicy document":  {"policy": props{"Statement": props{"Effect": "Allow", "Principal": props{"AWS": list{"*"}}}}},
		"sqs.QueuePolicy account":   policy(`"Principal": {"AWS": "123456789012"}`),
		"ec2.VpcEndpoint s3":        policy(`"Principal": "*"`),
		"lambda.FunctionUrl hook":   {"authorizationType": "NONE"},
		"lambda.FunctionUrl signed": {"authorizationType": "AWS_IAM"},
	}.run)
	var names []string
	for _, c := range stack.Exposed() {
		names = append(names, c.To)
	}
	assert.ElementsMatch(t, []string{"open", "site", "document", "hook"}, names)
}
