// A VPC, and a database that only its private subnets can reach.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/vpc"
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	net, err := vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}})
	if err != nil {
		return err
	}
	db, err := rds.NewInstance(ctx, "orders", &rds.InstanceArgs{
		Engine: rds.PostgreSQL("17"), Class: "db.t4g.micro",
		VpcID: net.ID, SubnetIDs: net.Isolated.SubnetIDs,
	})
	if err != nil {
		return err
	}
	return db.AllowFrom(net.Private.Addresses)
}
