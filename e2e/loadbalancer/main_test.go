// Package loadbalancer_test shows load balancers on the real engine.
package loadbalancer_test

import (
	"fmt"
	"net/netip"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/netmodel"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/traffic"
)

func TestMain(m *testing.M) { harness.MainWaiting(m) }

const elb = "elasticloadbalancing"

// unchecked leaves out the check for convergence, after a step that only sets the scene.
var unchecked = harness.Skip(harness.Converged)

// world is a scenario whose network and cluster exist already.
type world struct {
	*harness.Scenario
	vpc, cluster string
	subnets      []string
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{Scenario: harness.New(t)}
	vpc := w.AWS("ec2", "CreateVpc", proxy.Params{"CidrBlock": "10.0.0.0/16", "AmazonProvidedIpv6CidrBlock": true})
	w.vpc = vpc.Text(".//vpcId")
	for i, zone := range []string{"a", "b", "c"} {
		ipv6 := netip.MustParsePrefix(vpc.Text(".//ipv6CidrBlock")).Addr().As16()
		ipv6[7] = byte(i)
		w.subnets = append(w.subnets, w.AWS("ec2", "CreateSubnet", proxy.Params{
			"VpcId": w.vpc, "AvailabilityZone": harness.Region + zone, "CidrBlock": fmt.Sprintf("10.0.%d.0/24", i), "Ipv6CidrBlock": netip.PrefixFrom(netip.AddrFrom16(ipv6), 64),
		}).Text(".//subnetId"))
	}
	w.cluster = w.AWS("ecs", "CreateCluster", proxy.Params{"clusterName": "main", "capacityProviders": []any{"FARGATE"}}).Text("cluster.clusterArn")
	return w
}

// setup is a program that edits can change: a load balancer, and services by name.
type setup struct {
	*loadbalancer.Args
	ctx      *pulumi.Context
	name     string
	opts     []pulumi.ResourceOption
	services map[string]ecs.LoadBalancer
	err      error
}

type edit = func(*setup)

func (w *world) program(edits ...edit) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		vpc, subnets := pulumi.String(w.vpc), pulumi.ToStringArray(w.subnets[:2])
		s := &setup{ctx: ctx, name: "edge", services: map[string]ecs.LoadBalancer{}, Args: &loadbalancer.Args{VpcID: vpc, SubnetIDs: subnets, Clients: traffic.CIDR("10.0.0.0/8")}}
		for _, e := range edits {
			if e(s); s.err != nil {
				return s.err
			}
		}
		edge, err := loadbalancer.New(ctx, s.name, s.Args, s.opts...)
		if err != nil {
			return err
		}
		ctx.Export("arn", edge.ARN)
		for name, route := range s.services {
			if route.Priority == 0 {
				route.Via = edge
			} else {
				route.ListenerARN, route.Group = edge.Listener.Arn, edge.Group
			}
			service, err := ecs.NewService(ctx, name, &ecs.ServiceArgs{
				ClusterARN: pulumi.String(w.cluster), VpcID: vpc, SubnetIDs: subnets, LoadBalancer: &route,
				Containers: map[string]ecs.Container{"app": {Image: pulumi.String("nginx:1.27"), Port: 80}},
			})
			if err != nil {
				return err
			}
			ctx.Export(name, service.TargetGroup.Arn)
		}
		return nil
	}
}

func plain(s *setup) { s.PlainHTTP = true }

func (w *world) https(s *setup) {
	s.CertificateARN = pulumi.String("arn:aws:iam::" + w.Account() + ":server-certificate/edge")
}

func service(name string, priority int, paths ...string) edit {
	return func(s *setup) { s.services[name] = ecs.LoadBalancer{Priority: priority, Paths: paths} }
}

func route(path string, to loadbalancer.Target) edit {
	return func(s *setup) { s.Routes = append(s.Routes, loadbalancer.Route{Paths: []string{path}, To: to}) }
}

// answer returns what the load balancer does with a request now.
func (w *world) answer(port, path string) string {
	return netmodel.ReadListeners(w.Ask).Answer(w.Output("arn"), port, "example.com", path)
}

// rawBalancer makes a load balancer by hand, which saves the provider's sleep.
func (w *world) rawBalancer() string {
	return w.AWS(elb, "CreateLoadBalancer", proxy.Params{"Name": "raw", "Subnets.member.1": w.subnets[0]}).Text(".//LoadBalancerArn")
}
