package rds

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/internal/unsent"
	"github.com/driftless-go/driftless/naming"
)

// AuditPlugin is the option that writes the "audit" log of MySQL and MariaDB.
const AuditPlugin = "MARIADB_AUDIT_PLUGIN"

// OptionSettings holds the settings of one option by name. Nil leaves them all at their defaults.
type OptionSettings map[string]string

var optionName = regexp.MustCompile(`^[A-Z][A-Z0-9_]{0,254}$`)

// checkOptions returns the options with their names, and those of their settings, in AWS's upper case.
func checkOptions(p *check.Problems, e Engine, given map[string]OptionSettings) map[string]OptionSettings {
	if len(given) > 0 && e.postgres {
		p.Addf("Options", "PostgreSQL has none; remove them, and load extensions through Parameters")
		return nil
	}
	canonical := func(field, key string, repeated func(string) bool) string {
		name := strings.ToUpper(strings.TrimSpace(key))
		if !optionName.MatchString(name) {
			p.Addf(field, "is not the name of an option or a setting; give letters, digits and underscores")
		} else if repeated(name) {
			p.Addf(field, "is also there under another spelling; keep one")
		}
		return name
	}
	options := map[string]OptionSettings{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		field, settings := check.Key("Options", key), OptionSettings{}
		name := canonical(field, key, func(name string) bool { return options[name] != nil })
		if name == "MEMCACHED" {
			p.Addf(field, "needs a port and security groups of its own; make a raw option group, and set optionGroupName in a transform on the component")
		}
		for _, setting := range slices.Sorted(maps.Keys(given[key])) {
			field, value := check.Key(field, setting), strings.TrimSpace(given[key][setting])
			if value == "" {
				p.Addf(field, "is empty; give a value, or remove it")
			}
			settings[canonical(field, setting, func(name string) bool { return settings[name] != "" })] = value
		}
		options[name] = settings
	}
	return options
}

func isCustomOptionGroup(name string) bool { return name != "" && !strings.HasPrefix(name, "default") }

// storedOptions returns an option group of the component, of any major version.
func (b *builder) storedOptions(self state.Self) storedOptionGroup {
	return state.Find(b.deployed.optionGroups, func(r storedOptionGroup) bool { return self.Owns(r.URN, "options", r.Major) })
}

// checkAuditLog refuses a log that would stay empty. A take-over or a transform can bring another option group.
func (b *builder) checkAuditLog(p *check.Problems) {
	stored := state.Child(b.self, b.deployed.databases[b.kind.rawToken])
	hasOtherGroup := b.TakeOver != "" || len(b.base.Options.Transforms) > 0 || isCustomOptionGroup(stored.Options) && !b.storedOptions(b.self).Exists()
	if b.kind == instances && slices.Contains(b.LogExports, "audit") && b.options[AuditPlugin] == nil && !hasOtherGroup {
		p.Addf("LogExports", `"audit" needs an option group with the audit plugin; add rds.AuditPlugin to Options, or remove the export`)
	}
}

// judgeOptions refuses the edits of an option group that AWS would not make.
func (c *config) judgeOptions(f *findings, has storedOptionGroup, was existing) {
	if has.Exists() && has.Major != c.Engine.major() && was.disposable {
		f.Addf("Engine", "a major upgrade would delete the option group of a Disposable database, which AWS refuses while a backup names it; deploy Retiring in place of Disposable first")
	}
	for _, option := range has.Options {
		for _, setting := range option.Settings {
			if declared, kept := c.options[option.Name]; kept && declared[setting.Name] == "" && has.Major == c.Engine.major() {
				f.Addf(check.Key("Options", option.Name), "the group has a value for %s, which AWS keeps if it is left out, so every refresh would show a change; write the value that it should have, which may be its default", setting.Name)
			}
		}
	}
}

// addOptionGroup names the group by its major version, as parameter groups are. It stays, empty,
// once the last option is removed: the provider cannot move an instance back to the default group.
func (b *builder) addOptionGroup() (err error) {
	if len(b.options) == 0 && !b.storedOptions(b.self).Exists() {
		return nil
	}
	args := &awsrds.OptionGroupArgs{
		NamePrefix: b.prefix(naming.DBGroup), OptionGroupDescription: b.description(),
		EngineName: pulumi.String(b.Engine.name), MajorEngineVersion: pulumi.String(b.Engine.major()), Tags: b.tags,
	}
	var options awsrds.OptionGroupOptionArray
	for _, name := range slices.Sorted(maps.Keys(b.options)) {
		option := awsrds.OptionGroupOptionArgs{OptionName: pulumi.String(name)}
		var settings awsrds.OptionGroupOptionOptionSettingArray
		for _, setting := range slices.Sorted(maps.Keys(b.options[name])) {
			settings = append(settings, awsrds.OptionGroupOptionOptionSettingArgs{Name: pulumi.String(setting), Value: pulumi.String(b.options[name][setting])})
			option.OptionSettings = settings
		}
		options = append(options, option)
		args.Options = options
	}
	c := b.ownPart("options", b.Engine.major())
	if !b.Disposable {
		c = c.With(pulumi.RetainOnDelete(true)) // AWS deletes no group that a snapshot names.
	}
	if b.optionGroup, err = component.Make(c, awsrds.NewOptionGroup, args, keepName, unsent.Refuse(b.base)); err == nil {
		b.groups.Add(b.optionGroup)
	}
	return err
}
