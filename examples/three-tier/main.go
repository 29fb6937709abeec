// A load balancer, an autoscaled Fargate service and an Aurora cluster, each in subnets of its own.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/guard"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
	"github.com/driftless-go/driftless/vpc"
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	if err := guard.Install(ctx); err != nil {
		return err
	}
	set, err := readSettings(config.New(ctx, ""))
	if err != nil {
		return err
	}
	net, err := vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: set.zones, NAT: vpc.NATIn(set.zones[0])})
	if err != nil {
		return err
	}
	edge, err := loadbalancer.New(ctx, "edge", &loadbalancer.Args{
		VpcID: net.ID, SubnetIDs: net.Public.SubnetIDs, Public: true, Clients: set.clients,
		CertificateARN: pulumi.String(set.certificate), PlainHTTP: set.certificate == "",
	})
	if err != nil {
		return err
	}
	db, err := rds.NewCluster(ctx, "data", &rds.ClusterArgs{
		Engine: rds.AuroraPostgreSQL("16"), DatabaseName: "app", Retiring: set.retiring,
		VpcID: net.ID, SubnetIDs: net.Isolated.SubnetIDs,
		Instances:          map[string]rds.Member{"a": {Class: rds.Serverless}},
		ServerlessCapacity: &rds.ServerlessCapacity{Min: 0.5, Max: 4},
	})
	if err != nil {
		return err
	}
	cluster, err := ecs.NewCluster(ctx, "apps", nil)
	if err != nil {
		return err
	}
	_, err = ecs.NewService(ctx, "api", &ecs.ServiceArgs{
		ClusterARN: cluster.Arn, VpcID: net.ID, SubnetIDs: net.Private.SubnetIDs,
		Containers: map[string]ecs.Container{"app": {
			Image: pulumi.String(set.image), Port: set.port,
			Databases: map[string]ecs.Connection{"DB": {To: db}}, // opens the port, and sets DB_HOST and the rest
		}},
		Scale:        ecs.Autoscale(2, set.maxTasks),
		LoadBalancer: &ecs.LoadBalancer{Via: edge},
	})
	ctx.Export("host", edge.DNSName)
	ctx.Export("database", db.Endpoint)
	return err
}

type settings struct {
	image, certificate string
	zones              []string
	port, maxTasks     int
	clients            securitygroup.Peer // nil lets nobody in
	retiring           bool
}

// readSettings reports every bad setting at once, before anything is made.
func readSettings(cfg *config.Config) (set settings, err error) {
	check := func(key string, ok bool, problem any) {
		if !ok {
			err = errors.Join(err, fmt.Errorf("config %s: %v", key, problem))
		}
	}
	set = settings{zones: []string{"a", "b"}, port: 80, maxTasks: 4}
	set.image = cmp.Or(strings.TrimSpace(cfg.Get("image")), "public.ecr.aws/nginx/nginx:1.27")
	set.certificate = strings.TrimSpace(cfg.Get("certificateArn"))

	check("certificateArn", set.certificate == "" || strings.HasPrefix(set.certificate, "arn:"), "give the ARN of a certificate in ACM")
	check("zones", cfg.GetObject("zones", &set.zones) == nil && len(set.zones) >= 2, `give two or more, such as ["a", "b"]`)
	check("port", cfg.GetObject("port", &set.port) == nil && set.port >= 1 && set.port <= 65535, "give a number from 1 to 65535")
	check("maxTasks", cfg.GetObject("maxTasks", &set.maxTasks) == nil && set.maxTasks >= 2, "give 2 or more, as 2 tasks always run")
	check("retiring", cfg.GetObject("retiring", &set.retiring) == nil, "give true or false")
	var blocks []string
	check("allowFrom", cfg.GetObject("allowFrom", &blocks) == nil, `give a list such as ["203.0.113.0/24"]`)
	if len(blocks) > 0 {
		clients := traffic.CIDR(blocks...)
		check("allowFrom", clients.Err() == nil, clients.Err())
		set.clients = clients
	}
	return set, err
}
