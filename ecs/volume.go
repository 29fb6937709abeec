package ecs

import (
	"path"
	"slices"
	"strings"

	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/securitygroup"
)

// Volume is storage that containers mount. The zero value is an empty directory on the task's
// scratch disk, which its containers share and which goes when the task does.
type Volume struct {
	// EFS makes the volume a file system that outlives tasks. Default: scratch space.
	EFS *EFS
}

// EFS is an EFS file system, mounted over TLS as the task role. Unless a container mounts it for
// writing, the service's own task role is denied writes, whatever the file system's policy allows.
// A role from TaskRoleARN is not, as a writer may share it.
type EFS struct {
	// FileSystemID is the file system's ID. Required. Its mount targets must exist before tasks
	// start, so pass them to pulumi.DependsOn.
	FileSystemID pulumi.StringInput
	// Group is the security group of the mount targets. NFS is opened between it and the service. Required.
	Group *securitygroup.Group
	// AccessPointID is the access point to mount through. Default: none.
	AccessPointID pulumi.StringInput
	// RootDirectory is the directory to mount, without an access point. Default: "/".
	RootDirectory string
}

type volume struct {
	efs              *EFS
	mounted, written bool
}

func newVolume(p *check.Problems, name string, given Volume) *volume {
	field := check.Key("Volumes", name)
	checkName(p, field, name)
	if given.EFS == nil {
		return &volume{}
	}
	field += ".EFS"
	efs := &EFS{
		FileSystemID:  p.String(field+".FileSystemID", given.EFS.FileSystemID, fileSystemID),
		Group:         checkGroup(p, field+".Group", given.EFS.Group),
		AccessPointID: p.OptionalString(field+".AccessPointID", given.EFS.AccessPointID, accessPointID),
		RootDirectory: path.Join("/", strings.TrimSpace(given.EFS.RootDirectory)),
	}
	if efs.AccessPointID != nil && efs.RootDirectory != "/" {
		p.Addf(field+".RootDirectory", "%s cannot go with an access point, which has its own; leave one out", check.Quote(efs.RootDirectory))
	}
	return &volume{efs: efs}
}

func (v *volume) args(name string) awsecs.TaskDefinitionVolumeArgs {
	args := awsecs.TaskDefinitionVolumeArgs{Name: pulumi.String(name)}
	if v.efs != nil {
		args.EfsVolumeConfiguration = awsecs.TaskDefinitionVolumeEfsVolumeConfigurationArgs{
			FileSystemId:      v.efs.FileSystemID,
			RootDirectory:     pulumi.String(v.efs.RootDirectory),
			TransitEncryption: pulumi.String("ENABLED"),
			AuthorizationConfig: awsecs.TaskDefinitionVolumeEfsVolumeConfigurationAuthorizationConfigArgs{
				AccessPointId: component.Ptr(v.efs.AccessPointID),
				Iam:           pulumi.String("ENABLED"),
			},
		}
	}
	return args
}

const efsMount, efsWrite = "elasticfilesystem:ClientMount", "elasticfilesystem:ClientWrite"

// grant lets the task role mount an EFS volume, and only through its access point if it has one.
func (v *volume) grant(resolved values, here location) grant {
	g := grant{
		Actions:   []string{efsMount},
		Resources: []string{here.arn("elasticfilesystem", "file-system/"+resolved.of(v.efs.FileSystemID))},
	}
	if v.written {
		g.Actions = append(g.Actions, efsWrite)
	}
	if v.efs.AccessPointID != nil {
		g.require("StringEquals", "elasticfilesystem:AccessPointArn", here.arn("elasticfilesystem", "access-point/"+resolved.of(v.efs.AccessPointID)))
	}
	return g
}

// denial forbids writes. Leaving the grant out is not enough, as EFS's default policy lets everyone write.
func (v *volume) denial(resolved values, here location) grant {
	g := v.grant(resolved, here)
	g.Effect, g.Actions = "Deny", []string{efsWrite}
	return g
}

func (g grant) deniesWrite() bool {
	return g.Effect == "Deny" && slices.Equal(g.Actions, []string{efsWrite})
}

// writesTo reports whether the volume is written, and the other's denial would forbid that.
func (v *volume) writesTo(other *volume, resolved values) bool {
	return v.written && resolved.of(v.efs.FileSystemID) == resolved.of(other.efs.FileSystemID) &&
		(other.efs.AccessPointID == nil || resolved.of(v.efs.AccessPointID) == resolved.of(other.efs.AccessPointID))
}

// fileSystems returns the EFS volumes in the order of their names.
func (t *taskSpec) fileSystems() []*volume {
	var found []*volume
	for _, name := range sortedKeys(t.volumes) {
		if v := t.volumes[name]; v.efs != nil {
			found = append(found, v)
		}
	}
	return found
}
