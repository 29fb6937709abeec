package vpc

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
)

// config is the arguments in canonical form. Every zone in it is a letter.
type config struct {
	region region
	block  netip.Prefix
	zones  []string
	ipv6   bool
	// tiers starts with the public tier, whose tables the NAT gateways need.
	tiers []*tierConfig

	nat NAT
	// natZones holds the zones that have a gateway, and addresses the user's own for them.
	natZones  []string
	addresses pulumi.StringMap

	// These two hold full service names, by the short ones.
	gatewayEndpoints, interfaceEndpoints map[string]string
	endpointTier                         string
	closedEndpoints                      bool

	flowLogs         *FlowLogs
	keepDefaultGroup bool
	// tags has no Name, which vpcName holds if it is given.
	tags     pulumi.StringMap
	vpcName  pulumi.StringInput
	takeOver string
}

func newConfig(p *check.Problems, args *Args, r region) *config {
	c := &config{
		region: r, ipv6: args.IPv6, keepDefaultGroup: args.KeepDefaultGroup, closedEndpoints: args.ClosedEndpoints,
		tags: maps.Clone(args.Tags), vpcName: args.Tags["Name"], takeOver: p.Optional("TakeOver", args.TakeOver, check.VpcID),
	}
	delete(c.tags, "Name")
	c.checkBlock(p, args.CIDR)
	c.checkZones(p, args.Zones)
	c.checkTiers(p, args)
	c.checkNAT(p, args)
	c.checkEndpoints(p, args)
	c.checkFlowLogs(p, args.FlowLogs)
	if c.flowLogs != nil && c.flowLogs.BucketARN == nil {
		p.GroupedTags("IAM", args.Tags)
	} else {
		p.Tags(args.Tags, map[string]string{"Name": "each resource's"})
	}
	return c
}

// reserved holds the ranges in which AWS makes no VPC.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("169.254.0.0/16"), netip.MustParsePrefix("224.0.0.0/4"),
}

// parseBlock reads the IPv4 block of a VPC or a subnet. With an error it returns the zero block.
func parseBlock(text string) (none netip.Prefix, _ error) {
	block, err := netip.ParsePrefix(strings.TrimSpace(text))
	switch {
	case err != nil || !block.Addr().Is4():
		return none, fmt.Errorf(`%s is not an IPv4 block; give one such as "10.0.0.0/16"`, check.Quote(text))
	case block.Bits() < largestBlock || block.Bits() > smallestBlock:
		return none, fmt.Errorf("AWS takes blocks from /%d to /%d, and not %s; the layout fits a /%[1]d to a /%[4]d", largestBlock, smallestBlock, block, smallestLayout)
	case block != block.Masked():
		return none, fmt.Errorf("%s has host bits; write %s", block, block.Masked())
	case slices.ContainsFunc(reserved, block.Overlaps):
		return none, fmt.Errorf("%s is in a range that AWS refuses; give a private block, such as one in 10.0.0.0/8", block)
	}
	return block, nil
}

func (c *config) checkBlock(p *check.Problems, given string) {
	var err error
	c.block, err = parseBlock(given)
	p.Add("CIDR", err)
}

func (c *config) checkZones(p *check.Problems, given []string) {
	if len(given) == 0 {
		p.Addf("Zones", `is not set; list the zones, such as []string{"a", "b", "c"}`)
	}
	for i, zone := range given {
		letter, err := c.region.letter(zone)
		if p.Add(check.Index("Zones", i), err); err == nil {
			c.zones = append(c.zones, letter)
		}
	}
	slices.Sort(c.zones)
	c.zones = slices.Compact(c.zones)
}

func (c *config) tier(name string) *tierConfig {
	if i := slices.IndexFunc(c.tiers, func(t *tierConfig) bool { return t.name == name }); i >= 0 {
		return c.tiers[i]
	}
	return nil
}

func (c *config) has(kind Kind) bool {
	return slices.ContainsFunc(c.tiers, func(t *tierConfig) bool { return t.kind == kind })
}

var allocationID = check.ID("the allocation ID of an Elastic IP address", "eipalloc")

func (c *config) checkNAT(p *check.Problems, args *Args) {
	c.nat, c.natZones = args.NAT, c.zones
	if c.nat.single {
		zone, err := c.region.letter(c.nat.zone)
		if err == nil && !slices.Contains(c.zones, zone) {
			err = fmt.Errorf("%s is not in Zones; give one of %v", check.Quote(c.nat.zone), c.zones)
		}
		p.Add("NAT", err)
		c.nat.zone, c.natZones = zone, []string{zone}
	}
	if c.nat.none || !c.has(Private) {
		c.natZones = nil
	}
	if len(c.natZones) > 0 && c.tier(publicTier) == nil {
		p.Addf("NAT", "the gateways belong in the public tier, which is left out; keep it, or give vpc.NoNAT")
	}
	for _, t := range c.tiers {
		if t.kind == Private && t.sharedTable && c.nat == NATPerZone {
			p.Addf(t.field+".SharedTable", "one table cannot lead to a gateway in each zone; leave it out, or give vpc.NATIn or vpc.NoNAT")
		}
	}
	c.addresses = pulumi.StringMap{}
	for _, address := range p.Map("NATAddresses", byLetter(p, "NATAddresses", c.region, args.NATAddresses), nil, allocationID) {
		if c.addresses[address.Key] = address.Value; !slices.Contains(c.natZones, address.Key) {
			p.Addf(check.Key("NATAddresses", address.Key), "the zone has no NAT gateway; remove the entry")
		}
	}
}

// natZone returns the zone of the gateway that a zone's private subnets use, or "".
func (c *config) natZone(zone string) string {
	if len(c.natZones) == 0 {
		return ""
	}
	return cmp.Or(c.nat.zone, zone)
}

var (
	serviceName     = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)*$`)
	fullServiceName = regexp.MustCompile(`^(com|cn|aws)\.`)
	regionalName    = regexp.MustCompile(`^(cn\.)?com\.amazonaws\.([a-z]+(-[a-z]+)+-\d+)\.`)
	serviceHost     = regexp.MustCompile(`\.(amazonaws\.com(\.cn)?|api\.aws)$`)
	// otherNames holds what to give for the common services whose endpoints do not have their short names.
	otherNames = map[string]string{"ecr": `"ecr.api" and "ecr.dkr"`, "iam": `"com.amazonaws.iam"`, "route53": `"com.amazonaws.route53"`}
)

func (c *config) checkEndpoints(p *check.Problems, args *Args) {
	prefix := "com.amazonaws." + c.region.name + "."
	c.gatewayEndpoints, c.interfaceEndpoints = map[string]string{}, map[string]string{}
	if !args.NoS3Endpoint {
		c.gatewayEndpoints["s3"] = prefix + "s3"
	}
	for i, given := range args.Endpoints {
		field, name := check.Index("Endpoints", i), strings.TrimPrefix(canonical(given), prefix)
		switch regional := regionalName.FindStringSubmatch(name); {
		case otherNames[name] != "":
			p.Addf(field, "AWS has no endpoint called %s; give %s", check.Quote(given), otherNames[name])
		case regional != nil && regional[2] != c.region.name && len(c.region.ids) > 0:
			p.Addf(field, "%s is a service of %s, and the VPC is in %s; give its name there", check.Quote(given), regional[2], c.region.name)
		case !serviceName.MatchString(name) || serviceHost.MatchString(name):
			p.Addf(field, `%s is not the name of a service; give one such as "ecr.api" or "logs"`, check.Quote(given))
		case name == "s3" && args.NoS3Endpoint:
			p.Addf(field, "NoS3Endpoint leaves S3 out; remove one of the two")
		case name == "s3" || name == "dynamodb":
			c.gatewayEndpoints[name] = prefix + name
		case fullServiceName.MatchString(name):
			c.interfaceEndpoints[name] = name
		default:
			c.interfaceEndpoints[name] = prefix + name
		}
	}
	c.endpointTier = cmp.Or(args.EndpointTier, privateTier)
	if (len(c.interfaceEndpoints) > 0 || args.EndpointTier != "") && c.tier(c.endpointTier) == nil {
		p.Addf("EndpointTier", "there is no tier %s for the interface endpoints; name one that the VPC has", check.Quote(c.endpointTier))
	}
}

var (
	bucketShape = regexp.MustCompile(`^arn:[a-z-]+:s3:::[^/\s]+(/.*)?$`)
	bucketARN   = check.Format{
		Want: "the ARN of an S3 bucket",
		Canonical: func(text string) (string, error) {
			if arn := strings.TrimSpace(text); bucketShape.MatchString(arn) {
				return arn, nil
			}
			return "", fmt.Errorf("%s is not the ARN of an S3 bucket; give one such as arn:aws:s3:::logs", check.Quote(text))
		},
		// Hand-written mocks give ARNs of any shape, and the provider checks a real one.
		Resolved: func(text string) (string, error) { return strings.TrimSpace(text), nil },
	}
)

func (c *config) checkFlowLogs(p *check.Problems, given *FlowLogs) {
	if given == nil {
		return
	}
	p.LogRetention("vpc", given.LogRetentionDays)
	c.flowLogs = &FlowLogs{RejectedOnly: given.RejectedOnly, LogRetentionDays: given.LogRetentionDays}
	if given.BucketARN == nil {
		return
	}
	c.flowLogs.BucketARN = p.String("FlowLogs.BucketARN", given.BucketARN, bucketARN)
	if given.LogRetentionDays != 0 {
		p.Addf("FlowLogs.LogRetentionDays", "does nothing for a bucket; remove it, and give the bucket a lifecycle rule")
	}
}
