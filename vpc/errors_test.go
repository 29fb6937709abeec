package vpc_test

import (
	"errors"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/vpc"
)

// refusal returns the constructor's error, which must come before anything is registered.
func refusal(t *testing.T, args *vpc.Args, opts ...stacktest.Option) (err error) {
	t.Helper()
	stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
		_, err = vpc.New(ctx, "main", args)
		return nil
	}, opts...)
	assert.Empty(t, stack.Resources)
	return err
}

func TestBadArguments(t *testing.T) {
	address := pulumi.String("eipalloc-1")
	for want, args := range map[string]vpc.Args{
		`CIDR: "fd00::/56" is not an IPv4 block`:                                   {CIDR: "fd00::/56"},
		`CIDR: AWS takes blocks from /16 to /28, and not 10.0.0.0/8`:               {CIDR: "10.0.0.0/8"},
		`CIDR: 10.0.1.0/16 has host bits; write 10.0.0.0/16`:                       {CIDR: "10.0.1.0/16"},
		`CIDR: 127.0.0.0/16 is in a range that AWS refuses`:                        {CIDR: "127.0.0.0/16"},
		`CIDR: 10.0.0.0/21 is too small for the layout, which fits a /16 to a /20`: {CIDR: "10.0.0.0/21"},
		`Zones: is not set`: {Zones: []string{}},
		`Zones[1]: "g" is not a zone of us-east-1, which has us-east-1a (use1-az1), `: {Zones: []string{"a", "g"}},
		`Zones[0]: "us-west-2a" is not a zone of us-east-1`:                           {Zones: []string{"us-west-2a"}},
		`Zones[0]: "" is not a zone`:                                                  {Zones: []string{""}},
		`Zones[0]: "us-east-1-bos-1a" is a Local Zone`:                                {Zones: []string{"us-east-1-bos-1a"}},
		`Zones[0]: "use1-bos1-az1" is a Local Zone`:                                   {Zones: []string{"use1-bos1-az1"}},
		`NAT: "c" is not in Zones`:                                                    {NAT: vpc.NATIn("c")},
		`NAT: "" is not a zone`:                                                       {NAT: vpc.NATIn("")},
		`NAT: the gateways belong in the public tier`:                                 {Public: omitted},
		`NATAddresses["b"]: the zone has no NAT gateway`:                              {NAT: vpc.NATIn("a"), NATAddresses: pulumi.StringMap{"b": address}},
		`NATAddresses["b"]: "eipalloc-1" is also under the key "a"`:                   {NATAddresses: pulumi.StringMap{"a": address, "b": address}},
		`NATAddresses["a"]: is not set`:                                               {NATAddresses: pulumi.StringMap{"a": nil}},
		`Private.SharedTable: one table cannot lead to a gateway in each zone`:        {Private: vpc.TierArgs{SharedTable: true}},
		`Private.PublicIP: only a public tier`:                                        {Private: vpc.TierArgs{PublicIP: true}},
		`Public: a standard tier has its own Kind and Slot`:                           {Public: vpc.TierArgs{Slot: 1}},
		`Public.Blocks["a"]: 10.1.0.0/24 is not inside`:                               {Public: vpc.TierArgs{Blocks: blocks{"a": "10.1.0.0/24"}}},
		`Public.Blocks["use1-az1"]: zone a has another entry`:                         {Public: vpc.TierArgs{Blocks: blocks{"a": "10.0.200.0/24", "use1-az1": "10.0.201.0/24"}}},
		`Public.IPv6Blocks["a"]: "2001:db8::/64" cannot be used; set IPv6`:            {Public: vpc.TierArgs{IPv6Blocks: blocks{"a": "2001:db8::/64"}}},
		`Isolated.Blocks["a"]: 10.0.1.0/24 overlaps 10.0.0.0/20`:                      {Isolated: vpc.TierArgs{Blocks: blocks{"a": "10.0.1.0/24"}}},
		`Tags["aws:x"]`:                                         {Isolated: vpc.TierArgs{Tags: pulumi.StringMap{"aws:x": address}}},
		`Tiers["public"]: is a standard tier`:                   {Tiers: tiers{"public": {Slot: 1}}},
		`Tiers["A b"]: a name has lower-case letters`:           {Tiers: tiers{"A b": {Slot: 1}}},
		`Tiers["x"].Kind: 9 is no kind`:                         {Tiers: tiers{"x": {Slot: 1, Kind: 9}}},
		`Tiers["x"].Slot: 9 is out of range`:                    {Tiers: tiers{"x": {Slot: 9}}},
		`Tiers["x"].Slot: is not set, and zone b lacks a block`: {Tiers: tiers{"x": {Blocks: blocks{"a": "10.0.200.0/24"}}}},
		`Tiers["y"].Slot: Tiers["x"] has slot 1 too`:            {Tiers: tiers{"x": {Slot: 1}, "y": {Slot: 1}}},
		`Endpoints[0]: "a b" is not the name of a service`:      {Endpoints: []string{"a b"}},
		`give "com.amazonaws.iam"`:                              {Endpoints: []string{"iam"}},
		`give "ecr.api" and "ecr.dkr"`:                          {Endpoints: []string{"ECR"}},
		`amazonaws.com" is not the name of a service`:           {Endpoints: []string{"logs.us-east-1.amazonaws.com"}},
		`is a service of us-west-2`:                             {Endpoints: []string{"com.amazonaws.us-west-2.logs"}},
		`Endpoints[0]: NoS3Endpoint leaves S3 out`:              {Endpoints: []string{"s3"}, NoS3Endpoint: true},
		`EndpointTier: there is no tier "private"`:              {Endpoints: []string{"logs"}, Private: omitted},
		`FlowLogs.BucketARN: "logs" is not the ARN`:             {FlowLogs: &vpc.FlowLogs{BucketARN: pulumi.String("logs")}},
		`LogRetentionDays: CloudWatch has no period of 2 days`:  {FlowLogs: &vpc.FlowLogs{LogRetentionDays: 2}},
		`TakeOver: "sg-1" is not what this takes`:               {TakeOver: "sg-1"},
	} {
		err := refusal(t, withDefaults(args))
		if assert.ErrorContains(t, err, want) {
			assert.NotContains(t, err.Error(), "problems:", "one mistake is one problem")
		}
	}
}

func TestOneErrorListsEveryProblem(t *testing.T) {
	assertError(t, refusal(t, nil), "has 2 problems", "CIDR", "Zones")
	_, err := vpc.New(nil, "main", nil)
	assertError(t, err, "ctx: is nil")
	assertError(t, (*vpc.Tier)(nil).AddRoutes(), "nil")
}

func TestZonesComeFromTheLookUpOrNotAtAll(t *testing.T) {
	answer := func(err error, names ...any) stacktest.Option {
		return stacktest.Lookup("aws:index/getAvailabilityZones:getAvailabilityZones", func(resource.PropertyMap) (resource.PropertyMap, error) {
			return resource.NewPropertyMapFromMap(map[string]any{"names": names}), err
		})
	}
	assertError(t, refusal(t, withDefaults(vpc.Args{}), answer(errors.New("access denied"))), "cannot list the region's zones", "access denied")
	assertError(t, refusal(t, withDefaults(vpc.Args{Zones: []string{"b", "i"}}), answer(nil, "ap-northeast-1-tpe-1a", "ap-northeast-1a", "ap-northeast-1c", "ap-northeast-1i")),
		`"b" is not a zone of ap-northeast-1, which has ap-northeast-1a, ap-northeast-1c, ap-northeast-1i`, `no room for "i"`)
}
