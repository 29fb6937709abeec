package ecs

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/internal/unsent"
	"github.com/driftless-go/driftless/naming"
)

const (
	tasksPrincipal = "ecs-tasks.amazonaws.com"
	// trustPolicy lets an AWS service assume a role, but only on behalf of the role's own account.
	trustPolicy = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"Service":%q},` +
		`"Condition":{"StringEquals":{"aws:SourceAccount":%q}}}]}`

	// maxPolicyBytes is IAM's limit for all the inline policies of a role together.
	maxPolicyBytes = 10240
	// maxDoubled is the most values that a policy can name and still fit that limit twice, at
	// ARNs of ordinary length.
	maxDoubled = 32
)

// policy is what one role may do, once its inputs have resolved.
type policy struct {
	// role is the last part of its logical name, and field the argument that fills the policy.
	role, field string
	inputs      []pulumi.StringInput
	// entries is about how many ARNs and actions the arguments add.
	entries int
	grants  func(values, location) []grant
}

// newRole makes a role for an AWS service, unless one is given.
func (w *workload) newRole(c component.Child, principal string, given pulumi.StringInput) (role, error) {
	if given != nil {
		return role{name: component.Map(given, lastSegment), arn: given}, nil
	}
	own, err := component.Make(c, iam.NewRole, &iam.RoleArgs{
		NamePrefix:          pulumi.String(naming.Prefix(naming.IAMRole, c.Name)),
		AssumeRolePolicy:    component.Map(w.cluster, func(arn string) string { return fmt.Sprintf(trustPolicy, principal, locate(arn).account) }),
		PermissionsBoundary: component.Ptr(w.boundary),
		Tags:                component.Tags(w.tags),
	}, keepName, unsent.Refuse(w.base))
	if err != nil {
		return role{}, err
	}
	return role{own, own.Name, own.Arn}, nil
}

func (w *workload) addPolicies() error {
	if err := w.addPolicy(w.executionRole, executionPolicy(w.task, w.logARN)); err != nil {
		return err
	}
	if policy := taskPolicy(w.workloadConfig); policy.entries > 0 {
		return w.addPolicy(w.taskRole, policy)
	}
	return nil
}

func (w *workload) addPolicy(r role, p policy) error {
	text := render(append(p.inputs, w.logARN), func(v values) (string, error) {
		text, err := document(p.grants(v, locate(v.of(w.logARN))))
		if len(text) > maxPolicyBytes {
			return "", w.base.Errorf(p.field, "the %s role's policy has %d characters and IAM allows %d; name fewer resources, say by keeping several values in one JSON secret or by using a wildcard in Permissions",
				p.role, len(text), maxPolicyBytes)
		}
		return text, err
	})
	c := w.part(p.role)
	if p.entries <= maxDoubled {
		c = c.With(w.replacingPolicy(p.role, text))
	}
	resource, err := component.Make(c, iam.NewRolePolicy, &iam.RolePolicyArgs{NamePrefix: pulumi.String("driftless-"), Role: r.name, Policy: text})
	w.prerequisites = append(w.prerequisites, resource)
	return err
}

// replacingPolicy keeps the old policy beside the new one until the release has succeeded, so the
// tasks that still run, and those that a rollback starts, keep what they need.
func (w *workload) replacingPolicy(part string, text pulumi.StringInput) pulumi.ResourceOption {
	replacedBy, candidates := []string{"policy"}, w.deployed.inPlacePolicies
	if !slices.ContainsFunc(candidates, func(stored storedPolicy) bool { return strings.HasSuffix(stored.URN.Name(), "-"+part) }) {
		return pulumi.ReplaceOnChanges(replacedBy)
	}
	inPlace := late.Go(w.base.Ctx, func() (bool, error) {
		self, err := w.self.Wait()
		if err != nil {
			return false, err
		}
		wanted, err := late.Await(text)
		return wanted.Known && editsInPlace(state.Child(self, candidates, part).Document, wanted.Text), err
	})
	return late.Options(inPlace, func(inPlace bool, opts *pulumi.ResourceOptions) {
		if !inPlace {
			opts.ReplaceOnChanges = append(opts.ReplaceOnChanges, replacedBy...)
		}
	})
}

var cachedRepository = regexp.MustCompile(`:repository/[^"/]+/`)

// mayEditInPlace reports whether [editsInPlace] could hold for a deployed policy.
func mayEditInPlace(stored string) bool {
	return strings.Contains(stored, efsMount) || cachedRepository.MatchString(stored) && !strings.Contains(stored, pullThrough[0])
}

// editsInPlace reports whether the old policy should not stay beside the new one. That is so if it
// would go on denying a write to EFS that the new tasks need. It is also so if the two differ only
// in the grants that follow from the others.
func editsInPlace(stored, wanted string) bool {
	before, after := parseGrants(stored), parseGrants(wanted)
	if slices.ContainsFunc(before, func(g grant) bool { return g.deniesWrite() && !slices.ContainsFunc(after, g.equal) }) {
		return true
	}
	follows := func(g grant) bool { return g.deniesWrite() || slices.Equal(g.Actions, pullThrough) }
	return slices.EqualFunc(slices.DeleteFunc(before, follows), slices.DeleteFunc(after, follows), grant.equal)
}

func parseGrants(text string) []grant {
	var document struct{ Statement []grant }
	_ = json.Unmarshal([]byte(text), &document) // One that was edited by hand then differs.
	return document.Statement
}
