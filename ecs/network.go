package ecs

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

func checkGroup(p *check.Problems, field string, group *securitygroup.Group) *securitygroup.Group {
	if group == nil || check.Missing(group.ID) {
		p.Addf(field, "is not set; give what securitygroup.New returned, or securitygroup.NewExisting for a group made elsewhere")
	}
	return group
}

// groupOptions is what the component around a workload adds to its group.
type groupOptions struct {
	// role tells the group from one that the user gave the same name.
	role       string
	takingOver bool
	// client may reach the tasks on the ports. It may be nil.
	client *securitygroup.Group
	ports  traffic.Ports
}

// addGroup makes the tasks' group, and the openings that the arguments imply. Its own side of
// the client's and the file systems' is given to the constructor, so that the group's ID waits for it.
func (w *workload) addGroup(o groupOptions) (err error) {
	client, ports := o.client, o.ports
	args := &securitygroup.Args{VpcID: w.vpc, Egress: w.egress, Tags: w.tags}
	if client != nil {
		args.Ingress = []securitygroup.Rule{{Ports: ports, Peer: client}}
	}
	fileSystems := w.task.fileSystems()
	for _, v := range fileSystems {
		args.Egress = append(args.Egress, securitygroup.Rule{Ports: traffic.NFS, Peer: v.efs.Group})
	}
	name, opts := w.base.Inner(o.role, o.takingOver)
	if w.group, err = securitygroup.New(w.base.Ctx, name, args, opts...); err != nil {
		return err
	}

	// Tasks also wait for the other side of each.
	if client != nil {
		if err := client.AllowTo(w.group, ports); err != nil {
			return err
		}
		w.prerequisites = append(w.prerequisites, client.RulesWith(w.group)...)
	}
	for _, v := range fileSystems {
		if err := v.efs.Group.AllowFrom(w.group, traffic.NFS); err != nil {
			return err
		}
		w.prerequisites = append(w.prerequisites, v.efs.Group.RulesWith(w.group)...)
	}
	for _, o := range w.task.openings {
		if err := w.group.AllowTo(o.peer, o.ports...); err != nil {
			return err
		}
		w.prerequisites = append(w.prerequisites, w.group.RulesWith(o.peer)...)
	}
	w.prerequisites = append(w.prerequisites, w.task.called...)
	return nil
}

// groupIDs lists the security groups that tasks join.
func (w *workload) groupIDs() pulumi.StringArrayInput {
	if w.groups == nil {
		return pulumi.StringArray{w.group.ID}
	}
	return pulumi.All(w.group.ID, w.groups).ApplyT(func(values []any) []string {
		return sortedSet(append([]string{values[0].(string)}, values[1].([]string)...))
	}).(pulumi.StringArrayOutput)
}
