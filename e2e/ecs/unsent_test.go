package ecs_test

import (
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
)

func TestAnEditThatAWSRefusedOnceIsSentAgain(t *testing.T) {
	w := newWorld(t, unchecked, harness.NoPreview())
	boundary := w.AWS("iam", "CreatePolicy", proxy.Params{
		"PolicyName": "boundary", "PolicyDocument": `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}`,
	}).Text(".//Arn")
	cluster, schedule := ecs.ClusterArgs{}, "rate(1 hour)"
	scaled := func(least, cpuPercent, morningMost int) edit {
		window := mornings
		window.Max = morningMost
		return scale(ecs.Autoscale(least, 12, ecs.CPUPercent(cpuPercent)).During("mornings", window))
	}
	edits := []edit{balanced, scaled(2, 50, 40), func(s *setup) {
		s.Permissions = []ecs.Statement{{Actions: []string{"s3:GetObject"}, Resources: pulumi.ToStringArray([]string{"arn:aws:s3:::b/*"})}}
		_, s.err = ecs.NewCluster(s.ctx, "other", &cluster)
	}, func(s *setup) {
		s.err = w.task(s.ctx, "report", s.app, func(a *ecs.TaskArgs) { a.Schedule = schedule })
	}}
	w.Up(w.program(edits...))
	resend := func(action string, more ...edit) {
		edits = append(edits, more...)
		w.TryUp(w.program(edits...), harness.FailOn(action)).WantError(harness.InjectedFailure)
		assert.NotEmpty(t, w.UpAfterFailure(w.program(edits...)).Calls.Named(action), action)
		w.UpAgain().WantWrites()
	}
	resend("ModifyTargetGroupAttributes", func(s *setup) { s.LoadBalancer.DrainTime = 77 * time.Second })
	resend("ModifyTargetGroup", func(s *setup) { s.LoadBalancer.HealthPath = "/up" })
	resend("PutRetentionPolicy", func(s *setup) { s.LogRetentionDays = 365 })
	resend("PutRolePermissionsBoundary", func(s *setup) { s.PermissionsBoundaryARN = pulumi.String(boundary) })
	resend("ModifyRule", func(s *setup) { s.LoadBalancer.Hosts = []string{"web.example.com"} })
	resend("SetRulePriorities", func(s *setup) { s.LoadBalancer.Priority = 11 })
	resend("RegisterScalableTarget", scaled(3, 50, 40))
	resend("PutScalingPolicy", scaled(3, 60, 40))
	resend("PutScheduledAction", scaled(3, 60, 50))
	resend("PutRolePolicy", func(s *setup) { s.Permissions[0].Actions = []string{"s3:PutObject"} })
	cluster.Insights = ecs.InsightsEnhanced
	resend("UpdateCluster")

	edits = append(edits, func(s *setup) { s.LoadBalancer.HealthPath = "/ready" })
	w.TryUp(w.program(edits...), harness.FailOn("ModifyTargetGroup")).WantError(harness.InjectedFailure)
	edits = append(edits, func(s *setup) { s.LoadBalancer.DrainTime = 88 * time.Second })
	w.UpAfterFailure(w.program(edits...)).WantWrites("ModifyTargetGroup", "ModifyTargetGroupAttributes")

	schedule = "rate(2 hours)"
	w.TryUp(w.program(edits...), harness.FailWrite(1)).WantError(harness.InjectedFailure)
	assert.Len(t, w.UpAfterFailure(w.program(edits...)).Writes(), 1)
}

func TestTheDefaultDoesNotShortenARetentionThatTheStateMissed(t *testing.T) {
	w := newWorld(t, unchecked, harness.NoPreview())
	group := w.Up(w.program()).State.OfType("LogGroup")[0].Outputs["name"]
	w.AWS("logs", "PutRetentionPolicy", proxy.Params{"logGroupName": group, "retentionInDays": 400})
	w.Up(w.program(), harness.Flags("--refresh")).WantWrites()
	w.AWS("logs", "PutRetentionPolicy", proxy.Params{"logGroupName": group, "retentionInDays": 7})
	w.Refresh()
	w.Up(w.program()).WantWrites("PutRetentionPolicy")

	// The state takes the 7 although AWS has refused it.
	w.Up(w.program(func(s *setup) { s.LogRetentionDays = 365 }))
	w.TryUp(w.program(func(s *setup) { s.LogRetentionDays = 7 }), harness.FailOn("PutRetentionPolicy")).WantError(harness.InjectedFailure)
	w.Up(w.program(), harness.Flags("--refresh")).WantWrites()
}

func TestALogGroupsKeyIsEditedInPlace(t *testing.T) {
	w := newWorld(t, harness.NoPreview())
	const policy = `{"Statement": [{"Effect": "Allow", "Principal": {"Service": "logs.amazonaws.com"}, "Action": "kms:*", "Resource": "*"}]}`
	withNewKey := func() pulumi.RunFunc {
		key := w.AWS("kms", "CreateKey", proxy.Params{"Policy": policy}).Text("KeyMetadata.Arn")
		return w.program(func(s *setup) { s.LogKMSKeyARN = pulumi.String(key) })
	}
	w.Up(w.program(), unchecked)
	w.Up(withNewKey(), unchecked).WantWrites("AssociateKmsKey")
	w.Up(withNewKey()).WantWrites("AssociateKmsKey")
	w.TryUp(w.program(), harness.FailOn("DisassociateKmsKey")).WantError(harness.InjectedFailure)
	w.UpAfterFailure(w.program()).WantWrites("DisassociateKmsKey")
}
