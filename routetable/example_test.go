package routetable_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/routetable"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

func ExampleNew() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		_, err := routetable.New(ctx, "public", &routetable.Args{
			VpcID:   pulumi.String("vpc-0123456789abcdef0"),
			Routes:  []routetable.Route{{To: traffic.Anywhere, Via: routetable.InternetGateway(pulumi.String("igw-01"))}},
			Subnets: pulumi.StringMap{"public-a": pulumi.String("subnet-0a")},
		})
		return err
	})
	fmt.Println(stack.Names("aws:ec2/route:Route"))
	// Output: [public-route-.._0 public-route-0.0.0.0_0]
}

// A route changes its target in place, so traffic keeps flowing.
func ExampleNew_changingATarget() {
	via := func(target routetable.Target) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			_, err := routetable.New(ctx, "private", &routetable.Args{
				VpcID:   pulumi.String("vpc-0123456789abcdef0"),
				Routes:  []routetable.Route{{To: traffic.CIDR("0.0.0.0/0"), Via: target}},
				Subnets: pulumi.StringMap{"private-a": pulumi.String("subnet-0a")},
			})
			return err
		}
	}
	fmt.Println(stacktest.Edit(new(testing.T),
		via(routetable.NATGateway(pulumi.String("nat-01"))),
		via(routetable.TransitGateway(pulumi.String("tgw-01")))))
	// Output:
	// ~ update aws:ec2/route:Route "private-route-0.0.0.0_0"
	//     natGatewayId: "nat-01" => (none)
	//     transitGatewayId: (none) => "tgw-01"
}
