package rds

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

// planTakeOver reads the database and finds where each child comes from, or what forbids taking it over.
func (b *builder) planTakeOver() (p plan, err error) {
	l, err := b.describeAll(b.TakeOver)
	if err != nil {
		return p, b.base.Errorf("TakeOver", "cannot read %q from AWS; check the identifier and the account, and %s: %v", b.TakeOver, regionAdvice, err)
	}
	f, in, err := b.startJudging()
	if err != nil {
		return p, err
	}
	holder, subnets := b.deployed.holder(b.kind.rawToken, l.arn), named(b.deployed.subnetGroups, l.subnetGroup)
	p = plan{self: b.self, main: adopt.Found(holder.URN, b.TakeOver), subnetGroup: adopt.Found(subnets.URN, l.subnetGroup)}
	p.tlsOptional = state.Child(b.self, b.deployed.ids, "id").tlsOptional()
	if state.Ours(subnets.URN) && !state.Ours(holder.URN) && !b.self.Owns(subnets.URN, "subnets") {
		f.Addf("TakeOver", "the subnet group %s belongs to %s of another component, and each needs its own; leave this database as it is, or restore a snapshot of it with Restore", l.subnetGroup, subnets.URN.Name())
	}
	// The provider refuses a subnet group beside a source that is not an ARN, as one in the same region is not.
	if i := l.primary; i != nil && i.ReplicateSourceDb != "" && !strings.HasPrefix(i.ReplicateSourceDb, "arn:") {
		f.Addf("TakeOver", "%s is a replica of %q; take over that one, and list this one in Replicas", b.TakeOver, i.ReplicateSourceDb)
	}
	found := holder
	if !holder.Exists() {
		if found, err = b.readInstance(l); err != nil {
			return p, b.base.Errorf("TakeOver", "reading %q from AWS: %v", b.TakeOver, err)
		}
	}
	l.askedVersion, l.iam = holder.AskedVersion, l.iam || found.IAM
	l.identifier, l.support = b.TakeOver, holder.Support
	l.insightsDays = insightsDays(append(b.deployed.withMembers(b.TakeOver, l.arn), found)...)
	if b.judge(f, l.existing, in) {
		p.before = &l.existing
	}
	// Once the database is the component's, a difference is an ordinary edit.
	settled := b.self.Owns(holder.URN)
	p.members = b.matchMembers(f, b.self, b.deployed, l.members, settled)
	p.passwordKeepers = b.planPassword(f, b.self, holder, in)
	all := b.adoptedInstances(l, p.members)
	var w late.Waiter
	if !settled {
		if b.ExtraSecurityGroupIDs != nil {
			in.groups = late.Get[[]string](&w, b.ExtraSecurityGroupIDs.ToStringArrayOutput())
		}
		b.compareSettings(f.Problems, l, p.members)
		b.compareTags(f.Problems, l, all)
		compareNetwork(f.Problems, l, all, in)
	}
	p.parameterGroups, err = b.compareParameters(f, l, all, settled)
	return p, cmp.Or(w.Err, err, f.deliver(b.base))
}

// adoptedInstances returns the primary, if there is one, and the members that have a key.
func (c *config) adoptedInstances(l live, members map[string]adopted) (all []*awsrds.LookupInstanceResult) {
	if l.primary != nil {
		all = append(all, l.primary)
	}
	for _, m := range c.members {
		if found := members[m.key].live; found != nil {
			all = append(all, found)
		}
	}
	return all
}

// compareSettings refuses the differences that would cut off a client, or lose data or a safeguard.
func (c *config) compareSettings(p *check.Problems, l live, members map[string]adopted) {
	keep := func(differs bool, field, value string) {
		if differs {
			p.Addf(field, "differs from the live database; write %s: %s to take it over, and edit that afterwards", field, value)
		}
	}
	keep(l.engine == c.Engine.name && later(c.Engine.version, l.version), "Engine", fmt.Sprintf("rds.%s(%q)", c.Engine.constructor, l.version))
	keep(l.port != c.Port, "Port", fmt.Sprint(l.port))
	keep(l.backupDays > c.BackupRetentionDays, "BackupRetentionDays", fmt.Sprint(l.backupDays))
	if l.primary != nil && l.backupDays == 0 && !c.WaitForMaintenanceWindow {
		p.Addf("WaitForMaintenanceWindow", "the live database has no backups, and turning them on restarts it; set this, so that AWS does so in the maintenance window")
	}
	keep(l.iam && !c.IAMAuthentication, "IAMAuthentication", "true")
	keep(l.managedPassword != c.ManagedPassword, "ManagedPassword", fmt.Sprint(l.managedPassword))
	keep(len(missing(l.logs, c.LogExports)) > 0, "LogExports", fmt.Sprintf("%#v", l.logs))
	if len(l.logs) > 0 && c.LogRetentionDays == 0 {
		p.Addf("LogRetentionDays", "is not set, so logs older than %d days would be deleted; give a number of days, or rds.KeepLogsForever", check.DefaultLogDays)
	}
	all := c.adoptedInstances(l, members)
	keep(!c.PublicIP && slices.ContainsFunc(all, func(i *awsrds.LookupInstanceResult) bool { return i.PubliclyAccessible }), "PublicIP", "true")
	for _, m := range c.members {
		if i := members[m.key].live; i != nil {
			keep(i.DbInstanceClass != m.Class, check.Key(c.kind.membersField, m.key)+".Class", fmt.Sprintf("%q", i.DbInstanceClass))
		}
	}
	if i := l.primary; i != nil {
		keep(i.DbInstanceClass != c.class, "Class", fmt.Sprintf("%q", i.DbInstanceClass))
		if len(c.options) > 0 && slices.ContainsFunc(i.OptionGroupMemberships, isCustomOptionGroup) {
			p.Addf("Options", "the live database has the option group %s, and would leave it; remove Options to take it over with that group", strings.Join(i.OptionGroupMemberships, ", "))
		}
		keep(i.MultiAz && !c.multiAZ, "MultiAZ", "true")
		keep(i.StorageType != c.storage.class, "StorageType", fmt.Sprintf("%q", i.StorageType))
		keep(i.MaxAllocatedStorage > 0 && c.storage.maxGiB == 0, "MaxStorageGiB", fmt.Sprint(i.MaxAllocatedStorage))
	} else if len(all) > 0 {
		keep(all[0].StorageType == ioOptimized && c.storage.class != ioOptimized, "IOOptimized", "true")
	}
}

// compareTags refuses to drop a tag, on which a backup plan or an access policy may rest. It names
// only keys, as a value may be a secret of the stack.
func (b *builder) compareTags(p *check.Problems, l live, all []*awsrds.LookupInstanceResult) {
	tags := map[string]string{}
	maps.Copy(tags, l.tags)
	for _, i := range all {
		maps.Copy(tags, i.Tags)
	}
	if lost := adopt.LostTags(b.base, tags, b.Tags); len(lost) > 0 {
		p.Addf("Tags", "the live database has %q, which would be lost; declare them, and remove any that you do not want in a later update", lost)
	}
}

func compareNetwork(p *check.Problems, l live, all []*awsrds.LookupInstanceResult, in resolved) {
	if l.subnetGroup == "default" {
		p.Addf("TakeOver", `the database is in the subnet group "default", which the provider cannot manage; restore a snapshot of it with Restore instead`)
	}
	keep := func(field, use string, has, declared []string) {
		if dropped := missing(has, declared); len(dropped) > 0 {
			p.Addf(field, "the live database has %q, which %s; list them to take it over, beside nothing that this update creates, and remove them afterwards", dropped, use)
		}
	}
	groups := slices.Clone(l.securityGroupIDs)
	for _, i := range all {
		groups = append(groups, i.VpcSecurityGroups...)
	}
	keep("SubnetIDs", "an instance may be using", l.subnetIDs, in.subnets)
	keep("ExtraSecurityGroupIDs", "let its clients in", groups, in.groups)
}

// missing returns what is in has and not in declared, sorted.
func missing(has, declared []string) []string {
	found := slices.DeleteFunc(slices.Clone(has), func(value string) bool { return slices.Contains(declared, value) })
	slices.Sort(found)
	return slices.Compact(found)
}

// compareParameters refuses to drop a parameter. A raw group of this stack becomes the
// component's. Any other may be shared, so it is left alone and the database moves to a new one.
func (b *builder) compareParameters(f *findings, l live, all []*awsrds.LookupInstanceResult, settled bool) (origins map[string]adopt.Origin, err error) {
	var names []string
	for _, i := range all {
		names = append(names, i.DbParameterGroups...)
	}
	origins = map[string]adopt.Origin{}
	origins[parameterGroupToken], err = b.compareGroups(f, b.instanceGroup(), missing(names, nil), settled)
	if err == nil && l.primary == nil {
		origins[clusterParameterGroupToken], err = b.compareGroups(f, b.clusterGroup(), []string{l.clusterGroup}, settled)
	}
	return origins, err
}

func (b *builder) compareGroups(f *findings, g parameterGroup, names []string, settled bool) (origin adopt.Origin, err error) {
	made := state.Child(b.self, b.deployed.parameterGroups[g.token], "parameters", b.Engine.major()).Exists()
	for _, name := range names {
		holder := b.deployed.parameterGroup(g.token, name)
		if holder.Exists() && !made && !state.Ours(holder.URN) {
			origin.URN, made = holder.URN, true
		}
		if settled {
			continue
		}
		list := holder.Parameters
		if !holder.Exists() && !strings.HasPrefix(name, "default.") {
			if list, err = b.readParameters(g.token, name, "parameters", name, state.AsFound); err != nil {
				return origin, b.base.Errorf("TakeOver", "reading the parameter group %s: %v", name, err)
			}
		}
		has, declared := valuesOf(list), valuesOf(g.declared)
		var lines []string
		for _, parameter := range missing(slices.Collect(maps.Keys(has)), slices.Collect(maps.Keys(declared))) {
			lines = append(lines, fmt.Sprintf("%q: %q", parameter, has[parameter]))
		}
		if len(lines) > 0 {
			f.Addf(g.field, "the live group %s has more, which would be lost; add {%s}", name, strings.Join(lines, ", "))
		} else if !holder.Exists() && !maps.Equal(has, declared) {
			f.warnf("%s: the database leaves the group %s, so new values take effect at the next reboot.", g.field, name)
		}
	}
	return origin, nil
}
