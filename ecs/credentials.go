package ecs

import (
	"cmp"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/secret"
	"github.com/driftless-go/driftless/internal/state"
)

// ECS reads a secret only when a task starts, so tasks must start anew once a database's has changed.

// versions maps the digest of a secret's ARN to the ID of its value, or to "" if a preview cannot tell.
type versions map[string]string

// findVersions waits for the databases' secrets that the containers name. For a service it refuses a
// password that AWS changes by itself, which no update is there to follow.
func (w *workload) findVersions() (versions, error) {
	found := versions{}
	for _, s := range w.task.secrets() {
		if s.store != secretsManager {
			continue
		}
		credentials := secret.Behind(w.base.Run, s.source)
		arn, err := late.Await(s.source)
		if w.task.inService && (credentials.Rotated || strings.Contains(arn.Text, ":secret:rds!")) && (s.key == nil || *s.key == "password") {
			return nil, w.base.Errorf("Secrets", "RDS changes a ManagedPassword every seven days, and running tasks would keep the old one; "+
				"connect through an RDS proxy or with IAM authentication, read the secret on each connection through Permissions, or remove ManagedPassword")
		}
		if err == nil && credentials.Version != nil && arn.Known {
			var version late.Text
			version, err = late.Await(credentials.Version)
			found[state.Digest(arn.Text)] = version.Text
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// trigger returns what the service's trigger must be for its tasks to have the versions, and false
// if a preview cannot tell. It has none until a secret first changes, so that following one is no deployment.
func (k carried) trigger(now versions) (_ string, known bool) {
	changed := false
	for key, version := range now {
		if last := k.versions[key]; last != "" && last != version {
			if version == "" {
				return "", false
			}
			changed = true
		}
	}
	// With the last one in it, a new trigger also differs from what a failed update has recorded.
	switch {
	case changed:
		return state.Digest(k.lastTrigger, now), true
	case k.unproven:
		// The provider waits for the tasks only when it deploys, and the route must wait for them.
		return state.Digest(k.lastTrigger), true
	}
	return k.lastTrigger, true
}

// triggers returns the service's input of that name. The provider never sends it, and deploys when it changes.
func (s *Service) triggers(k carried) pulumi.StringMapOutput {
	return late.Output[pulumi.StringMapOutput](s.workload.versions, func(now versions) pulumi.StringMapOutput {
		triggers := pulumi.StringMap{}
		if k.takenOver {
			triggers[takenOverKey] = pulumi.String("true")
		}
		if trigger, known := k.trigger(now); !known {
			triggers[secretsKey] = late.Unknown()
		} else if trigger != "" {
			triggers[secretsKey] = pulumi.String(trigger)
		}
		if len(triggers) == 0 {
			return pulumi.ToOutput(map[string]string(nil)).(pulumi.StringMapOutput)
		}
		return triggers.ToStringMapOutput()
	})
}

// releasedVersions returns the component's record of the versions that its tasks have. One that an
// update has left out of the service stays as it was.
func (s *Service) releasedVersions(existing late.Value[carried]) pulumi.Output {
	return late.Settled(s.released).ApplyT(func(string) (map[string]string, error) {
		k, errExisting := existing.Wait()
		now, errVersions := s.workload.versions.Wait()
		service, err := state.Of[storedService](s.Service)
		if trigger, _ := k.trigger(now); service.Triggers.Secrets != trigger {
			now = k.versions
		}
		return now, cmp.Or(errExisting, errVersions, err)
	})
}
