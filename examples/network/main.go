// A VPC with public and private subnets, and security groups for a load balancer and the
// servers behind it.
package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
	"github.com/driftless-go/driftless/vpc"
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	set, err := readSettings(config.New(ctx, ""))
	if err != nil {
		return err
	}
	net, err := vpc.New(ctx, "main", &vpc.Args{
		CIDR: "10.0.0.0/16", Zones: set.zones, Isolated: vpc.TierArgs{Omit: true},
		NAT: vpc.NoNAT, // Remove this line to give the private subnets a way out, which AWS charges for.
	})
	if err != nil {
		return err
	}
	lb, err := securitygroup.New(ctx, "lb", &securitygroup.Args{VpcID: net.ID, Ingress: set.ingress})
	if err != nil {
		return err
	}
	web, err := securitygroup.New(ctx, "web", &securitygroup.Args{
		VpcID:  net.ID,
		Egress: []securitygroup.Rule{{Ports: traffic.HTTPS, Peer: net.Addresses, Description: "VPC endpoints"}},
	})
	if err != nil {
		return err
	}
	ctx.Export("vpc", net.ID)
	ctx.Export("publicSubnets", net.Public.SubnetIDs)
	ctx.Export("privateSubnets", net.Private.SubnetIDs)
	ctx.Export("lbGroup", lb.ID)
	ctx.Export("webGroup", web.ID)
	return web.AllowFrom(lb, traffic.TCP(8080)) // ingress on web, egress on lb
}

type settings struct {
	zones   []string
	ingress []securitygroup.Rule // empty lets nobody in
}

// readSettings reports every bad setting at once, before anything is made. The VPC checks the zones.
func readSettings(cfg *config.Config) (set settings, err error) {
	check := func(key string, ok bool, problem any) {
		if !ok {
			err = errors.Join(err, fmt.Errorf("config %s: %v", key, problem))
		}
	}
	set.zones = []string{"a", "b"}
	check("zones", cfg.GetObject("zones", &set.zones) == nil, `give a list such as ["a", "b"]`)
	ports, problem := traffic.Parse(cmp.Or(cfg.Get("ports"), "443"))
	check("ports", problem == nil, problem)
	var blocks []string
	check("allowFrom", cfg.GetObject("allowFrom", &blocks) == nil, `give a list such as ["203.0.113.0/24"]`)
	if len(blocks) > 0 {
		clients := traffic.CIDR(blocks...)
		check("allowFrom", clients.Err() == nil, clients.Err())
		set.ingress = []securitygroup.Rule{{Ports: ports, Peer: clients, Description: "clients"}}
	}
	return set, err
}
