package mock

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"

	"github.com/driftless-go/driftless/internal/netentry"
	"github.com/driftless-go/driftless/stacktest/internal/cloud"
	"github.com/driftless-go/driftless/stacktest/internal/plan"
	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/state"
	"github.com/driftless-go/driftless/stacktest/internal/textfile"
)

// Load reads the output of `pulumi stack export`, with or without --show-secrets.
func Load(export []byte) (*Stack, error) {
	var file struct{ Deployment *apitype.DeploymentV3 }
	err := json.Unmarshal(textfile.Clean(export), &file)
	if err == nil && file.Deployment == nil {
		err = errors.New(`it has no "deployment"`)
	}
	if err != nil {
		return nil, fmt.Errorf("this is not the output of `pulumi stack export`: %w", err)
	}
	l := loader{Stack: Stack{Settings: Defaults.Clone(), update: 1}, providers: map[string]*state.Resource{}}
	for _, stored := range file.Deployment.Resources {
		if l.add(stored); l.err != nil {
			return nil, fmt.Errorf("loading %s: %w", stored.URN, l.err)
		}
	}
	if l.encrypted > 0 {
		l.Warnings = []string{fmt.Sprintf("the export has %d encrypted secrets; a plan takes those among the inputs as unchanged", l.encrypted)}
	}
	slices.SortFunc(l.Resources, state.ByURN)
	return &l.Stack, nil
}

// A loader decodes a state, and keeps the last error.
type loader struct {
	Stack
	providers map[string]*state.Resource // by URN
	encrypted int                        // counts the secrets that the export does not show
	err       error
}

func isDefaultProvider(r *state.Resource) bool {
	return r.IsProvider() && (r.Name == "default" || strings.HasPrefix(r.Name, "default_"))
}

// add adds one resource of a state, in which each follows all that it refers to.
func (l *loader) add(stored apitype.ResourceV3) {
	if !stored.URN.IsValid() {
		l.err = errors.New("that is not a URN")
		return
	}
	l.Settings.Names = state.Names{Project: string(stored.URN.Project()), Stack: string(stored.URN.Stack())}
	// An old half of a replacement is not matched, and goes without a step of its own.
	if stored.Type == resource.RootStackType || stored.Delete {
		return
	}
	r := &state.Resource{
		Public: state.Public{
			URN: string(stored.URN), Type: string(stored.Type), Name: stored.URN.Name(), Parent: string(stored.Parent),
			ID: string(stored.ID), Custom: stored.Custom, External: stored.External, Inputs: l.object(stored.Inputs), Outputs: l.object(stored.Outputs),
			Provider: providerURN(stored.Provider), ImportID: string(stored.ImportID), DeletedWith: string(stored.DeletedWith),
			Protect: stored.Protect, RetainOnDelete: stored.RetainOnDelete, DependsOn: sortedURNs(stored.Dependencies),
			IgnoreChanges: stored.IgnoreChanges, ReplaceOnChanges: stored.ReplaceOnChanges,
		},
		Sources: map[string][]string{}, Trigger: l.value(stored.ReplacementTrigger), Target: Defaults.defaultTarget(),
		Creation: &state.Creation{URN: string(stored.URN), Update: 1}, Unfinished: unfinished(stored), Loaded: true,
	}
	for key, urns := range stored.PropertyDependencies {
		r.Sources[string(key)] = sortedURNs(urns)
	}
	useRefreshedEntries(r)
	if r.IsProvider() {
		r.Target, l.providers[r.URN] = state.NewTarget(r.Inputs, state.DefaultRegion), r
	} else if p := l.providers[r.Provider]; p != nil {
		if r.Target = p.Target; isDefaultProvider(p) {
			r.Provider = ""
		}
	}
	makeUpEncryptedOutputs(r)
	if !isDefaultProvider(r) {
		l.Resources = append(l.Resources, r)
	} else if r.Type == "pulumi:providers:aws" {
		l.configureAs(r)
	}
}

// configureAs gives later runs the region and the account of the state's default provider.
func (l *loader) configureAs(provider *state.Resource) {
	if region := property.Text(provider.Inputs, "region"); region != "" {
		l.Settings.Config["aws:region"] = ConfigValue{Text: region}
	}
	for _, key := range state.AccountSettings {
		if setting := provider.Inputs[key]; !setting.IsNull() {
			text := cmp.Or(property.Text(provider.Inputs, key), property.Render(property.Plain(setting)))
			l.Settings.Config["aws:"+string(key)] = ConfigValue{Text: text, Secret: setting.ContainsSecrets()}
		}
	}
}

// makeUpEncryptedOutputs gives an encrypted output the value that mocks would, or else none: its
// type is not known, and the SDK fails on a value of another.
func makeUpEncryptedOutputs(r *state.Resource) {
	var hidden []resource.PropertyKey
	for key, value := range r.Outputs {
		if plan.IsEncrypted(value) {
			hidden = append(hidden, key)
			delete(r.Outputs, key)
		}
	}
	if hidden == nil || !r.IsManaged() {
		return
	}
	mocked := *r
	mocked.Outputs = r.Outputs.Copy()
	cloud.New(nil).Complete(&mocked)
	for _, key := range hidden {
		if value := mocked.Outputs[key]; !value.IsNull() {
			r.Outputs[key] = resource.MakeSecret(property.Reveal(value))
		}
	}
}

func sortedURNs(urns []resource.URN) (list []string) {
	for _, urn := range urns {
		list = append(list, string(urn))
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// useRefreshedEntries makes inline entries what a refresh has found, as the provider
// compares those with the program.
func useRefreshedEntries(r *state.Resource) {
	kind := netentry.Kinds[r.Type]
	for name := range kind.Inline {
		key := resource.PropertyKey(name)
		entriesIn := func(properties resource.PropertyMap) map[netentry.Entry]bool {
			set := map[netentry.Entry]bool{}
			for _, entry := range kind.Entries(netentry.Inputs{name: property.Plain(properties[key])}) {
				set[entry] = true
			}
			return set
		}
		if r.Inputs.HasValue(key) && !plan.IsEncrypted(r.Inputs[key]) && !plan.IsEncrypted(r.Outputs[key]) && !maps.Equal(entriesIn(r.Inputs), entriesIn(r.Outputs)) {
			r.Inputs[key] = r.Outputs[key]
		}
	}
}

// unfinished returns the step that an earlier update has left to do, if any.
func unfinished(stored apitype.ResourceV3) *state.Field {
	switch {
	case stored.PendingReplacement:
		return &state.Field{Path: "(state)", Old: "deleted", New: "replaced", Replaces: true}
	case stored.Taint:
		return &state.Field{Path: "(state)", Old: "tainted", New: "replaced", Replaces: true}
	case len(stored.InitErrors) > 0:
		return &state.Field{Path: "(state)", Old: "failed to initialise", New: "tried again"}
	}
	return nil
}

// object leaves out what the bridge has added: its own keys, and the defaults that they list.
func (l *loader) object(stored map[string]any) resource.PropertyMap {
	defaults, _ := stored["__defaults"].([]any)
	properties := resource.PropertyMap{}
	for key, value := range stored {
		if value != nil && !strings.HasPrefix(key, "__") && !slices.Contains(defaults, any(key)) {
			properties[resource.PropertyKey(key)] = l.value(value)
		}
	}
	return properties
}

func (l *loader) value(stored any) resource.PropertyValue {
	switch stored := stored.(type) {
	case []any:
		list := make([]resource.PropertyValue, len(stored))
		for i := range stored {
			list[i] = l.value(stored[i])
		}
		return resource.NewProperty(list)
	case map[string]any:
		return l.signed(stored)
	}
	return resource.NewPropertyValue(stored)
}

// signed reads an object, which may have the signature of a secret, an asset or an archive.
func (l *loader) signed(stored map[string]any) resource.PropertyValue {
	if a, is, err := asset.Deserialize(stored); err != nil {
		l.err = err
	} else if is {
		return resource.NewProperty(a)
	}
	if a, is, err := archive.Deserialize(stored); err != nil {
		l.err = err
	} else if is {
		return resource.NewProperty(a)
	}
	if stored[resource.SigKey] != resource.SecretSig {
		delete(stored, resource.SigKey) // a reference is compared as an object
		return resource.NewProperty(l.object(stored))
	}
	var value any = plan.Encrypted
	if plaintext, shown := stored["plaintext"].(string); !shown {
		l.encrypted++
	} else if json.Unmarshal([]byte(plaintext), &value) != nil {
		l.err = errors.New("a secret's plain text is not JSON")
	}
	return resource.MakeSecret(l.value(value))
}
