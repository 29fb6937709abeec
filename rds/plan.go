package rds

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi-random/sdk/v4/go/random"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/naming"
)

// plan is what an update that is known to be safe does with what exists. The zero value creates everything.
type plan struct {
	self state.Self
	// before is the database that this update keeps, or nil.
	before *existing
	// tlsOptional says that the database was not made to require TLS.
	tlsOptional bool

	main, subnetGroup adopt.Origin
	// parameterGroups is by type token, and members by key.
	parameterGroups map[string]adopt.Origin
	members         map[string]adopted
	// passwordKeepers are those of the generated password, if it exists.
	passwordKeepers map[string]string
}

// findSelf finds the component in the state at once, for the options that cannot wait for the plan.
// It misses a component that a renamed parent renames.
func (b *builder) findSelf() (err error) {
	if b.deployed, err = state.Load(b.base.Run, loadDeployed); err != nil {
		return err
	}
	if slices.ContainsFunc(b.deployed.components, func(r storedComponent) bool {
		return b.base.MayBeCalled(func(name string) bool { return name == r.URN.Name() })
	}) {
		b.self, err = b.base.Self()
	}
	b.stored = b.deployed.existing(state.Child(b.self, b.deployed.databases[b.kind.rawToken]))
	return err
}

// identify makes the database's random ID and, if the database may exist, starts to plan the update.
func (b *builder) identify() error {
	var takeOver late.Value[plan]
	keepers := pulumi.StringMap{}
	if b.TakeOver != "" {
		takeOver = late.Go(b.base.Ctx, b.planTakeOver)
	} else {
		keepers[tlsKeeper] = pulumi.String("true")
	}
	keepers[takenOverKey] = takeOver.Guard(pulumi.String(b.TakeOver))
	id, err := newID(b.base.Child("id").With(b.random), b.base.Name, keepers)
	if err != nil {
		return err
	}
	identifier := identifierOf(id)
	switch b.finalSnapshot = finalSnapshotOf(id); {
	case takeOver != nil:
		b.plan = late.Go(b.base.Ctx, func() (plan, error) {
			// Swapping the component's own database for another would delete it.
			own, err := late.Await(identifier)
			if own.Known && own.Text != b.TakeOver {
				err = b.base.Errorf("TakeOver", "this component stands for the database %q; take over %q in a component with a new name", own.Text, b.TakeOver)
			}
			p, failed := takeOver.Wait()
			return p, cmp.Or(failed, err)
		})
		b.identifier = b.plan.Guard(pulumi.String(b.TakeOver)).ToStringOutput()
		return nil
	case len(b.deployed.ids) > 0:
		b.plan = late.Go(b.base.Ctx, func() (plan, error) { return b.planEdit(id) })
	}
	b.identifier = b.plan.Guard(identifier).ToStringOutput()
	return nil
}

func (b *builder) planEdit(id *random.RandomId) (p plan, err error) {
	own, err := b.deployed.idOf(id)
	if !own.Exists() {
		return p, err
	}
	p.self, p.tlsOptional = b.self.Through(own.URN, "id"), own.tlsOptional()
	stored := state.Child(p.self, b.deployed.databases[b.kind.rawToken])
	was := b.deployed.existing(stored)
	if !stored.Exists() || b.needsLiveValues(was) {
		l, err := b.describe(cmp.Or(stored.identifier(), own.identifier()))
		switch {
		case adopt.NotFound(err) && !stored.Exists():
			return p, nil
		case err != nil:
			return p, b.base.Errorf("Engine and StorageGiB", "reading the database from AWS: %v; if it is gone, run `pulumi refresh`", err)
		case !stored.Exists():
			// AWS made it for an update that was killed before it could record that.
			was, p.main.ImportID = l.existing, own.identifier()
		case l.version != was.version:
			was.version, was.askedVersion = l.version, l.version
		}
		was.storageGiB, was.storageType = l.storageGiB, l.storageType
	}
	f, in, err := b.startJudging()
	if err != nil {
		return p, err
	}
	if b.judge(f, was, in) {
		p.before = &was
		b.judgeOptions(f, b.storedOptions(p.self), was)
		b.judgeSecretChange(f, p.self, stored)
		if err := b.judgeIAMLogin(f, stored); err != nil {
			return p, err
		}
		if err := b.judgeSubnets(f, was, in); err != nil {
			return p, b.base.Errorf("SubnetIDs", "reading from AWS where the database's instances are: %v", err)
		}
		if p.members, err = b.unrecordedMembers(p.self, own.identifier()); err != nil {
			return p, b.base.Errorf(b.kind.membersField, "reading the database's instances from AWS: %v", err)
		}
	}
	p.passwordKeepers = b.planPassword(f, p.self, stored, in)
	return p, f.deliver(b.base)
}

// startJudging waits for the arguments that are inputs, but for the security groups, which only a take-over compares.
func (b *builder) startJudging() (f *findings, in resolved, err error) {
	await := func(input pulumi.StringInput) late.Text {
		if input == nil {
			return known("")
		}
		text, failed := late.Await(input)
		err = cmp.Or(err, failed)
		return text
	}
	in = resolved{vpcID: await(b.VpcID), key: await(b.KMSKeyARN), password: await(b.Password)}
	in.subnets, in.subnetsKnown = awaitSubnets(b.givenSubnets, b.SubnetIDs)
	return &findings{Problems: b.base.Problems()}, in, err
}

// deliver shows the warnings, and returns the problems.
func (f *findings) deliver(base *component.Base) error {
	for _, warning := range f.warnings {
		base.Warn(warning)
	}
	return f.Err()
}

// unrecordedMembers finds the members and replicas that AWS made for an update that was killed
// before it could record them.
func (b *builder) unrecordedMembers(self state.Self, identifier string) (map[string]adopted, error) {
	const suffixLength = 26 // What the provider appends to a prefix.
	found := map[string]adopted{}
	var candidates []string
	for _, m := range b.members {
		if slices.ContainsFunc(b.deployed.databases[b.kind.memberToken], func(r storedDatabase) bool {
			return b.isMember(self, r.URN, m)
		}) {
			continue
		}
		prefix, length := naming.Prefix(naming.DBIdentifier, b.base.Name+"-"+m.key), suffixLength
		if b.kind == instances {
			id := state.Child(self, b.deployed.ids, b.kind.member, m.key, "id")
			if !id.Exists() {
				continue
			}
			if _, err := b.lookUpInstance(id.identifier()); adopt.NotFound(err) {
				continue
			} else if err != nil {
				return nil, err
			}
			prefix, length, candidates = id.identifier(), 0, []string{id.identifier()}
		} else if candidates == nil {
			l, err := b.describe(identifier)
			if err != nil && !adopt.NotFound(err) {
				return nil, err
			}
			candidates = l.memberIDs
		}
		for _, candidate := range candidates {
			if rest, ok := strings.CutPrefix(candidate, prefix); ok && len(rest) == length && !b.deployed.database(b.kind.memberToken, candidate).Exists() {
				found[m.key] = adopted{identifier: candidate}
			}
		}
	}
	return found, nil
}

// judgeSecretChange refuses to move the password to another secret under a proxy. RDS changes the
// password as it makes or deletes its own secret, so the proxy could only follow afterwards.
func (b *builder) judgeSecretChange(f *findings, self state.Self, database storedDatabase) {
	managed, arn := len(database.ManagedSecrets) > 0, state.Child(self, b.deployed.secretValues, "credentials").ARN
	if managed {
		arn = database.ManagedSecrets[0].ARN
	}
	if proxy := b.deployed.proxyReading(arn); managed != b.ManagedPassword && proxy.Exists() {
		f.Addf("ManagedPassword", "the password would move to another secret, and the proxy %s could open no connection until it had followed; "+
			"first connect its clients to the database itself with IAMAuthentication and remove the proxy, then make this edit and add the proxy again", check.Quote(proxy.URN.Name()))
	}
}

// planPassword returns the keepers of the generated password, if that exists.
func (b *builder) planPassword(f *findings, self state.Self, database storedDatabase, in resolved) map[string]string {
	if b.ManagedPassword {
		return nil
	}
	p := passwords{wanted: in.password.Text, sent: cmp.Or(database.InstancePassword, database.ClusterPassword)}
	var published struct{ Password string }
	// A value that is no JSON was not written here, and publishes no password.
	_ = json.Unmarshal([]byte(state.Child(self, b.deployed.secretValues, "credentials").JSON), &published)
	p.published = published.Password

	var own storedPassword
	if b.Password == nil {
		own = state.Child(self, b.deployed.passwords, passwordParts(b.PasswordVersion)...)
		p.wanted = own.Result
		p.unfinished = state.Find(b.deployed.passwords, func(r storedPassword) bool {
			version, _ := strconv.Atoi(r.Keepers[versionKeeper])
			return version > b.PasswordVersion && self.Owns(r.URN, passwordParts(version)...)
		})
	}
	keepers := maps.Clone(own.Keepers)
	if b.judgePassword(f, p) && keepers != nil {
		attempts, _ := strconv.Atoi(keepers[attemptKeeper])
		keepers[attemptKeeper] = strconv.Itoa(attempts + 1)
	}
	return keepers
}
