package ecs_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
	"github.com/driftless-go/driftless/vpc"
)

// A web service behind a load balancer, which scales with its CPU.
func ExampleNewService() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		net, err := vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}})
		if err != nil {
			return err
		}
		edge, err := loadbalancer.New(ctx, "edge", &loadbalancer.Args{
			VpcID: net.ID, SubnetIDs: net.Public.SubnetIDs, Public: true, Clients: traffic.Anywhere,
			CertificateARN: pulumi.String("arn:aws:acm:us-east-1:123456789012:certificate/shop"),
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
			Containers:   map[string]ecs.Container{"app": {Image: pulumi.String("nginx:1.27"), Port: 80}},
			Scale:        ecs.Autoscale(2, 10, ecs.CPUPercent(60)),
			LoadBalancer: &ecs.LoadBalancer{Via: edge},
		})
		return err
	})
	for _, connection := range stack.Exposed() {
		fmt.Println(connection)
	}
	// Output:
	// the internet -> ecs.Service "api" on tcp/443 through lb.LoadBalancer "edge"
	// the internet -> lb.LoadBalancer "edge" on tcp/80,tcp/443
}

func ExampleNewCluster() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		_, err := ecs.NewCluster(ctx, "apps", nil)
		return err
	})
	fmt.Println(stack.Get("aws:ecs/clusterCapacityProviders:ClusterCapacityProviders", "apps").Input("capacityProviders"))
	// Output: [FARGATE FARGATE_SPOT]
}

// Others in the VPC find this service at users.shop.internal.
func ExampleNewNamespace() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		internal, err := ecs.NewNamespace(ctx, "internal", &ecs.NamespaceArgs{VpcID: vpcID, Domain: "shop.internal"})
		if err != nil {
			return err
		}
		_, err = ecs.NewService(ctx, "users", &ecs.ServiceArgs{
			ClusterARN: clusterARN, VpcID: vpcID, SubnetIDs: pulumi.ToStringArray([]string{"subnet-a"}),
			Containers: map[string]ecs.Container{"app": {Image: pulumi.String("example/users:3"), Port: 8080}},
			Discovery:  &ecs.Discovery{Namespace: internal, Name: "users"},
		})
		return err
	})
	fmt.Println(stack.Names("aws:servicediscovery/service:Service"))
	// Output: [users-users.shop.internal]
}

// A worker on Spot that migrates its database first, with the password from a JSON secret.
func ExampleContainer() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		image := pulumi.String("123456789012.dkr.ecr.us-east-1.amazonaws.com/worker:7")
		secrets := map[string]ecs.Secret{"DB_PASSWORD": ecs.SecretsManager(secretARN).Key("password")}
		_, err := ecs.NewService(ctx, "worker", &ecs.ServiceArgs{
			ClusterARN: clusterARN, VpcID: vpcID, SubnetIDs: pulumi.ToStringArray([]string{"subnet-a"}),
			Capacity: ecs.Spot,
			Containers: map[string]ecs.Container{
				"migrate": {Image: image, Secrets: secrets, Command: pulumi.ToStringArray([]string{"migrate"}), Optional: true},
				"work":    {Image: image, Secrets: secrets, DependsOn: map[string]ecs.ContainerState{"migrate": ecs.Succeeded}},
			},
			Permissions: []ecs.Statement{{
				Actions:   []string{"sqs:ReceiveMessage", "sqs:DeleteMessage"},
				Resources: pulumi.ToStringArray([]string{"arn:aws:sqs:us-east-1:123456789012:jobs"}),
			}},
		})
		return err
	})
	fmt.Println(stack.Get("aws:iam/rolePolicy:RolePolicy", "worker-task").Input("policy"))
	// Output:
	// {"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["sqs:DeleteMessage","sqs:ReceiveMessage"],"Resource":["arn:aws:sqs:us-east-1:123456789012:jobs"]}]}
}

func ExampleNewTask() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		_, err := ecs.NewTask(ctx, "report", &ecs.TaskArgs{
			ClusterARN: clusterARN, VpcID: vpcID, SubnetIDs: pulumi.ToStringArray([]string{"subnet-a"}),
			Containers: map[string]ecs.Container{"app": {Image: pulumi.String("example/report:3")}},
			Schedule:   "cron(0 3 * * ? *)", TimeZone: "Europe/Paris",
		})
		return err
	})
	fmt.Println(stack.Names("aws:iam/role:Role"))
	// Output:
	// [report-execution report-schedule report-task]
}

// Every bad argument is reported at once, before anything is registered.
func ExampleNewService_badArguments() {
	stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		_, err := ecs.NewService(ctx, "api", &ecs.ServiceArgs{
			ClusterARN: clusterARN, VpcID: vpcID, SubnetIDs: pulumi.ToStringArray([]string{"subnet-a"}),
			Containers: map[string]ecs.Container{"app": {Image: pulumi.String("nginx:1.27")}},
			CPU:        256, Memory: 4096,
			Scale: ecs.Autoscale(10, 2),
		})
		fmt.Println(err)
		return nil
	})
	// Output:
	// ECS service "api" has 2 problems:
	//   - CPU and Memory: Fargate has no task with CPU 256 and Memory 4096; with that CPU, give a Memory of [512 1024 2048] MiB
	//   - Scale: the minimum 10 is above the maximum 2; write ecs.Autoscale(2, 10)
}
