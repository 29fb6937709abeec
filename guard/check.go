package guard

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/netentry"
)

// A Check names one pattern that the guard refuses.
type Check string

// The checks. Those on inline entries, zones, counts, policies, buckets and instances pass if the
// argument at fault is in IgnoreChanges.
const (
	// InlineAndSeparate refuses inline and separate entries in one direction of a security group or
	// network ACL, or in one route table. An empty list is inline. One style in each direction passes.
	InlineAndSeparate Check = "InlineAndSeparate"
	// RepeatedRule refuses a raw rule, route or ACL number that a component also declares. Other
	// ports or peers on a component's group pass.
	RepeatedRule Check = "RepeatedRule"
	// AuroraZones refuses an Aurora cluster that lists one or two availability zones. None or three pass.
	AuroraZones Check = "AuroraZones"
	// FinalSnapshot refuses a database that neither names its final snapshot nor skips it.
	FinalSnapshot Check = "FinalSnapshot"
	// AllProtocolsWithPorts refuses ports on a rule for all protocols. No ports or -1 pass, and so do
	// 0 to 0 and 0 to 65535 on ec2.SecurityGroupRule, inline rules and ACLs.
	AllProtocolsWithPorts Check = "AllProtocolsWithPorts"
	// NonCanonicalCIDR refuses a network ACL rule whose CIDR AWS would rewrite.
	NonCanonicalCIDR Check = "NonCanonicalCIDR"
	// AutoscaledCount refuses an ECS service that is autoscaled while Pulumi manages its count.
	// Leaving DesiredCount out manages it at 0: put desiredCount in IgnoreChanges.
	AutoscaledCount Check = "AutoscaledCount"
	// ExclusivePolicies refuses an IAM policy or attachment that another resource removes: a role with
	// InlinePolicies or ManagedPolicyArns, an iam.PolicyAttachment, or one of the Exclusive types. A
	// service's Permissions on such a role count too. An entry that the list also has passes, except
	// in InlinePolicies.
	ExclusivePolicies Check = "ExclusivePolicies"
	// InlineBucketSetting refuses a setting that is in a bucket's arguments and also a resource of its
	// own, such as Versioning and s3.BucketVersioningV2.
	InlineBucketSetting Check = "InlineBucketSetting"
	// InstanceGroups refuses an instance whose SecurityGroups has a group's ID, or stands beside a
	// subnet. VpcSecurityGroupIds passes, and so do names in the default VPC.
	InstanceGroups Check = "InstanceGroups"
	// TaskInPreview refuses the look-up ecs.GetTaskExecution, which starts a task, during a preview.
	// A look-up takes no waiver: call it only if !ctx.DryRun(). Test for it with stacktest.Preview.
	TaskInPreview Check = "TaskInPreview"
)

// A check is the code of a Check. Each is listed in checks.
type check struct {
	name  Check
	doc   string   // what it refuses, in the words of docs/guard.md
	types []string // the tokens of the resource types that it looks at
	// prepare, which only a check on pairs needs, is called as a resource is declared. It must not block.
	prepare func(*resource)
	// run returns what is wrong with a resource, or nil. It may block: only that resource waits.
	run func(*resource) *finding
}

var checks = []*check{
	auroraZones, finalSnapshot, allProtocolsWithPorts, nonCanonicalCIDR, inlineAndSeparate, repeatedRule, autoscaledCount,
	exclusivePolicies, inlineBucketSetting, instanceGroups, taskInPreview,
}

// A finding is what a check has against a resource.
type finding struct{ fault, consequence, fix string }

// A resource is one registration that is being checked.
type resource struct {
	*engine.Registration
	*guard
	options    *pulumi.ResourceOptions
	component  pulumi.Resource // the Driftless component whose rule or route this is, or nil
	expected   []func()        // called when the checks have run; see conflicts.expect
	registered func()          // called when the resource has an ID to wait for
}

func (r *resource) String() string {
	// "aws:ec2/route:Route" is ec2.Route in Go.
	module, _, _ := strings.Cut(strings.TrimPrefix(r.Type, "aws:"), "/")
	return fmt.Sprintf("%s.%s %q", module, r.Type[strings.LastIndex(r.Type, ":")+1:], r.Name)
}

// ignores reports whether the resource's options ignore changes of an input.
func (r *resource) ignores(key string) bool {
	return slices.Contains(r.options.IgnoreChanges, key) || slices.Contains(r.options.IgnoreChanges, "*")
}

func (r *resource) kind() netentry.Kind { return netentry.Kinds[r.Type] }

// onExisting reports whether a component's entry is on a group that the component did not make.
func (r *resource) onExisting() bool {
	return r.component.PulumiResourceType() == "driftless:securitygroup:Existing"
}

// isOwner reports whether a type is a group, a route table or an ACL.
func isOwner(token string) bool { return netentry.Kinds[token].Inline != nil }

// typesNamed lists the types in netentry.Kinds whose token has one of the words.
func typesNamed(words ...string) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(netentry.Kinds)), func(token string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(token, word) })
	})
}
