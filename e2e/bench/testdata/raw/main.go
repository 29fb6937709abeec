// The resources of examples/three-tier, written raw.
package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	// A program written by hand would import these, and spend the time to initialize them.
	_ "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/appautoscaling"
	_ "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	_ "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	_ "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	_ "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	_ "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	_ "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	_ "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/secretsmanager"
	_ "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/vpc"
	_ "github.com/pulumi/pulumi-random/sdk/v4/go/random"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/e2e/bench/internal/replay"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		// A program written by hand looks up its zones too.
		if _, err := aws.GetAvailabilityZones(ctx, &aws.GetAvailabilityZonesArgs{}); err != nil {
			return err
		}
		if err := replay.FromConfig(ctx, "resources"); err != nil {
			return err
		}
		return replay.FromConfig(ctx, "others")
	})
}
