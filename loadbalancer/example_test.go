package loadbalancer_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

// A public load balancer, with a certificate and DNS records for its name. Services add their own routes.
func ExampleNew() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		_, err := loadbalancer.New(ctx, "edge", &loadbalancer.Args{
			VpcID:     pulumi.String("vpc-0123456789abcdef0"),
			SubnetIDs: pulumi.ToStringArray([]string{"subnet-0a", "subnet-0b"}),
			Public:    true,
			Clients:   traffic.Anywhere,
			Domain:    &loadbalancer.Domain{ZoneID: pulumi.String("Z0123456789ABCDEFGHIJ"), Names: []string{"shop.example.com"}},
		})
		return err
	})
	fmt.Println(stack.Names("aws:lb/listener:Listener"))
	fmt.Println(stack.Names("aws:route53/record:Record"))
	// Output:
	// [edge-http edge-https]
	// [edge-A-shop.example.com edge-validation-shop.example.com]
}

// A new route is one new rule, and renumbers no other.
func ExampleNew_addingARoute() {
	with := func(routes ...loadbalancer.Route) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			_, err := loadbalancer.New(ctx, "edge", &loadbalancer.Args{
				VpcID: vpcID, SubnetIDs: subnets, Public: true, Clients: traffic.Anywhere,
				CertificateARN: certificate, Routes: routes,
			})
			return err
		}
	}
	site := loadbalancer.Route{To: loadbalancer.Forward(targetGroup)}
	www := loadbalancer.Route{Hosts: []string{"www.example.com"}, To: loadbalancer.Redirect("https://example.com")}
	fmt.Println(stacktest.Edit(new(testing.T), with(site), with(site, www)))
	// Output:
	// + create aws:lb/listenerRule:ListenerRule "edge-route-www.example.com-any"
}
