package vpc_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/vpc"
)

func ExampleNew() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		_, err := vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}})
		return err
	})
	fmt.Println(stack.Names("aws:ec2/subnet:Subnet"))
	fmt.Println(stack.Names("aws:ec2/natGateway:NatGateway"))
	// Output:
	// [main-isolated-a main-isolated-b main-private-a main-private-b main-public-a main-public-b]
	// [main-nat-a main-nat-b]
}

// A third zone brings its own subnets, and moves no other.
func ExampleNew_addingAZone() {
	in := func(zones ...string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			_, err := vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: zones})
			return err
		}
	}
	plan := stacktest.Edit(new(testing.T), in("a", "c"), in("a", "b", "c"))
	fmt.Println(len(plan.Replaces), "replaced,", len(plan.Updates), "updated")
	for _, subnet := range plan.After.OfType("aws:ec2/subnet:Subnet") {
		fmt.Println(subnet.Name, subnet.Input("cidrBlock"))
	}
	// Output:
	// 0 replaced, 0 updated
	// main-isolated-a 10.0.160.0/22
	// main-isolated-b 10.0.164.0/22
	// main-isolated-c 10.0.168.0/22
	// main-private-a 10.0.0.0/20
	// main-private-b 10.0.16.0/20
	// main-private-c 10.0.32.0/20
	// main-public-a 10.0.128.0/22
	// main-public-b 10.0.132.0/22
	// main-public-c 10.0.136.0/22
}
