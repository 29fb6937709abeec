package rds

import (
	"cmp"
	"slices"
	"strings"

	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
)

// version returns the version to send, which is never lower than the database's or its snapshot's.
func (b *builder) version() pulumi.StringPtrInput {
	// The provider sends a cluster's version with every edit unless it is the one that runs.
	complete := b.kind == clusters && !b.Engine.pinned()
	if b.plan == nil && !complete && !b.Restore.set {
		return pulumi.String(b.Engine.version)
	}
	return late.Output[pulumi.StringOutput](late.Go(b.base.Ctx, func() (string, error) {
		p, err := b.plan.Wait()
		if err != nil {
			return "", err
		}
		was := p.before
		if was == nil {
			was = &existing{}
			if was.version, err = b.judgeRestore(); err != nil {
				return "", err
			}
		}
		switch {
		case !later(b.Engine.version, was.version):
			return cmp.Or(was.askedVersion, was.version), nil
		case p.before != nil && b.Engine.majorOf(was.version) != b.Engine.major():
			return b.upgradeTarget(was.version)
		case !complete:
			return b.Engine.version, nil
		}
		return b.defaultVersion()
	}), strings.Clone)
}

// defaultVersion returns the declared version, with AWS's default minor one if it has none.
func (b *builder) defaultVersion() (string, error) {
	if b.Engine.pinned() {
		return b.Engine.version, nil
	}
	found, err := component.Lookup(b.base, awsrds.GetEngineVersion, &awsrds.GetEngineVersionArgs{
		Engine: b.Engine.name, Version: &b.Engine.version, DefaultOnly: pulumi.BoolRef(true),
	})
	if err != nil {
		return "", b.base.Errorf("Engine", "AWS names no default for version %s; give a full version: %v", b.Engine.version, err)
	}
	return cmp.Or(found.VersionActual, b.Engine.version), nil
}

// upgradeTarget returns the version for a major upgrade, which AWS allows only to some minor versions.
func (b *builder) upgradeTarget(from string) (string, error) {
	running, err := component.Lookup(b.base, awsrds.GetEngineVersion, &awsrds.GetEngineVersionArgs{
		Engine: b.Engine.name, Version: &from, IncludeAll: pulumi.BoolRef(true),
	})
	if err != nil {
		return "", b.base.Errorf("Engine", "reading from AWS what %s can be upgraded to: %v", from, err)
	}
	preferred, err := b.defaultVersion()
	target := b.Engine.chooseTarget(preferred, running.ValidUpgradeTargets)
	if err == nil && target == "" {
		err = b.base.Errorf("Engine", "AWS does not upgrade %s to %s; choose from %q", from, b.Engine.version, missing(running.ValidUpgradeTargets, nil))
	}
	return target, err
}

// chooseTarget returns the preferred version if it is valid, and else the latest valid one that the
// program allows, or "". If AWS lists none, it is left to refuse the upgrade itself.
func (e Engine) chooseTarget(preferred string, valid []string) (target string) {
	if len(valid) == 0 || slices.Contains(valid, preferred) {
		return preferred
	}
	for _, version := range valid {
		// A suffix marks another product, such as Aurora Limitless.
		if !e.pinned() && e.majorOf(version) == e.major() && e.versions.MatchString(version) && later(version, target) {
			target = version
		}
	}
	return target
}
