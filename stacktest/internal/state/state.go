// Package state holds the resources of a mock stack, which every other part of stacktest reads.
package state

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/stacktest/internal/property"
)

// The account of every mock object, and the region of a provider that is given none.
const (
	Account       = "123456789012"
	DefaultRegion = "us-east-1"
)

// TaskType is the one component with network interfaces that no raw resource may show: a task without
// a schedule has their settings in the output TaskNetwork, in the form that a service has them.
const (
	TaskType    = "driftless:ecs:Task"
	TaskNetwork = "networkConfiguration"
)

// Public has the fields of stacktest.Resource, which documents them. Each converts to the other.
type Public struct {
	URN, Type, Name, Parent, ID, Provider, ImportID     string
	Custom, External                                    bool
	Inputs, Outputs                                     resource.PropertyMap
	Protect, RetainOnDelete, DeleteBeforeReplace        bool
	IgnoreChanges, ReplaceOnChanges, DependsOn, Aliases []string
	DeletedWith                                         string
	Timeouts                                            pulumi.CustomTimeouts
}

// A Resource is an entry of the state. It does not change once the run has recorded it.
type Resource struct {
	Public
	Sources  map[string][]string    // the URNs that each input comes from
	Trigger  resource.PropertyValue // of pulumi.ReplacementTrigger
	Target   *Target
	Creation *Creation
	// V7 is set if the SDK that registered the resource is pulumi-aws v7 or later.
	V7 bool
	// Remote marks a component that a plugin builds, and OfRemote what such a plugin has registered.
	Remote, OfRemote bool
	// Unfinished is the reason for a step that a loaded state still needs.
	Unfinished *Field
	// Loaded marks an entry of an export, which may hold a secret encrypted and an asset by its hash.
	Loaded bool
}

// IsProvider reports whether r is a provider.
func (r *Resource) IsProvider() bool { return strings.HasPrefix(r.Type, "pulumi:providers:") }

// IsManaged reports whether r stands for objects that the stack creates and deletes. A remote
// component does, since mocks cannot see its children.
func (r *Resource) IsManaged() bool { return r.Remote || r.Custom && !r.External && !r.IsProvider() }

// Region returns where r is: in the region that it names itself, as v7 allows, or in its provider's.
func (r *Resource) Region() string {
	if own := property.Text(r.Inputs, "region"); own != "" && r.IsAWS() {
		return own
	}
	return r.Target.Region
}

// Scope tells the accounts and regions of resources apart, as far as the configuration does.
func (r *Resource) Scope() string {
	return r.Region() + strings.TrimPrefix(r.Target.Scope, r.Target.Region)
}

// IsAWS reports whether r belongs to the AWS provider.
func (r *Resource) IsAWS() bool { return strings.HasPrefix(r.Type, "aws:") }

// ByURN orders resources.
func ByURN(a, b *Resource) int { return strings.Compare(a.URN, b.URN) }

// A Creation identifies a cloud object across updates and renames, which keep the same pointer.
// Generated IDs and names are derived from it.
type Creation struct {
	URN    string // at that time
	Update int    // the run that created it, from 1
}

// A Field is one input that differs. It converts to stacktest.Field, which documents it.
type Field struct {
	Path, Old, New string
	Replaces       bool
}

// A Target is where a provider puts its resources, and with which default tags.
type Target struct {
	Region string
	// Scope tells accounts and regions apart, as far as the configuration does.
	Scope string
	// Account is that of the role which the provider assumes, or else names its profile. It may be "".
	Account string
	// SecretAccount is set if Account comes from a secret.
	SecretAccount bool
	Tags          resource.PropertyMap
}

// NewTarget reads a provider's inputs.
func NewTarget(provider resource.PropertyMap, fallbackRegion string) *Target {
	t := &Target{Region: cmp.Or(property.Text(provider, "region"), fallbackRegion)}
	t.Account, t.SecretAccount = accountOf(provider)
	t.Scope = t.Region + " " + t.Account
	if tags := property.At(provider, "defaultTags.tags"); tags.IsObject() {
		t.Tags = tags.ObjectValue().Copy()
		for key, value := range t.Tags {
			if provider["defaultTags"].ContainsSecrets() {
				t.Tags[key] = resource.MakeSecret(value)
			}
		}
	}
	return t
}

// AccountSettings lists the settings of a provider that choose its account. The first that is set decides.
var AccountSettings = []resource.PropertyKey{"assumeRoles", "assumeRole", "assumeRoleWithWebIdentity", "profile"}

var roleAccount = regexp.MustCompile(`arn:[\w-]+:iam::(\d{12}):role/`)

// accountOf searches the text of each setting, because an export holds a block as JSON.
func accountOf(provider resource.PropertyMap) (account string, secret bool) {
	for _, key := range AccountSettings {
		switch setting := provider[key]; {
		case property.IsZero(property.Plain(setting)):
		case key == "profile":
			return "profile " + property.Text(provider, key), setting.IsSecret()
		default:
			if roles := roleAccount.FindAllStringSubmatch(property.Render(property.Plain(setting)), -1); roles != nil {
				return roles[len(roles)-1][1], setting.ContainsSecrets() // the end of a chain
			} else if setting.ContainsSecrets() {
				return property.Masked, true
			}
		}
	}
	return "", false
}

// ShownAccount returns the account as it may be printed.
func (t *Target) ShownAccount() string {
	if t.SecretAccount {
		return property.Masked
	}
	return t.Account
}
