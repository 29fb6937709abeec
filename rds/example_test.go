package rds_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
)

func ExampleNewCluster() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		web, err := securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: pulumi.String("vpc-0123456789abcdef0")})
		if err != nil {
			return err
		}
		db, err := rds.NewCluster(ctx, "orders", &rds.ClusterArgs{
			Engine:    rds.AuroraPostgreSQL("16.4"),
			VpcID:     pulumi.String("vpc-0123456789abcdef0"),
			SubnetIDs: pulumi.ToStringArray([]string{"subnet-0a", "subnet-0b"}),
			Instances: map[string]rds.Member{"a": {Class: "db.r6g.large"}, "b": {Class: "db.r6g.large"}},
		})
		if err != nil {
			return err
		}
		return db.AllowFrom(web)
	})
	fmt.Println(stack.Names("aws:rds/clusterInstance:ClusterInstance"))
	fmt.Println(stack.Names("aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"))
	// Output:
	// [orders-member-a orders-member-b]
	// [orders-db-ingress-tcp-5432-group-web]
}

func ExampleNewInstance() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		_, err := rds.NewInstance(ctx, "billing", &rds.InstanceArgs{
			Engine:        rds.MySQL("8.4"),
			Class:         "db.m7g.large",
			VpcID:         pulumi.String("vpc-0123456789abcdef0"),
			SubnetIDs:     pulumi.ToStringArray([]string{"subnet-0a", "subnet-0b"}),
			MultiAZ:       true,
			StorageGiB:    100,
			MaxStorageGiB: 1000,
			Replicas:      map[string]rds.Member{"reports": {Class: "db.m7g.large"}},
		})
		return err
	})
	fmt.Println(stack.Names("aws:rds/instance:Instance"))
	// Output: [billing billing-replica-reports]
}

func ExampleNewProxy() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		db, err := rds.NewInstance(ctx, "orders", &rds.InstanceArgs{
			Engine:    rds.PostgreSQL("17"),
			Class:     "db.t4g.micro",
			VpcID:     pulumi.String("vpc-0123456789abcdef0"),
			SubnetIDs: pulumi.ToStringArray([]string{"subnet-0a", "subnet-0b"}),
		})
		if err != nil {
			return err
		}
		_, err = rds.NewProxy(ctx, "pool", &rds.ProxyArgs{Database: db})
		return err
	})
	fmt.Println(stack.Get("aws:rds/proxy:Proxy", "pool").Input("engineFamily"))
	fmt.Println(stack.Names("aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"))
	// Output:
	// POSTGRESQL
	// [orders-db-ingress-tcp-5432-proxy-pool]
}

// An edit that would replace the database stops, and says why.
func Example_refusedEdit() {
	program := func(username string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			_, err := rds.NewCluster(ctx, "orders", &rds.ClusterArgs{
				Engine:             rds.AuroraMySQL("8.0"),
				VpcID:              pulumi.String("vpc-0123456789abcdef0"),
				SubnetIDs:          pulumi.ToStringArray([]string{"subnet-0a", "subnet-0b"}),
				Instances:          map[string]rds.Member{"a": {Class: rds.Serverless}},
				ServerlessCapacity: &rds.ServerlessCapacity{Min: 0.5, Max: 8},
				Username:           username,
			})
			return err
		}
	}
	_, err := stacktest.TryEdit(new(testing.T), program("shop"), program("store"), stacktest.Preview())
	_, reason, _ := strings.Cut(err.Error(), `Aurora cluster "orders": `)
	fmt.Println(reason)
	// Output: Username: the database has "shop", and "store" would replace it with an empty one; keep the present value, or restore a snapshot into a second component
}
