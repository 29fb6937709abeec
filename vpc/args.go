package vpc

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
)

// Args describes a VPC. Wherever it names a zone, it takes a letter, a full name or a zone ID, in
// any letter case: "a", "us-east-1a" or "use1-az6". An ID stands for the letter that it has in your
// account, and so does not work under hand-written mocks that list no zones.
type Args struct {
	// CIDR is the VPC's IPv4 block, from a /16 to a /20. It may be as small as a /28 if every tier
	// has Blocks. Required. It cannot be changed.
	CIDR string
	// Zones lists the availability zones, in any order. Each tier has a subnet in each. Required.
	Zones []string

	// Public, Private and Isolated adjust or leave out the three standard tiers. Default: all three.
	Public, Private, Isolated TierArgs
	// Tiers adds tiers, by a name of lower-case letters, digits, hyphens and underscores. Default: none.
	Tiers map[string]TierArgs

	// NAT says where the NAT gateways of the private tiers are. Default: NATPerZone.
	NAT NAT
	// NATAddresses holds the allocation IDs of your own Elastic IP addresses, by the zone of their
	// gateway. Default: the component allocates one for each gateway, and releases it with that.
	NATAddresses pulumi.StringMap
	// IPv6 gives the VPC a /56 from Amazon and each subnet a /64. It can be turned on later, and not
	// off again. Default: IPv4 only.
	IPv6 bool

	// Endpoints lists AWS services to reach without the internet, by a short name such as "ecr.api".
	// Give the full name of one that does not start with com.amazonaws.<region>, such as com.amazonaws.iam.
	// "dynamodb" and "s3" are gateway endpoints, and all others interface endpoints. Default: only S3.
	Endpoints []string
	// NoS3Endpoint leaves out the S3 gateway endpoint. Default: every table routes to it.
	NoS3Endpoint bool
	// EndpointTier names the tier that holds the interface endpoints. Default: "private".
	EndpointTier string
	// ClosedEndpoints admits only the peers given to AllowFrom of [VPC.Endpoints]. Default: the
	// whole VPC may use HTTPS, as a new endpoint takes over the service's DNS name for all of it.
	ClosedEndpoints bool

	// FlowLogs records the VPC's traffic. Default: no flow logs.
	FlowLogs *FlowLogs
	// KeepDefaultGroup leaves the VPC's default security group as it is. Default: it has no rules.
	KeepDefaultGroup bool
	// Tags go on every resource. Each also gets a Name tag; a Name given here is the VPC's alone.
	// Default: none.
	Tags pulumi.StringMap
	// TakeOver is the ID of a live VPC to bring under this component with its subnets, gateways and
	// tables, whether resources of this stack or a person made them. Remove it once deployed.
	// Default: make a new VPC.
	//
	// Elastic IP addresses come too, unless they are in NATAddresses. A VPC with dedicated tenancy cannot
	// be taken over, nor can a subnet that has DNS64, that shares a table with another tier, or that the
	// main table routes out of the VPC.
	TakeOver string
}

// TierArgs describes a tier: one subnet in each zone, all routed alike.
type TierArgs struct {
	// Omit leaves the tier out. No other tier moves. Default: the tier exists.
	Omit bool
	// Kind says how a tier of Args.Tiers reaches the internet. Default: Isolated.
	Kind Kind
	// Slot is the place of a tier of Args.Tiers in the layout, from 1 to 8. It is required unless
	// every block is given, and cannot be changed.
	Slot int
	// Blocks holds the IPv4 blocks of the tier's subnets, by zone. Default: those of the layout.
	Blocks map[string]string
	// IPv6Blocks holds their /64 blocks, by zone, for subnets that are taken over with them.
	// They must be inside the VPC's /56. Default: those of the layout.
	IPv6Blocks map[string]string
	// SharedTable gives the tier one route table. A private tier then needs NATIn or NoNAT. Default:
	// a table for each subnet.
	SharedTable bool
	// PublicIP makes the subnets of a public tier give each new instance a public IPv4
	// address. Default: only what asks for one gets one.
	PublicIP bool
	// Tags go on the tier's subnets and tables, over Args.Tags. Default: none.
	Tags pulumi.StringMap
}

// Kind is how a tier reaches the internet.
type Kind int

// The kinds of tier.
const (
	// Isolated subnets have no route to the internet.
	Isolated Kind = iota + 1
	// Private subnets can connect out, through NAT and for IPv6 an egress-only gateway.
	Private
	// Public subnets are routed to the internet gateway.
	Public
)

// NAT says in which zones there is a NAT gateway. The zero value is [NATPerZone].
type NAT struct {
	none, single bool
	zone         string
}

var (
	// NATPerZone gives each zone a gateway of its own, so that no zone depends on another.
	NATPerZone = NAT{}
	// NoNAT makes no gateway. Private subnets then have no IPv4 route to the internet.
	NoNAT = NAT{none: true}
)

// NATIn makes one gateway, in one of the VPC's zones, for the private subnets of all of them.
func NATIn(zone string) NAT { return NAT{single: true, zone: zone} }

// KeepLogsForever is the value of LogRetentionDays under which flow logs never expire.
const KeepLogsForever = check.KeepLogsForever

// FlowLogs describes the VPC's flow logs.
type FlowLogs struct {
	// BucketARN is an S3 bucket to deliver them to, with a folder if you like. Default: a CloudWatch
	// log group, which stays in AWS when it is no longer used.
	BucketARN pulumi.StringInput
	// LogRetentionDays is how long the log group keeps them.
	// Default: 30, or what a deployed log group has if that is longer.
	LogRetentionDays int
	// RejectedOnly leaves out the traffic that was accepted. Default: all traffic.
	RejectedOnly bool
}
