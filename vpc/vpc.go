// Package vpc makes a VPC that grows without replacing anything.
//
// A subnet's block follows from the VPC's block, its tier and its zone's letter alone, and every
// tier keeps room for eight zones. So adding or removing a zone or a tier touches no other subnet.
package vpc

import (
	"maps"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/internal/unsent"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

const vpcToken = "driftless:vpc:VPC"

// VPC is a VPC with its subnets, gateways, route tables and endpoints. Its maps by zone have the
// zones' letters for keys.
//
// DependsOn the VPC does not wait until the subnets use their routes. Pass a tier's SubnetIDs for that.
type VPC struct {
	pulumi.ResourceState

	// ID is the VPC's ID.
	ID pulumi.StringOutput
	// Addresses is the VPC's IPv4 block, as a peer or a destination.
	Addresses traffic.Addresses
	// Public, Private and Isolated are the standard tiers. One that is left out has no subnets.
	Public, Private, Isolated *Tier
	// Tiers holds every tier that is not left out, by name.
	Tiers map[string]*Tier
	// Endpoints is the security group of the interface endpoints, as a peer whose port is HTTPS. It
	// is empty if there are none.
	Endpoints securitygroup.Access

	// Vpc is the raw VPC.
	Vpc *ec2.Vpc
	// InternetGateway is nil without a public tier, and EgressOnlyGateway without IPv6 and a private one.
	InternetGateway   *ec2.InternetGateway
	EgressOnlyGateway *ec2.EgressOnlyInternetGateway
	// NATGateways holds the raw gateways by zone. The PublicIp of each is where its traffic comes from.
	NATGateways map[string]*ec2.NatGateway
	// VpcEndpoints holds the raw endpoints by the short names of their services.
	VpcEndpoints map[string]*ec2.VpcEndpoint

	*config
	base     *component.Base
	deployed *deployed
	// taken is empty unless TakeOver is set.
	taken *takeOver
	// edit has passed once nothing in the update is refused. ID waits for it.
	edit late.Value[edit]
	// working holds the results of workingGateway, by zone.
	working pulumi.StringMap
}

// New makes a VPC. It waits for a look-up of the region's zones, and with TakeOver for those of the live VPC.
func New(ctx *pulumi.Context, name string, args *Args, opts ...pulumi.ResourceOption) (*VPC, error) {
	if args == nil {
		args = &Args{}
	}
	p := check.New("VPC", name)
	b, err := component.New(ctx, p, vpcToken, name, opts)
	if err != nil {
		return nil, err
	}
	v := &VPC{
		Tiers: map[string]*Tier{}, NATGateways: map[string]*ec2.NatGateway{}, VpcEndpoints: map[string]*ec2.VpcEndpoint{},
		base: b, config: newConfig(p, args, lookUpRegion(b, p, args.Zones)), taken: &takeOver{}, working: pulumi.StringMap{},
	}
	if v.deployed, err = state.Load(b.Run, loadDeployed); err != nil {
		return nil, err
	}
	if err := v.prepareTakeOver(p); err != nil {
		return nil, err
	}
	if err := b.Register(v, &v.ResourceState); err != nil {
		return nil, err
	}
	for _, add := range []func() error{v.addVPC, v.emptyDefaultGroup, v.addFlowLogs, v.addSubnets, v.addInternetGateways, v.addNAT, v.addEndpoints, v.addTables} {
		if err := add(); err != nil {
			return nil, err
		}
	}
	b.Finish(pulumi.Map{"id": v.ID})
	return v, b.LockIfProtected()
}

func (v *VPC) addVPC() error {
	own := pulumi.StringMap{}
	maps.Copy(own, v.tags)
	if v.vpcName != nil {
		own["Name"] = v.vpcName
	}
	tags := v.named(v.base.Name, own)
	args := &ec2.VpcArgs{
		CidrBlock: component.Ptr(v.checkSubnetsFit().Guard(pulumi.String(v.block.String()))),
		// The private DNS names of endpoints, and EFS, need both.
		EnableDnsSupport: pulumi.Bool(true), EnableDnsHostnames: pulumi.Bool(true), Tags: tags,
	}
	if v.ipv6 {
		args.AssignGeneratedIpv6CidrBlock = pulumi.Bool(true)
	}
	holders := make([]state.Resource, len(v.deployed.vpcs))
	for i, r := range v.deployed.vpcs {
		holders[i] = r.Resource
	}
	adopted, err := adopt.Object[*takeOver]{
		Base: v.base, Deployed: holders, TakeOver: v.takeOver, Tags: tags,
		Read:    func(string) (*takeOver, map[string]string, error) { return v.taken, nil, nil },
		Compare: func(_ string, t *takeOver, report *adopt.Report) error { t.report(report); return nil },
	}.Register(func(c component.Child) (_ pulumi.CustomResource, err error) {
		// The engine is never asked to replace the VPC. checkEdit refuses a block that it has ignored.
		v.Vpc, err = component.Make(c, ec2.NewVpc, args, pulumi.IgnoreChanges([]string{"cidrBlock"}), unsent.Refuse(v.base))
		return v.Vpc, err
	})
	if err != nil {
		return err
	}
	v.base.RetainWith(v.Vpc)
	v.edit = late.Go(v.base.Ctx, v.checkEdit)
	v.ID, v.Addresses = v.edit.Guard(adopted.ID).ToStringOutput(), traffic.CIDR(v.block.String())
	return nil
}

// emptyDefaultGroup closes the group that AWS gives to whatever names no other. Removing the
// resource changes nothing in AWS.
func (v *VPC) emptyDefaultGroup() error {
	if v.keepDefaultGroup {
		return nil
	}
	c := v.part("default")
	_, err := component.Make(c, ec2.NewDefaultSecurityGroup, &ec2.DefaultSecurityGroupArgs{
		// Empty lists, unlike nil, also remove a rule that a refresh finds.
		VpcId: v.ID, Ingress: ec2.DefaultSecurityGroupIngressArray{}, Egress: ec2.DefaultSecurityGroupEgressArray{}, Tags: v.named(c.Name, v.tags),
	}, adopt.Alias(v.taken.defaultGroup))
	return err
}

// part returns a child that ordinary edits add and remove.
func (v *VPC) part(parts ...string) component.Child { return v.base.Part(v.Vpc, parts...) }

// named returns tags that have been checked, with a Name unless they have one.
func (v *VPC) named(name string, tags pulumi.StringMap) pulumi.StringMap {
	return v.base.Problems().Tags(tags, map[string]string{"Name": name}).(pulumi.StringMap)
}
