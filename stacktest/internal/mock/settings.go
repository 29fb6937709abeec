package mock

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/stacktest/internal/behaviour"
	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// Settings holds what stacktest's options set.
type Settings struct {
	state.Names
	Preview, Exact bool
	Config         map[string]ConfigValue
	Outputs        map[string]func(state.Public) resource.PropertyMap
	Lookups        map[string]func(resource.PropertyMap) (resource.PropertyMap, error)
	Behaviours     behaviour.Table
}

// A ConfigValue is one value of the stack's configuration.
type ConfigValue struct {
	Text   string
	Secret bool
}

// Defaults holds the settings of a run without options. Change only a clone.
var Defaults = Settings{Names: state.Names{Project: "project", Stack: "test"}}

// Clone returns a copy whose maps can be written.
func (s Settings) Clone() Settings {
	s.Config, s.Outputs, s.Lookups, s.Behaviours = clone(s.Config), clone(s.Outputs), clone(s.Lookups), clone(s.Behaviours)
	return s
}

func clone[M ~map[string]V, V any](m M) M { return maps.Collect(maps.All(m)) }

func (s Settings) runInfo(mocks pulumi.MockResourceMonitor) pulumi.RunInfo {
	info := pulumi.RunInfo{Project: s.Project, Stack: s.Stack, DryRun: s.Preview, Config: map[string]string{}, Mocks: mocks}
	for key, value := range s.Config {
		if !strings.Contains(key, ":") {
			key = s.Project + ":" + key
		} else if _, overridden := s.Config[strings.TrimPrefix(key, s.Project+":")]; overridden && strings.HasPrefix(key, s.Project+":") {
			continue
		}
		info.Config[key] = value.Text
		if value.Secret {
			info.ConfigSecretKeys = append(info.ConfigSecretKeys, key)
		}
	}
	return info
}

// defaultTarget reads the default provider's settings from the stack's configuration.
func (s Settings) defaultTarget() *state.Target {
	inputs := resource.PropertyMap{}
	for _, key := range append([]resource.PropertyKey{"region", "defaultTags"}, state.AccountSettings...) {
		setting, isSet := s.Config["aws:"+string(key)]
		if !isSet {
			continue
		}
		var value any
		if json.Unmarshal([]byte(setting.Text), &value) != nil {
			value = setting.Text
		}
		if inputs[key] = resource.NewPropertyValue(value); setting.Secret {
			inputs[key] = resource.MakeSecret(inputs[key])
		}
	}
	return state.NewTarget(inputs, state.DefaultRegion)
}

// Redactor masks the values of secret configuration in a text, as they are or as JSON. A program
// that reads one with config.Require gets it without its mark.
func Redactor(runs ...Settings) *strings.Replacer {
	const shortest = 3 // keeps a secret such as "1" from masking every digit, as the engine does
	secrets := map[string]string{}
	for _, s := range runs {
		for _, value := range s.Config {
			if value.Secret && len(value.Text) >= shortest {
				quoted := property.Render(value.Text)
				secrets[value.Text], secrets[quoted[1:len(quoted)-1]] = property.Masked, property.Masked
			}
		}
	}
	return property.Replacer(secrets)
}
