package ecs_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/appautoscaling"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
)

const autoscaling = "application-autoscaling"

var mornings = ecs.Window{Start: "cron(0 8 ? * MON-FRI *)", End: "cron(0 12 ? * MON-FRI *)", TimeZone: "Europe/Paris", Min: 20, Max: 40}

func (w *world) scalingKey() proxy.Params {
	return proxy.Params{"ServiceNamespace": "ecs", "ScalableDimension": "ecs:service:DesiredCount", "ResourceId": w.scalingID()}
}

// bounds returns those in force, or " to " if the exported service has no target.
func (w *world) bounds() string {
	found := w.AWS(autoscaling, "DescribeScalableTargets", proxy.Params{"ServiceNamespace": "ecs", "ResourceIds": []any{w.scalingID()}})
	return found.Text("ScalableTargets.0.MinCapacity") + " to " + found.Text("ScalableTargets.0.MaxCapacity")
}

// fire does what AWS does when the time of a scheduled action has come.
func (w *world) fire(name string) {
	params := w.scalingKey()
	params["ScheduledActionNames"] = []any{name}
	action := w.AWS(autoscaling, "DescribeScheduledActions", params).JSON["ScheduledActions"].([]any)[0].(map[string]any)
	params = w.scalingKey()
	for bound, value := range action["ScalableTargetAction"].(map[string]any) {
		params[bound] = value
	}
	w.AWS(autoscaling, "RegisterScalableTarget", params)
}

// settles takes in what AWS has done by itself, and then wants three rounds without a change.
func (w *world) settles() {
	w.t.Helper()
	w.Refresh()
	w.UpAgain(unchecked).WantNothing()
	w.Rounds(2)
}

func TestAWindowsBoundsStayInForce(t *testing.T) {
	w := newWorld(t)
	during := func(least, most int) pulumi.RunFunc {
		return w.program(scale(ecs.Autoscale(least, most).During("mornings", mornings)))
	}
	w.Up(during(2, 12), unchecked)
	w.fire("mornings-start")
	w.settles()
	assert.Equal(t, []string{"20 to 40", "20"}, []string{w.bounds(), w.live("desiredCount")})

	w.Up(during(3, 30)).WantWrites("RegisterScalableTarget", "PutScheduledAction")
	assert.Equal(t, "3 to 30", w.bounds(), "an edit takes effect")
	w.fire("mornings-start")
	w.fire("mornings-end")
	assert.Equal(t, "3 to 30", w.bounds())

	// With its window gone, nothing would end the bounds that are in force.
	w.fire("mornings-start")
	without := w.program(scale(ecs.Autoscale(3, 30)))
	w.TryPreview(without).WantError("the bounds in force are 20 to 40", "--refresh")
	w.Up(without, harness.Flags("--refresh"))
	assert.Equal(t, "3 to 30", w.bounds())
}

func rawAction(ctx *pulumi.Context, target *appautoscaling.Target) error {
	_, err := appautoscaling.NewScheduledAction(ctx, "rush", &appautoscaling.ScheduledActionArgs{
		Name: pulumi.String("rush"), ResourceId: target.ResourceId, ServiceNamespace: target.ServiceNamespace, ScalableDimension: target.ScalableDimension,
		Schedule:             pulumi.String(mornings.Start),
		ScalableTargetAction: appautoscaling.ScheduledActionScalableTargetActionArgs{MinCapacity: pulumi.Int(20), MaxCapacity: pulumi.Int(40)},
	})
	return err
}

// rawScaling leaves the count to a raw target, with a policy for CPU and whatever more adds.
func rawScaling(more func(*pulumi.Context, *appautoscaling.Target) error) edit {
	return func(s *setup) {
		s.opts = append(s.opts, pulumi.IgnoreChanges([]string{"desiredCount"}))
		s.then = func(service *ecs.Service) error {
			target, err := rawTarget(s.ctx, service.Name)
			if err == nil && more != nil {
				err = more(s.ctx, target)
			}
			return errors.Join(err, rawPolicy(s.ctx, target))
		}
	}
}

func TestMovingBetweenAutoscaleAndARawTarget(t *testing.T) {
	w := newWorld(t)
	auto := scale(ecs.Autoscale(2, 12))
	w.Up(w.program(auto), unchecked)
	w.change("desiredCount", 7)

	toRaw := w.Up(w.program(rawScaling(nil)))
	assert.Empty(t, toRaw.Writes().Named("DeregisterScalableTarget", "UpdateService"))
	assert.Equal(t, []string{"2 to 10", "7", w.scalingID() + " keep-busy"}, append([]string{w.bounds(), w.live("desiredCount")}, w.policies()...))

	back := w.Up(w.program(auto))
	assert.Empty(t, back.Writes().Named("DeregisterScalableTarget", "DeleteScalingPolicy", "UpdateService"))
	assert.Equal(t, []string{"2 to 12", w.scalingID() + " keep-busy"}, append([]string{w.bounds()}, w.policies()...))

	// A second resource for the target can be added, but deleting it would deregister the first.
	twin := w.Up(w.program(auto, func(s *setup) {
		s.then = func(service *ecs.Service) error {
			_, err := rawTarget(s.ctx, service.Name)
			return err
		}
	}), unchecked, harness.SkipForecast("stacktest calls the twin a collision, which AWS accepts"))
	w.TryPreview(w.program(auto)).WantError(fmt.Sprintf("pulumi state delete --target-dependents '%s'", twin.Changes()[0].URN))
}

func TestARawActionsBoundsStayInForceOnOurTargetAndNotOnARawOne(t *testing.T) {
	w := newWorld(t)
	w.Up(w.program(rawScaling(rawAction)), unchecked)
	w.fire("rush")
	w.Refresh()
	w.UpAgain(unchecked).WantWrites("RegisterScalableTarget")
	assert.Equal(t, []string{"2 to 10", "10"}, []string{w.bounds(), w.live("desiredCount")}, "the control drops half its tasks")

	w.Up(w.program(scale(ecs.Autoscale(2, 10)), func(s *setup) {
		s.then = func(service *ecs.Service) error { return rawAction(s.ctx, service.ScalingTarget) }
	}), unchecked)
	w.fire("rush")
	w.settles()
	assert.Equal(t, []string{"20 to 40", "20"}, []string{w.bounds(), w.live("desiredCount")})
}

func TestAQueueWorkerConvergesAtEveryCount(t *testing.T) {
	w := newWorld(t)
	busy := ecs.Track(ecs.CloudWatchMetric{Namespace: "Shop", Name: "Busy", Dimensions: pulumi.StringMap{"pool": pulumi.String("a")}}, 0.5)
	jobs, mail := ecs.QueueBacklog(pulumi.String("jobs"), 100), ecs.QueueBacklog(pulumi.String("mail"), 100)
	w.Up(w.program(scale(ecs.Autoscale(0, 20, jobs))), unchecked)
	assert.Equal(t, []string{"0 to 20", "0"}, []string{w.bounds(), w.live("desiredCount")})
	assert.ElementsMatch(t, []string{w.scalingID() + " queue", w.scalingID() + " first-task"}, w.policies())

	w.change("desiredCount", 9)
	w.settles()
	w.change("desiredCount", 0)
	w.wantOnly(w.Up(w.program(scale(ecs.Autoscale(0, 20, jobs, mail, busy)))), "PutScalingPolicy", "PutMetricAlarm")
	assert.Equal(t, "0", w.live("desiredCount"))

	fewer := w.program(scale(ecs.Autoscale(0, 20, jobs, busy)))
	w.TryUp(fewer, harness.FailOn("PutMetricAlarm"), harness.NoPreview()).WantError(harness.InjectedFailure)
	assert.NotEmpty(t, w.UpAfterFailure(fewer).Calls.Named("PutMetricAlarm"))

	w.wantOrder(w.Up(w.program(scale(ecs.Autoscale(1, 20, jobs, busy))), unchecked), "RegisterScalableTarget", "DeleteAlarms", "DeleteScalingPolicy")
}

func TestControlARawServiceLosesTheTasksThatScalingAdded(t *testing.T) {
	w := newWorld(t, unchecked)
	w.Up(w.rawService(w.newRevision("legacy", nil)), harness.NoPreview())
	w.change("desiredCount", 9)
	w.Refresh()
	w.UpAgain().WantWrites("UpdateService")
	assert.Equal(t, "3", w.live("desiredCount"))
}
