package vpc

import (
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/logs"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/internal/unsent"
	"github.com/driftless-go/driftless/naming"
)

const (
	// flowTrust has a verb for the account, and flowPolicy one for the log group's ARN.
	flowTrust = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"Service":"vpc-flow-logs.amazonaws.com"},` +
		`"Condition":{"StringEquals":{"aws:SourceAccount":"%s"}}}]}`
	flowPolicy = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["logs:CreateLogStream","logs:DescribeLogStreams","logs:PutLogEvents"],"Resource":"%s:*"},` +
		`{"Effect":"Allow","Action":"logs:DescribeLogGroups","Resource":"*"}]}`
)

// keepName keeps a physical name through a rename of the component.
var keepName = pulumi.IgnoreChanges([]string{"name", "namePrefix"})

func (v *VPC) addFlowLogs() error {
	if v.flowLogs == nil {
		return nil
	}
	c := v.part("flowlogs")
	trafficType := "ALL"
	if v.flowLogs.RejectedOnly {
		trafficType = "REJECT"
	}
	args := &ec2.FlowLogArgs{
		VpcId: v.ID, TrafficType: pulumi.String(trafficType), Tags: v.named(c.Name, v.tags),
		LogDestinationType: pulumi.String("s3"), LogDestination: component.Ptr(v.flowLogs.BucketARN),
	}
	if v.flowLogs.BucketARN == nil {
		policy, err := v.addLogGroup(c, args)
		if err != nil {
			return err
		}
		c = c.With(pulumi.DependsOn([]pulumi.Resource{policy}))
	}
	deployed, err := state.Load(v.base.Run, loadFlowLogs)
	if err != nil {
		return err
	}
	// A second flow log of one VPC to the same destination can be refused, with FlowLogAlreadyExists.
	if slices.ContainsFunc(*deployed, func(l storedFlowLog) bool { return l.URN.Name() == c.Name && l.TrafficType != trafficType }) {
		c = c.With(pulumi.DeleteBeforeReplace(true))
	}
	_, err = component.Make(c, ec2.NewFlowLog, args)
	return err
}

type storedFlowLog struct {
	state.Resource
	TrafficType string `pulumi:"trafficType"`
}

func loadFlowLogs(s *state.State) *[]storedFlowLog {
	return new(state.All[storedFlowLog](s, "aws:ec2/flowLog:FlowLog"))
}

// addLogGroup makes a log group and a role that can write to it, and points args at them.
func (v *VPC) addLogGroup(c component.Child, args *ec2.FlowLogArgs) (*iam.RolePolicy, error) {
	retention, keepRetention := logs.Retention(v.base, c, v.flowLogs.LogRetentionDays)
	group, err := component.Make(c, cloudwatch.NewLogGroup, &cloudwatch.LogGroupArgs{
		NamePrefix: pulumi.String(naming.Prefix(naming.LogGroup, c.Name)), RetentionInDays: retention,
		// Turning flow logs off must not destroy those that there are.
		SkipDestroy: pulumi.Bool(true), Tags: component.Tags(v.tags),
	}, keepName, keepRetention, unsent.Refuse(v.base))
	if err != nil {
		return nil, err
	}
	role, err := component.Make(c, iam.NewRole, &iam.RoleArgs{
		NamePrefix: pulumi.String(naming.Prefix(naming.IAMRole, c.Name)), AssumeRolePolicy: pulumi.Sprintf(flowTrust, v.Vpc.OwnerId), Tags: component.Tags(v.tags),
	}, keepName)
	if err != nil {
		return nil, err
	}
	args.LogDestinationType, args.LogDestination, args.IamRoleArn = pulumi.String("cloud-watch-logs"), group.Arn, role.Arn
	return component.Make(c, iam.NewRolePolicy, &iam.RolePolicyArgs{
		NamePrefix: pulumi.String("driftless-"), Role: role.Name, Policy: pulumi.Sprintf(flowPolicy, group.Arn),
	})
}
