package entries

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/logical"
	"github.com/driftless-go/driftless/internal/state"
)

// AttachmentKind is a kind of resource that ties something, such as a subnet, to a table or ACL.
type AttachmentKind struct {
	// Field is the map argument that lists them.
	Field string
	// Parts stand before the key in logical names.
	Parts []string
	// Format is the shape of the attached thing's ID.
	Format check.Format
	// Exclusive says that the thing can be attached to one owner at a time. Its resource is then
	// named by its key alone, so that moving it to another owner is an edit of the same resource.
	Exclusive bool
	// Fixed says that a key cannot get another value, as AWS would refuse the new attachment while
	// the old one exists.
	Fixed bool
}

func (k *AttachmentKind) parts(key string) []string { return append(slices.Clip(k.Parts), key) }

// DeployedAttachments indexes the attachments of one kind in the stack's state.
type DeployedAttachments struct {
	// index has no Owner in the identity of an exclusive one.
	index Deployed[struct{}]
	// owned holds the attached IDs, by owner.
	owned map[string][]string
}

// Add adds a resource that ties value to owner. One without a value is of another kind.
func (d *DeployedAttachments) Add(kind *AttachmentKind, r state.Resource, owner, value string) {
	if value == "" {
		return
	}
	if d.owned == nil {
		d.owned = map[string][]string{}
	}
	d.index.Add(r.URN, kind.identity(owner, value))
	d.owned[owner] = append(d.owned[owner], value)
}

func (k *AttachmentKind) identity(owner, value string) Identity[struct{}] {
	if k.Exclusive {
		owner = ""
	}
	return Identity[struct{}]{Owner: owner, Value: value}
}

// Attachments is the checked entries of one map argument.
type Attachments struct {
	kind     *AttachmentKind
	base     *component.Base
	entries  []check.Keyed
	deployed *DeployedAttachments
	scope    *attachmentScope
	subnets  subnetIDs
}

// attachmentScope is the set within which no value may repeat.
type attachmentScope struct {
	mu       sync.Mutex
	distinct Distinct
	values   []pulumi.StringInput
}

type exclusiveScopes struct{ byKind sync.Map }

// NewAttachments checks a map argument, and claims its keys if they are exclusive.
func NewAttachments(b *component.Base, p *check.Problems, kind *AttachmentKind, given pulumi.StringMap, formerKeys map[string]string, deployed *DeployedAttachments) *Attachments {
	a := &Attachments{kind, b, p.Map(kind.Field, given, formerKeys, kind.Format), deployed, &attachmentScope{}, nil}
	if ids, err := state.Load(b.Run, loadSubnetIDs); err == nil { // An error has failed the program.
		a.subnets = *ids
	}
	if !kind.Exclusive {
		return a
	}
	scope, _ := engine.Shared[exclusiveScopes](b.Run).byKind.LoadOrStore(kind, a.scope)
	a.scope = scope.(*attachmentScope)
	for _, e := range a.entries {
		claim := component.Claim{
			Field: check.Key(kind.Field, e.Key), Name: component.Claimed{Scope: kind, Name: e.Key},
			Taken: "%s has this key too; a key stands for one ID in the whole program, so that it can move: list it once, or make the keys differ",
		}
		if e.Former != "" {
			claim.Former = []component.Claimed{{Scope: kind, Name: e.Former}}
		}
		b.Claim(claim)
	}
	return a
}

// Owner is the table or ACL that things are attached to.
type Owner struct {
	Main pulumi.Resource
	ID   pulumi.StringInput
	// ImportID, if set, returns the import ID of an attachment that AWS has, or "".
	ImportID func(value string) (string, error)
}

// Attach makes the resource of each attachment. It returns them by key.
func Attach[R pulumi.Resource](a *Attachments, owner Owner, attach func(c component.Child, value pulumi.StringInput) (R, error)) (map[string]R, error) {
	a.scope.mu.Lock()
	for _, e := range a.entries {
		a.scope.distinct.Add("the key "+check.Quote(e.Key), e.Value, true)
		a.scope.values = append(a.scope.values, e.Value)
	}
	distinct := a.scope.distinct.Check(a.base, a.kind.Field)
	a.scope.mu.Unlock()

	resources := make(map[string]R, len(a.entries))
	for _, e := range a.entries {
		c := a.child(owner.Main, e)
		if name := c.Name; a.deployed.index.MayBeRenamed(name, true) || owner.ImportID != nil {
			c = adopt.Find(a.base, c, func() (adopt.Origin, error) { return a.origin(name, e, owner) })
		}
		resource, err := attach(c, distinct.Guard(e.Value))
		if err != nil {
			return nil, err
		}
		resources[e.Key] = resource
	}
	return resources, nil
}

// AttachedIDs returns the attached IDs in the order of their keys, each resolving once the resource
// that [Attach] has made for it exists.
func AttachedIDs[R pulumi.Resource](a *Attachments, resources map[string]R) pulumi.StringArray {
	ids := make(pulumi.StringArray, len(a.entries))
	for i, e := range a.entries {
		ids[i] = late.NewGate(a.base.Run, resources[e.Key]).After(e.Value)
	}
	return ids
}

func (a *Attachments) child(main pulumi.Resource, e check.Keyed) component.Child {
	b, parts := a.base, a.kind.parts(e.Key)
	if !a.kind.Exclusive {
		c := b.Part(main, parts...).Detached()
		if e.Former == "" {
			return c
		}
		return c.With(b.Renamed(a.kind.parts(e.Former)...))
	}
	c := b.Movable(main, parts...)
	if e.Former == "" {
		return c
	}
	return c.With(pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(logical.Name(state.Movable, a.kind.parts(e.Former)...))}}))
}

// origin follows raw resources too: AWS accepts a second request for the same attachment, and
// deleting the first would then undo both.
func (a *Attachments) origin(name string, e check.Keyed, owner Owner) (origin adopt.Origin, err error) {
	id, err := late.Await(owner.ID)
	if err != nil {
		return origin, err
	}
	value, err := late.Await(e.Value)
	if was := a.deployed.index.deployedAs(name, id.Text); err == nil && a.kind.Fixed && was != nil && was.Value != value.Text {
		return origin, a.base.Errorf(check.Key(a.kind.Field, e.Key), "is deployed as another endpoint, and AWS lets a table route a service to only one; remove the key in an earlier update")
	}
	if !value.Known {
		return origin, err
	}
	holder := a.deployed.index.Holder(a.kind.identity(id.Text, value.Text))
	if holder == "" && owner.ImportID != nil {
		origin.ImportID, err = owner.ImportID(value.Text)
	} else if origin.URN, err = a.deployed.index.alias(name, holder, nil); err != nil {
		err = a.base.Errorf(check.Key(a.kind.Field, e.Key), "%v", err)
	}
	return origin, err
}

// OnOwner reports whether the state has a value attached to an owner and, if not, whether it may
// carry traffic already: it is in the state, or is given by a plain ID and so was made elsewhere.
func (a *Attachments) OnOwner(owner, value string) (here, arrivesInUse bool) {
	here = slices.Contains(a.deployed.owned[owner], value)
	return here, !here && (a.deployed.index.Holder(a.kind.identity(owner, value)) != "" || a.subnets[value] ||
		slices.ContainsFunc(a.entries, func(e check.Keyed) bool { return e.Value == pulumi.String(value) }))
}

// RefuseRemovalDuringArrival returns an error if something that is in use comes to the owner in this
// update. It is for an owner that loses an entry: that goes last, so the thing would meet it.
func (a *Attachments) RefuseRemovalDuringArrival(owner, field string) error {
	for _, e := range a.entries {
		value, err := late.Await(e.Value)
		if err != nil {
			return err
		}
		if _, inUse := a.OnOwner(owner, value.Text); inUse {
			return a.base.Errorf(field, "%s comes here in this update, and would meet the entries that are removed until they have gone; %s", check.Key(a.kind.Field, e.Key), separateUpdates)
		}
	}
	return nil
}

type subnetIDs map[string]bool

func loadSubnetIDs(s *state.State) *subnetIDs {
	ids := subnetIDs{}
	for _, r := range state.All[state.Resource](s, "aws:ec2/subnet:Subnet") {
		ids[r.ID] = true
	}
	return &ids
}

// RefuseEditDuringMove returns an error if something leaves the owner in this update. It is for an
// entry that is new or changes: until it has left, the thing would meet that entry, which neither
// the old program nor the new one has for it.
func (a *Attachments) RefuseEditDuringMove(owner, field string) error {
	leaving := slices.Clone(a.deployed.owned[owner])
	for _, e := range a.entries {
		value, err := late.Await(e.Value)
		if err != nil || !value.Known {
			return err
		}
		leaving = slices.DeleteFunc(leaving, func(id string) bool { return id == value.Text })
	}
	for _, id := range leaving {
		if holder := a.deployed.index.Holder(a.kind.identity(owner, id)); strings.HasPrefix(holder.Name(), state.Movable+"-") {
			return a.base.Errorf(field, "%s leaves in this update, and would meet the new entries until it has; %s", holder.Name(), separateUpdates)
		}
	}
	return nil
}

const separateUpdates = "edit the entries and move it in separate updates, or if you are swapping zones, add the new zone first"

// Compare adds to the report what is attached to an owner, in AWS and in the state.
func (a *Attachments) Compare(report *adopt.Report, owner string, live []string) error {
	a.scope.mu.Lock()
	values := a.scope.values
	a.scope.mu.Unlock()
	declared := map[string]bool{}
	for _, in := range values {
		value, err := late.Await(in)
		if err != nil {
			return err
		}
		declared[value.Text] = true
	}
	for _, value := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(live, a.deployed.owned[owner])))) {
		// Declaring an attachment that exists collides with nothing, so it needs no report.
		if !declared[value] {
			report.Add(a.kind.Field, fmt.Sprintf("%q: pulumi.String(%[1]q)", value), false, a.deployed.index.Holder(a.kind.identity(owner, value)))
		}
	}
	return nil
}
