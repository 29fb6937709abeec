package behaviour

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/internal/netentry"
	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// A UniqueKey is something that AWS lets one object have at a time: a name, a route's destination,
// an ACL rule's number.
type UniqueKey struct {
	Name      string
	Duplicate OnDuplicate
	// Block is set for a range of addresses, which collides with each of that name that it overlaps.
	Block netip.Prefix
	table netentry.Table // of a rule or a route
}

// OnDuplicate is what AWS does when a second resource has the key.
type OnDuplicate string

// What AWS does.
const (
	Refused OnDuplicate = ""        // the create fails
	Shared  OnDuplicate = "shared"  // both get one object, and the first delete removes it
	Swapped OnDuplicate = "swapped" // the new one takes the key, and deleting the old one does nothing
)

// Keys lists the unique keys that r has.
func (t Table) Keys(r *state.Resource) []UniqueKey {
	b := t.Of(r.Type)
	switch {
	case r.External:
		return nil
	case r.Type == "aws:ecs/service:Service":
		return append(b.Unique.keys(r), serviceConnectKeys(r)...)
	case b.Keys != "":
		return keyFunctions[b.Keys](r)
	case b.Unique.Noun != "":
		return b.Unique.keys(r)
	case r.Type == "aws:ec2/vpc:Vpc":
		return blockKeys("block of", r.ID, r)
	case r.Type == "aws:ec2/vpcIpv4CidrBlockAssociation:VpcIpv4CidrBlockAssociation":
		return blockKeys("block of", property.Text(r.Inputs, "vpcId"), r)
	case b.exclusive.noun != "":
		return b.exclusive.keys(r)
	}
	return nil
}

// String says what the key is, for a message.
func (k UniqueKey) String() string {
	if k.Block.IsValid() {
		return k.Name + " " + k.Block.String()
	}
	return k.Name
}

var keyFunctions = map[string]func(*state.Resource) []UniqueKey{
	"rule": ruleKeys, "subnet": subnetKeys, "priority": priorityKeys, "group": groupKeys, "record": recordKeys, "discovery": discoveryKeys,
}

// LeftAloneBy reports whether r, updated, says nothing about a key that it had. Inline entries stay
// live when the program drops the whole list.
func (k UniqueKey) LeftAloneBy(r *state.Resource) bool {
	for input, table := range netentry.Kinds[r.Type].Inline {
		if table == k.table {
			return r.Inputs[resource.PropertyKey(input)].IsNull()
		}
	}
	return false
}

// unique describes a key that is made of some of a resource's outputs.
type unique struct {
	Noun      string
	Outputs   []resource.PropertyKey
	Duplicate OnDuplicate
}

func (u unique) keys(r *state.Resource) []UniqueKey {
	name := u.Noun
	for _, key := range u.Outputs {
		value := property.Text(r.Outputs, key)
		if r.Inputs[key].ContainsUnknowns() || key == "name" && value == "" { // not known or not generated yet
			return nil
		} else if value != "" {
			name += " " + value
		}
	}
	if name == u.Noun {
		return nil
	}
	return []UniqueKey{{Name: name, Duplicate: u.Duplicate}}
}

// ruleKeys lists the rules and routes that a resource declares, inline or not.
func ruleKeys(r *state.Resource) []UniqueKey {
	kind := netentry.Kinds[r.Type]
	owner := r.ID
	if kind.Owner != "" {
		owner = property.Text(r.Inputs, resource.PropertyKey(kind.Owner))
	}
	if owner == "" || r.Inputs.ContainsUnknowns() {
		return nil
	}
	var keys []UniqueKey
	for _, entry := range kind.Entries(property.PlainMap(r.Inputs)) {
		if entry.Peer == netentry.Self {
			entry.Peer = owner
		}
		keys = append(keys, UniqueKey{Name: entry.String() + " of " + owner, table: entry.Table})
	}
	return keys
}

func subnetKeys(r *state.Resource) []UniqueKey {
	return blockKeys("subnet", property.Text(r.Inputs, "vpcId"), r)
}

// priorityKeys leaves out a listener rule without a priority, which takes a free one.
func priorityKeys(r *state.Resource) []UniqueKey {
	priority, isSet := property.Get(r.Inputs, "priority").(float64)
	if listener := property.Text(r.Inputs, "listenerArn"); isSet && listener != "" {
		return []UniqueKey{{Name: fmt.Sprintf("priority %v of %s", priority, listener), Duplicate: Refused}}
	}
	return nil
}

// recordKeys ignores the case of a record's name and its final dot, as Route 53 does. A record that
// overwrites what is there and is never deleted, as one that validates certificates, can be shared.
func recordKeys(r *state.Resource) []UniqueKey {
	if overwrites, _ := r.Inputs["allowOverwrite"].V.(bool); overwrites && r.RetainOnDelete {
		return nil
	}
	plain := *r
	plain.Outputs = r.Outputs.Copy()
	plain.Outputs["name"] = resource.NewProperty(strings.ToLower(strings.TrimSuffix(property.Text(r.Outputs, "name"), ".")))
	return unique{"record", []resource.PropertyKey{"zoneId", "name", "type", "setIdentifier"}, Refused}.keys(&plain)
}

// discoveryKeys has the name of a Cloud Map service in its namespace. Its case counts only if it has no DNS records.
func discoveryKeys(r *state.Resource) []UniqueKey {
	name, namespace := property.Text(r.Outputs, "name"), property.Text(r.Inputs, "namespaceId")
	for _, dns := range blocksAt(r.Inputs, "dnsConfig") {
		name, namespace = strings.ToLower(name), cmp.Or(namespace, property.Text(dns, "namespaceId"))
	}
	if name == "" || namespace == "" {
		return nil
	}
	return []UniqueKey{{Name: "Cloud Map service " + name + " of " + namespace}}
}

// serviceConnectKeys lists the Cloud Map services that ECS creates for a service's Service Connect ports.
func serviceConnectKeys(r *state.Resource) (keys []UniqueKey) {
	for _, config := range blocksAt(r.Inputs, "serviceConnectConfiguration") {
		for _, port := range blocksAt(config, "services") {
			name, namespace := cmp.Or(property.Text(port, "discoveryName"), property.Text(port, "portName")), property.Text(config, "namespace")
			if name != "" && namespace != "" && property.Get(config, "enabled") == true {
				keys = append(keys, UniqueKey{Name: "Service Connect name " + name + " of " + namespace})
			}
		}
	}
	return keys
}

func groupKeys(r *state.Resource) []UniqueKey {
	keys := ruleKeys(r)
	for _, name := range (unique{"security group", []resource.PropertyKey{"vpcId", "name"}, Refused}).keys(r) {
		keys = append(keys, UniqueKey{Name: strings.ToLower(name.Name)})
	}
	return keys
}
