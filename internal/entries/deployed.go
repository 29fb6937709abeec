package entries

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/internal/state"
)

// Identity is what AWS treats as one rule, route or attachment, with every value resolved.
type Identity[M comparable] struct {
	// Owner is the ID of the group, table or ACL.
	Owner string
	Match M
	Value string
}

// Deployed indexes one kind of entry in the stack's state. It is the safety net under declared
// renames: an entry that is new by its name, and not by its identity, goes on with the deployed
// resource. Created again, it would be refused as a duplicate or, worse, be accepted and then
// removed with the old one.
type Deployed[M comparable] struct {
	holders map[Identity[M]]resource.URN
	// named holds our own resources. Components under different parents can share a name.
	named map[string][]Identity[M]
}

// Add adds a resource.
func (d *Deployed[M]) Add(urn resource.URN, id Identity[M]) {
	if d.holders == nil {
		d.holders, d.named = map[Identity[M]]resource.URN{}, map[string][]Identity[M]{}
	}
	d.holders[id] = urn
	if state.Ours(urn) {
		d.named[urn.Name()] = append(d.named[urn.Name()], id)
	}
}

// Holder returns the resource that holds an identity, or "".
func (d *Deployed[M]) Holder(id Identity[M]) resource.URN { return d.holders[id] }

// Has reports whether one of our resources has a logical name.
func (d *Deployed[M]) Has(name string) bool { return d.named[name] != nil }

// Named returns the identities of our resources that have a logical name.
func (d *Deployed[M]) Named(name string) []Identity[M] { return d.named[name] }

// MayBeRenamed reports whether the entry called name could have an identity that is deployed under
// another name. keyed says that its name does not fix its identity.
func (d *Deployed[M]) MayBeRenamed(name string, keyed bool) bool {
	return len(d.holders) > 0 && (keyed || !d.Has(name))
}

// deployedAs returns the identity that the entry called name has on an owner, or nil.
func (d *Deployed[M]) deployedAs(name, owner string) *Identity[M] {
	if i := slices.IndexFunc(d.named[name], func(id Identity[M]) bool { return id.Owner == owner }); i >= 0 {
		return &d.named[name][i]
	}
	return nil
}

// alias returns the resource that the entry called name must go on with, given the one that holds
// its identity, or "" if it needs no alias. declared reports whether the component has an entry of
// some name, and may be nil.
func (d *Deployed[M]) alias(name string, holder resource.URN, declared func(name string) bool) (resource.URN, error) {
	switch {
	case holder == "" || holder.Name() == name && state.Ours(holder):
		return "", nil
	case holder.Name() != name && (d.Has(name) || state.Ours(holder) && declared != nil && declared(holder.Name())):
		return "", fmt.Errorf("%s would get the value that %s is deployed with, and AWS cannot hand it over without a duplicate or a gap; "+
			"keep each value under the key that it has, or move them to keys that are not in use. If the value was edited in AWS, deploy the former program first", name, holder.Name())
	}
	return holder, nil
}
