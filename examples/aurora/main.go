// An Aurora PostgreSQL cluster in isolated subnets, which only the group of an application can reach.
package main

import (
	"cmp"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/vpc"
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	cfg := config.New(ctx, "")
	lifecycle := cmp.Or(cfg.Get("lifecycle"), "protected")
	if lifecycle != "protected" && lifecycle != "retiring" && lifecycle != "disposable" {
		return fmt.Errorf("config lifecycle: %q is none of protected, retiring and disposable", lifecycle)
	}
	members, err := readMembers(cfg)
	if err != nil {
		return err
	}

	net, err := vpc.New(ctx, "main", &vpc.Args{
		CIDR: "10.0.0.0/16", Zones: []string{"a", "b"},
		Public: vpc.TierArgs{Omit: true}, Private: vpc.TierArgs{Omit: true}, // no way to or from the internet
	})
	if err != nil {
		return err
	}
	app, err := securitygroup.New(ctx, "app", &securitygroup.Args{VpcID: net.ID})
	if err != nil {
		return err
	}
	db, err := rds.NewCluster(ctx, "orders", &rds.ClusterArgs{
		Engine:       rds.AuroraPostgreSQL(cmp.Or(cfg.Get("version"), "16")),
		VpcID:        net.ID,
		SubnetIDs:    net.Isolated.SubnetIDs,
		Instances:    members,
		DatabaseName: "orders",
		Retiring:     lifecycle == "retiring",
		Disposable:   lifecycle == "disposable",
	})
	if err != nil {
		return fmt.Errorf("config version, class or members: %w", err)
	}
	ctx.Export("endpoint", db.Endpoint)
	ctx.Export("readerEndpoint", db.ReaderEndpoint)
	ctx.Export("secretArn", db.SecretARN)
	ctx.Export("appGroup", app.ID)
	return db.AllowFrom(app) // port 5432: ingress on the database, egress on app
}

func readMembers(cfg *config.Config) (map[string]rds.Member, error) {
	names := []string{"a", "b"}
	if err := cfg.GetObject("members", &names); err != nil {
		return nil, fmt.Errorf(`config members: give a list of names such as ["a", "b"]: %w`, err)
	}
	members := map[string]rds.Member{}
	for _, name := range names {
		members[name] = rds.Member{Class: cmp.Or(cfg.Get("class"), "db.t4g.medium")}
	}
	return members, nil
}
