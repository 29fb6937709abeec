package routetable

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"

	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

// missedMove returns the function that finds the import ID of an association which the state lacks
// and AWS has, with another table of this stack. It is nil if there can be none.
//
// A move gives an association a new ID. If that happens in the console, or the CLI is killed before it
// has recorded it, a refresh takes the association for deleted, and AWS refuses to make a second.
func (t *Table) missedMove() func(id string) (string, error) {
	if len(t.deployed.tables) == 0 || t.base.Ctx.RunningWithMocks() { // They have nothing but the state.
		return nil
	}
	return func(id string) (string, error) {
		own, err := late.Await(t.bareID)
		if err != nil {
			return "", err
		}
		filter := "association.gateway-id"
		if strings.HasPrefix(id, "subnet-") {
			if _, inUse := t.attached.subnets.OnOwner(own.Text, id); !inUse {
				return "", nil
			}
			filter = "association.subnet-id"
		}
		found, err := component.Lookup(t.base, ec2.GetRouteTables, &ec2.GetRouteTablesArgs{Filters: []ec2.GetRouteTablesFilter{{Name: filter, Values: []string{id}}}})
		if err != nil {
			return "", t.base.Errorf("Subnets and Gateways", "looking up the route table of %s: %v", id, err)
		}
		other := state.Find(t.deployed.tables, func(r state.Resource) bool {
			return r.ID != own.Text && state.Ours(r.URN) && slices.Contains(found.Ids, r.ID)
		})
		if !other.Exists() {
			return "", nil
		}
		return id + "/" + other.ID, nil
	}
}
