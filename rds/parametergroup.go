package rds

import (
	"fmt"
	"slices"
	"strings"

	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/internal/unsent"
	"github.com/driftless-go/driftless/naming"
)

// addParameterGroups makes each group even without parameters, because changing to another takes a reboot.
func (b *builder) addParameterGroups() (err error) {
	g, family := b.instanceGroup(), pulumi.String(b.Engine.family())
	instanceList, _ := b.parameterInputs(g)
	b.out.ParameterGroup, err = component.Make(b.groupChild(g), awsrds.NewParameterGroup, &awsrds.ParameterGroupArgs{
		NamePrefix: b.prefix(naming.DBGroup), Description: b.description(), Family: family, Parameters: instanceList, Tags: b.tags,
	})
	if err != nil {
		return err
	}
	if b.follow(g, b.out.ParameterGroup, b.out.ParameterGroup.Name, "appliedInstanceParameters"); b.kind != clusters {
		return nil
	}

	g = b.clusterGroup()
	_, clusterList := b.parameterInputs(g)
	b.clusterParameterGroup, err = component.Make(b.groupChild(g), awsrds.NewClusterParameterGroup, &awsrds.ClusterParameterGroupArgs{
		NamePrefix: b.prefix(naming.DBGroup), Description: b.description(), Family: family, Parameters: clusterList, Tags: b.tags,
	})
	if err == nil {
		b.follow(g, b.clusterParameterGroup, b.clusterParameterGroup.Name, "appliedParameters")
	}
	return err
}

// follow makes the database wait for a group, and records in an output of the component what AWS has accepted for it.
func (b *builder) follow(g parameterGroup, group pulumi.CustomResource, name pulumi.StringOutput, output string) {
	b.groups.Add(group)
	if b.tellOfReboot(g, name); len(g.declared) > 0 {
		b.outputs[output] = name.ApplyT(func(string) ([]string, error) { return b.applied(g, group) })
	}
}

// parameterInputs returns a group's parameters, with the one for TLS, as either type of group takes them. None stay nil.
func (b *builder) parameterInputs(g parameterGroup) (awsrds.ParameterGroupParameterArrayOutput, awsrds.ClusterParameterGroupParameterArrayOutput) {
	instance := late.Output[awsrds.ParameterGroupParameterArrayOutput](b.plan, func(planned plan) (list []awsrds.ParameterGroupParameter) {
		for _, p := range b.withTLS(g, planned.tlsOptional).declared {
			list = append(list, awsrds.ParameterGroupParameter{Name: p.Name, Value: p.Value, ApplyMethod: &p.Method})
		}
		return list
	})
	return instance, instance.ApplyT(func(given []awsrds.ParameterGroupParameter) (list []awsrds.ClusterParameterGroupParameter) {
		for _, p := range given {
			list = append(list, awsrds.ClusterParameterGroupParameter(p))
		}
		return list
	}).(awsrds.ClusterParameterGroupParameterArrayOutput)
}

// groupChild names a group by its major version, so a major upgrade makes a new one, and the old
// one goes only after the database has left it.
//
// For a parameter at its default AWS reads back an apply method of its own or, in a cluster's group,
// nothing. Both would diff for ever, so the list is ignored while no value differs, in the state or
// in AWS. Once a group has been seen to read back exactly, it needs neither that nor the read.
func (b *builder) groupChild(g parameterGroup) component.Child {
	parts := []string{"parameters", b.Engine.major()}
	c := b.ownPart(parts...).With(pulumi.IgnoreChanges([]string{"name", "namePrefix", "description"}), unsent.Refuse(b.base))
	if b.TakeOver != "" {
		c = adopt.From(c, b.plan, func(p plan) adopt.Origin { return p.parameterGroups[g.token] })
	}
	stored := state.Child(b.self, b.deployed.parameterGroups[g.token], parts...)
	if len(g.declared) == 0 || !stored.Exists() {
		return c
	}
	g = b.withTLS(g, state.Child(b.self, b.deployed.ids, "id").tlsOptional())
	if len(g.edited(stored.Parameters, b.mayBeOmitted(g, stored.Name))) > 0 {
		return c
	}
	if b.base.Ctx.RunningWithMocks() { // They have nothing but the state.
		return c.With(pulumi.IgnoreChanges([]string{"parameters"}))
	}
	exact := state.Digest(stored.Name, g.declared)
	if slices.Contains(state.Component(b.self, b.deployed.components).Exact, exact) {
		b.exact = append(b.exact, pulumi.String(exact))
		return c
	}
	live := late.Go(b.base.Ctx, func() ([]parameter, error) {
		return b.readParameters(g.token, stored.Name, append(parts, state.AsRead)...)
	})
	b.exact = append(b.exact, late.Output[pulumi.StringOutput](live, func(has []parameter) string {
		if g.readsBackExactly(has) {
			return exact
		}
		return ""
	}))
	return c.With(late.Options(live, func(has []parameter, opts *pulumi.ResourceOptions) {
		// What is not listed here is at its default, unless it is in the state only because an update failed.
		if len(g.edited(has, b.wasApplied(stored.Name))) == 0 {
			opts.IgnoreChanges = append(opts.IgnoreChanges, "parameters")
		}
	}))
}

func appliedEntry(group string, p parameter) string { return group + " " + p.Name + "=" + p.Value }

// wasApplied returns a function that reports whether an earlier update set a parameter of a group.
func (b *builder) wasApplied(group string) func(parameter) bool {
	return func(p parameter) bool {
		entry := appliedEntry(group, p)
		return slices.ContainsFunc(b.deployed.components, func(r storedComponent) bool {
			return slices.Contains(r.Applied, entry) || slices.Contains(r.AppliedToInstances, entry)
		})
	}
}

// mayBeOmitted is wasApplied for a group's own outputs, where only a cluster's omits a parameter at its default.
func (b *builder) mayBeOmitted(g parameterGroup, group string) func(parameter) bool {
	return func(p parameter) bool { return g.token == clusterParameterGroupToken && b.wasApplied(group)(p) }
}

// applied returns the record for wasApplied. It goes by the group's outputs, so an update that fails
// or that skips the group records nothing new.
func (b *builder) applied(g parameterGroup, resource pulumi.CustomResource) (record []string, err error) {
	group, err := state.Of[storedParameterGroup](resource)
	values := valuesOf(group.Parameters)
	var unlisted []string
	for _, p := range g.declared {
		if values[p.Name] != p.Value {
			if !b.mayBeOmitted(g, group.Name)(p) {
				continue
			}
			unlisted = append(unlisted, p.Name)
		}
		record = append(record, appliedEntry(group.Name, p))
	}
	if len(unlisted) > 0 {
		b.base.Warn(fmt.Sprintf("Parameters: AWS reports %s at the engine's default. If that is the value you wrote, remove the line. If someone reset it, the next edit of Parameters sets it again.", strings.Join(unlisted, ", ")))
	}
	return record, err
}

// tellOfReboot warns, in the update that makes it, of an edit that has no effect yet.
func (b *builder) tellOfReboot(g parameterGroup, groupName pulumi.StringOutput) {
	groupName.ApplyT(func(name string) bool {
		stored := b.deployed.parameterGroup(g.token, name)
		waiting := slices.DeleteFunc(g.edited(stored.Parameters, b.mayBeOmitted(g, name)), b.Engine.dynamic)
		if stored.Exists() && len(waiting) > 0 {
			b.base.Warn(fmt.Sprintf("%s: the edit of %s takes effect at the next reboot, which this update does not cause. Reboot each instance when it suits, with `aws rds reboot-db-instance`.", g.field, strings.Join(waiting, ", ")))
		}
		return true
	})
}
