package stacktest

import (
	"cmp"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/stacktest/internal/mock"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// An Option changes how a program is run.
type Option func(*settings)

type settings mock.Settings

func configure(base mock.Settings, opts []Option) mock.Settings {
	s := settings(base.Clone())
	for _, opt := range opts {
		if opt != nil {
			opt(&s)
		}
	}
	return mock.Settings(s)
}

// Preview runs the program as `pulumi preview` does: the ID and the computed
// outputs of a resource that does not exist yet are unknown. In a plan, such a
// value can look like a change.
func Preview() Option {
	return func(s *settings) { s.Preview = true }
}

// Named sets the names of the project and the stack, which are part of every
// URN. The defaults are "project" and "test".
func Named(project, stack string) Option {
	return func(s *settings) { s.Project, s.Stack = project, stack }
}

// Config sets stack configuration. A key without a namespace belongs to the
// project. "aws:region" sets the default provider's region, us-east-1 otherwise.
// That provider also reads "aws:defaultTags", "aws:profile" and the role to assume.
func Config(config map[string]string) Option {
	return withConfig(config, false)
}

// SecretConfig is [Config] for values set with `pulumi config set --secret`. A value of three
// characters or more is masked in what stacktest prints, even if the program reads it as plain text.
func SecretConfig(config map[string]string) Option {
	return withConfig(config, true)
}

func withConfig(config map[string]string, secret bool) Option {
	return func(s *settings) {
		for key, text := range config {
			s.Config[key] = mock.ConfigValue{Text: text, Secret: secret}
		}
	}
}

// Outputs supplies outputs for the resources of one type. The function sees the
// resource with its default ID and outputs, and its result is merged over them;
// the key "id" sets the ID. It may be called from several goroutines at once.
//
// For the type "pulumi:pulumi:StackReference", give the other stack's outputs as
// an object under the key "outputs".
func Outputs(typeToken string, outputs func(Resource) resource.PropertyMap) Option {
	return func(s *settings) {
		s.Outputs[typeToken] = nil
		if outputs != nil {
			s.Outputs[typeToken] = func(r state.Public) resource.PropertyMap { return outputs(Resource(r)) }
		}
	}
}

// Lookup answers a provider function, such as "aws:ec2/getAmi:getAmi", in place
// of any built-in answer. It may be called from several goroutines at once.
//
// The built-in answers show a resource that the run has already created or updated
// as it is now, except under [Preview].
func Lookup(token string, answer func(args resource.PropertyMap) (resource.PropertyMap, error)) Option {
	return func(s *settings) { s.Lookups[token] = answer }
}

// ReplacedBy describes a resource type that [Edit] and [Snapshot] do not know: a
// change of one of these top-level inputs replaces it, and any other change
// updates it. Of a type that they know, it adds these inputs, and makes updates
// of the changes whose effect was unknown. It does not say whether the type holds
// data: see [HoldsData] and [HoldsNoData].
func ReplacedBy(typeToken string, inputs ...string) Option {
	return func(s *settings) { s.Behaviours.Add(typeToken, inputs) }
}

// HoldsData adds a type to those whose delete or replacement is a loss. what
// names the data in messages, such as "the root volume". Default: "its data".
func HoldsData(typeToken, what string) Option {
	return func(s *settings) { s.Behaviours.SetData(typeToken, cmp.Or(what, "its data")) }
}

// HoldsNoData says that nothing is lost with a resource of the type, also if
// stacktest lists it among those that hold data.
func HoldsNoData(typeToken string) Option {
	return func(s *settings) { s.Behaviours.SetData(typeToken, "") }
}

// Exact makes [Snapshot] fail on any difference from its file, so that no new
// resource goes unrecorded.
func Exact() Option {
	return func(s *settings) { s.Exact = true }
}
