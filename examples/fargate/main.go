// An autoscaled Fargate service behind a load balancer, in a VPC of its own.
package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/loadbalancer"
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
		CIDR: "10.0.0.0/16", Zones: []string{"a", "b"},
		Private: vpc.TierArgs{Omit: true}, Isolated: vpc.TierArgs{Omit: true},
	})
	if err != nil {
		return err
	}
	edge, err := loadbalancer.New(ctx, "edge", &loadbalancer.Args{
		VpcID: net.ID, SubnetIDs: net.Public.SubnetIDs, Public: true, Clients: set.clients,
		PlainHTTP: true, // For HTTPS, give Domain or CertificateARN instead.
	})
	if err != nil {
		return err
	}
	cluster, err := ecs.NewCluster(ctx, "main", nil)
	if err != nil {
		return err
	}
	web, err := ecs.NewService(ctx, "web", &ecs.ServiceArgs{
		ClusterARN: cluster.Arn, VpcID: net.ID, SubnetIDs: net.Public.SubnetIDs,
		PublicIP:     true, // in place of a NAT gateway; it opens no port
		Containers:   map[string]ecs.Container{"app": {Image: pulumi.String(set.image), Port: set.port}},
		Scale:        ecs.Autoscale(set.minTasks, set.maxTasks),
		LoadBalancer: &ecs.LoadBalancer{Via: edge},
	})
	if err != nil {
		return err
	}
	ctx.Export("url", pulumi.Sprintf("http://%s/", edge.DNSName))
	ctx.Export("service", web.ARN)
	ctx.Export("logGroup", web.LogGroup.Name)
	return nil
}

type settings struct {
	image                    string
	port, minTasks, maxTasks int
	clients                  securitygroup.Peer // nil lets nobody in
}

// readSettings reports every bad setting at once, before anything is made.
func readSettings(cfg *config.Config) (set settings, err error) {
	check := func(key string, ok bool, problem any) {
		if !ok {
			err = errors.Join(err, fmt.Errorf("config %s: %v", key, problem))
		}
	}
	set = settings{image: cmp.Or(cfg.Get("image"), "public.ecr.aws/nginx/nginx:1.27"), port: 80, minTasks: 1, maxTasks: 4}
	check("port", cfg.GetObject("port", &set.port) == nil && set.port >= 1 && set.port <= 65535, "give a number from 1 to 65535")
	check("maxTasks", cfg.GetObject("maxTasks", &set.maxTasks) == nil && set.maxTasks >= 1, "give 1 or more")
	check("minTasks", cfg.GetObject("minTasks", &set.minTasks) == nil && set.minTasks >= 1 && set.minTasks <= set.maxTasks, "give 1 to maxTasks")
	var blocks []string
	check("allowFrom", cfg.GetObject("allowFrom", &blocks) == nil, `give a list such as ["203.0.113.0/24"]`)
	if len(blocks) > 0 {
		clients := traffic.CIDR(blocks...)
		check("allowFrom", clients.Err() == nil, clients.Err())
		set.clients = clients
	}
	return set, err
}
