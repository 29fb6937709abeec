package cloud

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/stacktest/internal/schema"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// A typed object makes up the outputs that the generated table lists for its type: from a template in
// templates.go, or else from the output's name.
type typed struct {
	object
	module, kind string // such as "sqs" and "Queue"
	described    *schema.Type
	templates    fields
}

func newTyped(o object, token string) typed {
	module, _, _ := strings.Cut(schema.Key(token), "/")
	return typed{o, module, token[strings.LastIndex(token, ":")+1:], cmp.Or(schema.Of(token), &schema.Type{}), templates[schema.Key(token)]}
}

// complete adds the outputs that the object lacks, and returns its ID.
func (t typed) complete() string {
	if named := t.described.Named; named != "" {
		values{named: t.ownName()}.fill(t.inputs)
	}
	if strings.HasPrefix(t.kind, "BucketObject") && t.module == "s3" {
		values{"key": t.logicalName}.fill(t.inputs)
	}
	for path, value := range t.described.Defaults {
		if !strings.Contains(path, ".") {
			values{path: value}.fill(t.inputs)
		}
	}
	t.add(t.described.Outputs)
	for _, path := range t.described.Inner {
		steps := strings.Split(path, ".")
		if key := resource.PropertyKey(steps[0]); t.inputs.HasValue(key) {
			t.inputs[key] = withField(t.inputs[key], steps[1:], t.valueAt(path))
		}
	}
	return t.expand("{id}")
}

// isAddress reports whether an output is one that every object of a type has. AWS leaves many others empty.
func isAddress(path string) bool {
	return path == "arn" || path == "ownerId" || path == "dnsName" ||
		!strings.Contains(path, ".") && (strings.HasSuffix(path, "Url") || strings.HasSuffix(path, "DnsName") || strings.HasSuffix(path, "Dns"))
}

// completeAddresses is for a type whose other outputs resources.go computes.
func (t typed) completeAddresses() {
	t.add(slices.DeleteFunc(slices.Clone(t.described.Outputs), func(path string) bool { return !isAddress(path) }))
}

// add gives the object those of the outputs that it lacks, and all that have a template.
func (t typed) add(paths []string) {
	computed := values{}
	for _, path := range slices.AppendSeq(slices.Clip(paths), maps.Keys(t.templates)) {
		if path != "id" && !t.described.Inner.Has(path) && !t.inputs.HasValue(resource.PropertyKey(path)) {
			put(computed, strings.Split(path, "."), t.valueAt(path))
		}
	}
	computed.fill(t.inputs)
}

// put stores a value at the steps of a path, in the first element of each list.
func put(object map[string]any, steps []string, value any) {
	name, isList := strings.CutSuffix(strings.TrimSuffix(steps[0], "#"), "[]")
	if len(steps) > 1 {
		inner, _ := object[name].(map[string]any)
		if list, has := object[name].([]any); has {
			inner, _ = list[0].(map[string]any)
		}
		if inner == nil {
			inner = map[string]any{}
		}
		put(inner, steps[1:], value)
		value = inner
	}
	if object[name] = value; isList {
		object[name] = []any{value}
	}
}

// withField returns a copy of an input in which each object at the steps has the last one as a field.
func withField(input resource.PropertyValue, steps []string, value any) resource.PropertyValue {
	switch {
	case input.IsArray():
		list := slices.Clone(input.ArrayValue())
		for i := range list {
			list[i] = withField(list[i], steps, value)
		}
		return resource.NewProperty(list)
	case !input.IsObject():
		return input
	}
	object, key := input.ObjectValue().Copy(), resource.PropertyKey(steps[0])
	if len(steps) == 1 {
		values{steps[0]: value}.fill(object)
	} else if object.HasValue(key) {
		object[key] = withField(object[key], steps[1:], value)
	}
	return resource.NewProperty(object)
}

func (t typed) valueAt(path string) any {
	if template := t.templates[path]; template != "" {
		return t.expand(template)
	}
	name := strings.ToLower(strings.TrimRight(path[strings.LastIndex(path, ".")+1:], "[]#"))
	if strings.HasSuffix(path, "#") {
		if strings.HasSuffix(name, "port") {
			return cmp.Or(ports[t.module], 443)
		}
		return 1
	}
	if strings.HasSuffix(path, "[]") {
		name = strings.TrimSuffix(name, "s")
	}
	for _, ending := range endings {
		if slices.ContainsFunc(strings.Fields(ending.of), func(suffix string) bool { return strings.HasSuffix(name, suffix) }) {
			return t.expand(ending.template)
		}
	}
	return name + "-" + t.hex(8)
}

// endings give the template for an output by the end of its name, in lower case. The first that fits is taken.
var endings = []struct{ of, template string }{
	{"rolearn", "arn:{partition}:iam::{account}:role/{name}"},
	{"kmskeyarn kmskeyid", "arn:{partition}:kms:{region}:{account}:key/{uuid}"},
	{"secretarn", "arn:{partition}:secretsmanager:{region}:{account}:secret:{name}-{LETTERS6}"},
	{"arn", "{arn}"},
	{"accountid ownerid owner registryid catalogid", "{account}"},
	{"url uri issuer", "https://{lower10}.{service}.{region}.{dns}"},
	{"hostedzoneid", "Z{UPPER13}"},
	{"vpcid", "vpc-0{hex16}"},
	{"subnetid", "subnet-0{hex16}"},
	{"securitygroupid", "sg-0{hex16}"},
	{"networkinterfaceid", "eni-0{hex16}"},
	{"availabilityzone", "{region}a"},
	{"region", "{region}"},
	{"publicip", "203.0.113.1{digits2}"},
	{"ipv6address", "2001:db8::{hex4}"},
	{"ip ipaddress", "10.0.1{digits2}.1{digits2}"},
	{"cidr cidrblock", "10.100.0.0/16"},
	{"endpoint address dns dnsname domainname domain hostname host fqdn", "{name}.{lower10}.{service}.{region}.{dns}"},
	{"name identifier bucket", "{name}"},
	{"id", "{id}"},
	{"status state", "ACTIVE"},
	{"version revision", "1"},
	{"date time timestamp createdat updatedat modifiedat modified created updated", "2024-01-01T00:00:00Z"},
}

var placeholder = regexp.MustCompile(`\{([a-zA-Z]+?)(\d*)\}`)

var alphabets = map[string]string{"lower": lower + digits, "UPPER": upper + digits, "LETTERS": lower + upper, "digits": digits}

// expand fills in a template. A placeholder is an alphabet with a length, one of the words below, or an input.
func (t typed) expand(template string) string {
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		word, length := parts[1], 0
		for _, digit := range parts[2] {
			length = length*10 + int(digit-'0')
		}
		if alphabet := alphabets[word]; alphabet != "" {
			return t.random(length, alphabet)
		}
		switch word {
		case "hex":
			return t.hex(length)
		case "uuid":
			return t.uuid()
		case "account":
			return state.Account
		case "region":
			return t.region
		case "partition":
			return t.partition()
		case "dns":
			return t.dnsSuffix()
		case "service":
			return cmp.Or(services[t.module], t.module)
		case "name":
			return t.ownName()
		case "id":
			if t.knownID != "" {
				return t.knownID
			}
			return t.expand(cmp.Or(t.templates["id"], "{uuid}"))
		case "arn":
			return t.ownARN()
		}
		return t.text(word)
	})
}

// ownName returns the physical name, which a type without one takes from the logical name.
func (t typed) ownName() string {
	key := cmp.Or(t.described.Named, "name")
	if t.templates["id"] == "{name}" && t.knownID != "" {
		return t.knownID
	}
	generated := t.name(key)
	if slices.Contains(lowerCaseModules, t.module) {
		generated = strings.ToLower(generated)
	} else if input(t.object, "fifo"+t.kind, false) {
		generated += ".fifo"
	}
	if t.described.Named != "" {
		return cmp.Or(t.text(key), generated)
	}
	return cmp.Or(t.text(key), t.text(strings.ToLower(t.kind[:1])+t.kind[1:]+"Name"), t.text("clusterIdentifier"), generated)
}

func (t typed) ownARN() string {
	if strings.HasPrefix(t.knownID, "arn:") {
		return t.knownID
	}
	if template := t.templates["arn"]; template != "" {
		return t.expand(template)
	}
	place := "{region}"
	if slices.Contains(globalModules, t.module) {
		place = ""
	}
	last := "{id}"
	if t.described.Named != "" || t.templates["id"] == "{arn}" {
		last = "{name}"
	}
	return t.expand("arn:{partition}:{service}:" + place + ":{account}:" + strings.ToLower(t.kind) + "/" + last)
}
