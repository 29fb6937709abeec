package reach

import (
	"cmp"
	"slices"
	"strings"
)

// A kind says in which inputs a type has its interfaces. A path may be "" where the type has no such input.
type kind struct {
	// within is the block that holds the other inputs. A resource without it is not in a VPC.
	within          string
	subnets, groups string
	// subnetGroup holds the name of a SubnetGroup of the same package.
	subnetGroup string
	// public is a flag, and dualStack is a flag or a text that starts with "dual".
	public, dualStack string
	// subnetDecidesIPv6 marks a type whose interfaces get an IPv6 address if their subnet gives one.
	subnetDecidesIPv6 bool
	clientOnly        bool
	client            clientPorts
}

var (
	database = kind{subnetGroup: "dbSubnetGroupName", groups: "vpcSecurityGroupIds", public: "publiclyAccessible", dualStack: "networkType"}
	cache    = kind{subnetGroup: "subnetGroupName", groups: "securityGroupIds", dualStack: "networkType"}
	proxy    = kind{subnets: "vpcSubnetIds", groups: "vpcSecurityGroupIds", dualStack: "endpointNetworkType"}
	listed   = kind{subnets: "subnetIds", groups: "securityGroupIds"}
	search   = kind{within: "vpcOptions", subnets: "subnetIds", groups: "securityGroupIds"}
)

func tasks(within string) kind {
	return kind{within: within, subnets: "subnets", groups: "securityGroups", public: "assignPublicIp", subnetDecidesIPv6: true, client: linuxClient}
}

// kinds holds the types that need no code of their own, by short type.
var kinds = map[string]kind{
	"ecs.Service":                  tasks("networkConfiguration"),
	"ecs.TaskSet":                  tasks("networkConfiguration"),
	"scheduler.Schedule":           tasks("target.ecsParameters.networkConfiguration"),
	"cloudwatch.EventTarget":       tasks("ecsTarget.networkConfiguration"),
	"rds.Instance":                 database,
	"rds.Cluster":                  database,
	"docdb.Cluster":                database,
	"rds.Proxy":                    proxy,
	"rds.ProxyEndpoint":            proxy,
	"neptune.Cluster":              {subnetGroup: "neptuneSubnetGroupName", groups: "vpcSecurityGroupIds"},
	"redshift.Cluster":             {subnetGroup: "clusterSubnetGroupName", groups: "vpcSecurityGroupIds", public: "publiclyAccessible"},
	"elasticache.Cluster":          cache,
	"elasticache.ReplicationGroup": cache,
	"elasticache.ServerlessCache":  listed,
	"memorydb.Cluster":             cache,
	"opensearch.Domain":            search,
	"elasticsearch.Domain":         search,
	"efs.MountTarget":              {subnets: "subnetId", groups: "securityGroups"},
	"mq.Broker":                    {subnets: "subnetIds", groups: "securityGroups", public: "publiclyAccessible"},
	"lambda.Function":              {within: "vpcConfig", subnets: "subnetIds", groups: "securityGroupIds", dualStack: "ipv6AllowedForDualStack", clientOnly: true},
	"codebuild.Project":            {within: "vpcConfig", subnets: "subnets", groups: "securityGroupIds", clientOnly: true},
	"apprunner.VpcConnector":       {subnets: "subnets", groups: "securityGroups", clientOnly: true},
	"apigatewayv2.VpcLink":         {subnets: "subnetIds", groups: "securityGroupIds", clientOnly: true},
}

// notHosts holds the types that name security groups and have no interfaces of their own.
var notHosts = []string{
	"ec2.SecurityGroup", "ec2.DefaultSecurityGroup", "ec2.SecurityGroupRule", "vpc.SecurityGroupIngressRule", "vpc.SecurityGroupEgressRule",
	"ec2.LaunchTemplate", "ec2.LaunchConfiguration", "ec2.NetworkInterfaceSecurityGroupAttachment", "ec2.SecurityGroupAssociation",
	"vpc.SecurityGroupVpcAssociation", "vpc.SecurityGroupRulesExclusive",
}

// placements says where a resource has interfaces, and sets what else h needs. It returns nil if it is no host.
func (r hostReader) placements(shortType string, h *host) []placement {
	switch in := inputs(h.resource); shortType {
	case "ec2.Instance", "ec2.SpotInstanceRequest":
		return r.instance(h)
	case "ec2.NetworkInterface":
		return []placement{r.networkInterface(h.resource.ID)}
	case "autoscaling.Group":
		p := r.launched(h, in, "launchTemplate.id", "launchTemplate.name", "mixedInstancesPolicy.launchTemplate.launchTemplateSpecification.launchTemplateId")
		p.subnets = append(in.texts("vpcZoneIdentifiers"), p.subnets...)
		return []placement{p}
	case "lb.LoadBalancer", "elb.LoadBalancer":
		h.balancer = &balancer{network: in.text("loadBalancerType") == "network"}
		internal, addresses := in.flag("internal", false), in.text("ipAddressType")
		return []placement{{
			subnets: in.texts("subnets", "subnetMappings.subnetId"), groups: in.texts("securityGroups"), unfiltered: h.balancer.network,
			public: new(!internal && addresses != "dualstack-without-public-ipv4"), ipv6: new(strings.HasPrefix(addresses, "dual")), closedIPv6: internal,
		}}
	case "ec2.VpcEndpoint":
		return r.endpoint(h)
	}
	if k, ok := kinds[shortType]; ok {
		return r.described(shortType, k, h, inputs(h.resource))
	} else if slices.Contains(notHosts, shortType) {
		return nil
	}
	return r.undescribed(h)
}

func (r hostReader) described(shortType string, k kind, h *host, in fields) []placement {
	h.clientOnly, h.invoked = k.clientOnly, shortType == "lambda.Function"
	if blocks := in.blocks(k.within); blocks != nil {
		in = blocks[0]
	} else if shortType == "ecs.Service" {
		h.doubt = "its tasks share the network of their instances"
		return []placement{{}}
	} else if k.within != "" {
		return nil
	}
	p := placement{subnets: in.texts(k.subnets), groups: in.texts(k.groups), public: new(in.flag(k.public, false)), client: k.client}
	if !k.subnetDecidesIPv6 {
		p.ipv6, p.closedIPv6 = new(in.flag(k.dualStack, false) || strings.HasPrefix(strings.ToLower(in.text(k.dualStack)), "dual")), !k.clientOnly
	}
	if module, _, _ := strings.Cut(shortType, "."); k.subnetGroup != "" {
		name := cmp.Or(in.text(k.subnetGroup), r.called(shortType, in.text("replicateSourceDb")).text(k.subnetGroup))
		p.subnets = r.called(module+".SubnetGroup", name).texts("subnetIds")
	}
	switch shortType {
	case "rds.Cluster": // Its members say whether it is public.
		for _, member := range r.referringTo("rds.ClusterInstance", "clusterIdentifier", h.resource.ID) {
			*p.public = *p.public || member.flag(k.public, false)
		}
	case "redshift.Cluster":
		if *p.public = in.flag(k.public, true); in.all(k.public) == nil {
			h.doubt = "whether it is public by default depends on the provider's version; set PubliclyAccessible"
		}
	}
	return []placement{p}
}

func (r hostReader) endpoint(h *host) []placement {
	in := inputs(h.resource)
	if in.text("vpcEndpointType") != "Interface" {
		return nil
	}
	p := placement{subnets: in.texts("subnetIds"), groups: in.texts("securityGroupIds"), public: new(false), ipv6: new(in.text("ipAddressType") == "dualstack"), closedIPv6: true}
	for _, more := range r.referringTo("ec2.VpcEndpointSubnetAssociation", "vpcEndpointId", h.resource.ID) {
		p.subnets = append(p.subnets, more.text("subnetId"))
	}
	for _, more := range r.referringTo("ec2.SecurityGroupAssociation", "vpcEndpointId", h.resource.ID) {
		p.groups = append(p.groups, more.text("securityGroupId"))
	}
	return []placement{p}
}

func (r hostReader) instance(h *host) (all []placement) {
	in, id := inputs(h.resource), h.resource.ID
	interfaces := in.texts("primaryNetworkInterface.networkInterfaceId", "networkInterfaces.networkInterfaceId")
	if interfaces == nil {
		p := r.launched(h, in, "launchTemplate.id", "launchTemplate.name")
		p.subnets, p.address = []string{cmp.Or(in.text("subnetId"), append(p.subnets, "")[0])}, in.text("privateIp")
		if groups := r.groupIDs(in.texts("vpcSecurityGroupIds", "securityGroups")); groups != nil {
			p.groups = groups
		}
		p.readAddresses(in)
		r.addAttachments(&p, outputs(h.resource).text("primaryNetworkInterfaceId"))
		all = append(all, p)
	}
	for _, attachment := range r.referringTo("ec2.NetworkInterfaceAttachment", "instanceId", id) {
		interfaces = append(interfaces, attachment.text("networkInterfaceId"))
	}
	for _, interfaceID := range interfaces {
		all = append(all, r.networkInterface(interfaceID))
	}
	if address, has := r.publicIPs[id]; has {
		all[0].public, all[0].publicIP = new(true), address
	}
	return all
}

// readAddresses reads what an instance, an interface or a template's interface says of its addresses.
func (p *placement) readAddresses(in fields) {
	if in.all("associatePublicIpAddress") != nil {
		p.public = new(in.flag("associatePublicIpAddress", false))
	}
	if in.number(0, "ipv6AddressCount") > 0 || in.text("ipv6Addresses") != "" {
		p.ipv6 = new(true)
	}
}

// templateGroups says where a launch template or configuration names security groups.
var templateGroups = []string{"vpcSecurityGroupIds", "securityGroupNames", "securityGroups", "networkInterfaces.securityGroups"}

// launched reads the launch template or configuration that an instance or a scaling group names, if any.
func (r hostReader) launched(h *host, in fields, templatePaths ...string) placement {
	p := placement{client: instanceClient}
	name := in.text(append(templatePaths, "launchConfiguration")...)
	template := r.called("ec2.LaunchTemplate", name)
	if template == nil {
		template = r.called("ec2.LaunchConfiguration", name)
	}
	if template == nil && name != "" {
		h.doubt = "its launch template is not in the stack"
		return placement{groups: []string{anyGroup}, public: new(true)}
	}
	r.launching[cmp.Or(r.keyed["ec2.LaunchTemplate"][name], r.keyed["ec2.LaunchConfiguration"][name])] = true
	p.groups = r.groupIDs(template.texts(templateGroups...))
	p.subnets = template.texts("networkInterfaces.subnetId")
	p.readAddresses(append(template.blocks("networkInterfaces"), template)[0])
	return p
}

// groupIDs turns the names among the groups into IDs.
func (r hostReader) groupIDs(groups []string) []string {
	if r.keyed["ec2.SecurityGroup"] == nil {
		r.keyed["ec2.SecurityGroup"] = r.byKey("ec2.SecurityGroup", "name")
	}
	for i, name := range groups {
		if g := r.keyed["ec2.SecurityGroup"][name]; g != nil {
			groups[i] = g.ID
		}
	}
	return groups
}

func (r hostReader) networkInterface(id string) placement {
	in := r.called("ec2.NetworkInterface", id)
	p := placement{subnets: in.texts("subnetId"), groups: in.texts("securityGroups"), public: new(in == nil), client: instanceClient}
	if addresses := in.texts("privateIp", "privateIps"); len(addresses) == 1 {
		p.address = addresses[0]
	}
	p.readAddresses(in)
	r.addAttachments(&p, id)
	return p
}

// addAttachments adds the groups and the address that other resources give an interface.
func (r hostReader) addAttachments(p *placement, interfaceID string) {
	for _, attachment := range r.referringTo("ec2.NetworkInterfaceSecurityGroupAttachment", "networkInterfaceId", interfaceID) {
		if len(p.groups) == 0 {
			p.groups = []string{cmp.Or(cmp.Or(r.vpcs[r.subnet(append(p.subnets, "")[0]).vpc], &vpc{}).ownGroup, anyGroup)}
		}
		p.groups = append(p.groups, attachment.text("securityGroupId"))
	}
	if address, has := r.publicIPs[interfaceID]; has {
		p.public, p.publicIP = new(true), address
	}
}
