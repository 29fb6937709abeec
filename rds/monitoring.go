package rds

import (
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/logs"
	"github.com/driftless-go/driftless/internal/unsent"
	"github.com/driftless-go/driftless/naming"
)

func (s *settings) checkLogs(p *check.Problems) {
	var exports []string
	for i, given := range s.LogExports {
		log := strings.ToLower(strings.TrimSpace(given))
		if !slices.Contains(s.Engine.logs, log) {
			p.Addf(check.Index("LogExports", i), "%s is not a log of %s; choose from %q", check.Quote(given), s.Engine.name, s.Engine.logs)
		}
		exports = append(exports, log)
	}
	slices.Sort(exports)
	s.LogExports = slices.Compact(exports)
}

func (s *settings) checkMonitoring(p *check.Problems) {
	if days := s.PerformanceInsightsDays; days != leastInsightsDays && days != 731 && (days < 0 || days > 731 || days%31 != 0) {
		p.Addf("PerformanceInsightsDays", "AWS does not offer %d; give 7, 731, or a multiple of 31 below that", days)
	}
	if s.MonitoringInterval%time.Second != 0 || !slices.Contains([]int{0, 1, 5, 10, 15, 30, 60}, s.monitoringSeconds()) {
		p.Addf("MonitoringInterval", "AWS does not offer %s; give 1, 5, 10, 15, 30 or 60 times time.Second", s.MonitoringInterval)
	}
}

// leastInsightsDays is the history that Performance Insights keeps at no charge.
const leastInsightsDays = 7

// judgeInsights stops an argument that is left out from discarding a history that someone has paid for.
func (s *settings) judgeInsights(f *findings, was existing) {
	switch days := s.PerformanceInsightsDays; {
	case was.insightsDays <= max(days, leastInsightsDays):
	case days == 0:
		f.Addf("PerformanceInsightsDays", "is not set, so the history of up to %d days would be lost; write %[1]d to keep it, or deploy %d first if that is meant", was.insightsDays, leastInsightsDays)
	default:
		f.warnf("PerformanceInsightsDays goes from %d to %d, so the history that is older than %[2]d days is lost.", was.insightsDays, days)
	}
}

func (s *settings) monitoringSeconds() int { return int(s.MonitoringInterval / time.Second) }

func (s *settings) logExports() pulumi.StringArrayInput {
	if len(s.LogExports) == 0 {
		return nil
	}
	return pulumi.ToStringArray(s.LogExports)
}

// addLogGroups makes the groups that a database exports to. It must wait for them: otherwise RDS
// makes its own, which never expire. part gives the child for a group.
func (b *builder) addLogGroups(identifier pulumi.StringOutput, part func(parts ...string) component.Child) ([]pulumi.Resource, error) {
	var groups []pulumi.Resource
	for _, log := range b.LogExports {
		path := component.Map(identifier, func(id string) string { return b.kind.logPath + id + "/" + log })
		c := part("logs", log)
		if !b.Disposable {
			c = c.With(pulumi.RetainOnDelete(true))
		}
		if b.plan != nil {
			c = adopt.Find(b.base, c, func() (adopt.Origin, error) { return b.logGroupOrigin(path) })
		}
		retention, keepRetention := logs.Retention(b.base, c, b.LogRetentionDays)
		group, err := component.Make(c, cloudwatch.NewLogGroup, &cloudwatch.LogGroupArgs{
			Name: component.Ptr(path), RetentionInDays: retention, Tags: b.tags,
		}, pulumi.IgnoreChanges([]string{"kmsKeyId", "logGroupClass"}), keepRetention, unsent.Refuse(b.base))
		if err != nil {
			return nil, err
		}
		groups = append(groups, group)
	}
	return groups, nil
}

func (b *builder) ownPart(parts ...string) component.Child { return b.base.Part(nil, parts...) }

// logGroupOrigin finds the group that a live database already has, from RDS or from an earlier export.
func (b *builder) logGroupOrigin(path pulumi.StringInput) (adopt.Origin, error) {
	p, err := b.plan.Wait()
	if p.before == nil {
		return adopt.Origin{}, err
	}
	name, err := late.Await(path)
	held := named(b.deployed.logGroups, name.Text)
	switch {
	case !name.Known || held.Exists() && b.TakeOver == "":
		return adopt.Origin{}, err
	case held.Exists():
		return adopt.Origin{URN: held.URN}, nil
	}
	found, err := component.Lookup(b.base, cloudwatch.GetLogGroups, &cloudwatch.GetLogGroupsArgs{LogGroupNamePrefix: &name.Text})
	if err != nil || !slices.Contains(found.LogGroupNames, name.Text) {
		return adopt.Origin{}, err
	}
	return adopt.Origin{ImportID: name.Text}, nil
}

func (b *builder) addMonitoringRole() error {
	if b.MonitoringInterval == 0 {
		return nil
	}
	c := b.ownPart("monitoring")
	role, err := component.Make(c, iam.NewRole, &iam.RoleArgs{
		NamePrefix: b.prefix(naming.IAMRole), Description: b.description(), Tags: b.tags,
		AssumeRolePolicy: trustPolicy("monitoring.rds.amazonaws.com", "StringEquals", b.out.SubnetGroup.Arn),
	}, keepName)
	if err != nil {
		return err
	}
	attachment, err := component.Make(c, iam.NewRolePolicyAttachment, &iam.RolePolicyAttachmentArgs{
		Role: role.Name,
		PolicyArn: component.Map(role.Arn, func(arn string) string {
			return "arn:" + locationOf(arn).partition + ":iam::aws:policy/service-role/AmazonRDSEnhancedMonitoringRole"
		}),
	})
	if err != nil {
		return err
	}
	b.monitoringARN = late.NewGate(b.base.Run, attachment).After(role.Arn)
	return nil
}
