package component

import (
	"cmp"
	"encoding/json"
	"regexp"
)

const autonamingKey = "pulumi:autonaming"

var randomPart = regexp.MustCompile(`\$\{((hex|alphanum|string|num)\(\d+\)|uuid)\}`)

// deletesFirst reports whether an autonaming setting makes the engine delete AWS resources before
// it replaces them, which overrides what a resource asks for. The engine refuses a malformed one.
func deletesFirst(setting string) bool {
	type naming struct{ Mode, Pattern string }
	var config struct {
		naming
		Providers map[string]naming
	}
	if setting == "" || json.Unmarshal([]byte(setting), &config) != nil {
		return false
	}
	n := cmp.Or(config.Providers["aws"], config.naming)
	return n.Mode == "verbatim" || n.Mode == "disabled" || n.Pattern != "" && !randomPart.MatchString(n.Pattern)
}
