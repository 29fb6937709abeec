// Package state reads what the stack held before this update, as typed records that each component
// declares.
//
// The state says who owns what. It does not say how things are now: it is behind AWS until a
// refresh, also during `up --refresh`, and holds planned values after a failed update. A decision
// that needs a live value looks it up.
package state

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/mapper"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/engine"
)

// Resource is what every record embeds. The record's other fields are the outputs that it needs,
// tagged as the provider's own types are. No other output of any resource is decoded.
type Resource struct {
	URN resource.URN
	ID  string `pulumi:"id"`
	ARN string `pulumi:"arn"`

	stored engine.Stored
}

// Record is a pointer to a struct that embeds [Resource].
type Record[T any] interface {
	*T
	common() *Resource
}

func (r *Resource) common() *Resource { return r }

// Exists reports whether the record stands for a resource, and is not the zero value.
func (r Resource) Exists() bool { return r.URN != "" }

// Stored returns the resource as the engine gave it.
func (r Resource) Stored() engine.Stored { return r.stored }

// Movable starts the name of each of our resources that has the stack as its parent.
const Movable = "driftless"

// Ours reports whether a Driftless component made a resource.
func Ours(urn resource.URN) bool {
	return urn != "" && (strings.Contains(string(urn.QualifiedType()), "driftless:") || strings.HasPrefix(urn.Name(), Movable+"-"))
}

// These end the name of a resource that only reads an object, for what no look-up tells. AsFound is
// for one that is read before it is taken over.
const (
	AsRead  = "as-read"
	AsFound = "as-found"
)

// IsCopy reports whether a resource is one of our read-only copies.
func IsCopy(urn resource.URN) bool {
	return Ours(urn) && (strings.HasSuffix(urn.Name(), "-["+AsRead+"]") || strings.HasSuffix(urn.Name(), "-["+AsFound+"]"))
}

// State is a stack's resources by type token, each list in the order of URNs.
type State struct {
	byType map[string][]engine.Stored
	// err is the first output that did not fit its record.
	err error
}

type reading struct {
	once   sync.Once
	byType map[string][]engine.Stored
	err    error
}

type loading[T any] struct {
	once  sync.Once
	value *T
	err   error
}

// Load returns the T that build makes of the state, the same for every caller in a run. The first
// call reads the state, and must come before the caller registers what T is about. If the state
// cannot be read or does not fit a record, the program fails.
func Load[T any](run *engine.Run, build func(*State) *T) (*T, error) {
	l := engine.Shared[loading[T]](run)
	l.once.Do(func() {
		r := engine.Shared[reading](run)
		r.once.Do(func() { r.byType, r.err = read(run) })
		if l.err = r.err; l.err == nil {
			s := &State{byType: r.byType}
			l.value = build(s)
			l.err = s.err
		}
	})
	return l.value, engine.Fail(run.Context(), l.err)
}

func read(run *engine.Run) (map[string][]engine.Stored, error) {
	resources, err := run.ReadState()
	byType := map[string][]engine.Stored{}
	for _, r := range resources {
		if token := string(r.URN.Type()); strings.HasPrefix(token, "aws:") || Ours(r.URN) {
			byType[token] = append(byType[token], r)
		}
	}
	for _, list := range byType {
		slices.SortFunc(list, func(a, b engine.Stored) int { return strings.Compare(string(a.URN), string(b.URN)) })
	}
	return byType, err
}

// All returns the resources of the types as records, without our read-only copies.
func All[T any, P Record[T]](s *State, tokens ...string) (list []T) {
	for _, token := range tokens {
		for _, stored := range s.byType[token] {
			if IsCopy(stored.URN) {
				continue
			}
			if record, err := Decode[T, P](stored); err == nil {
				list = append(list, record)
			} else if s.err == nil {
				s.err = err
			}
		}
	}
	return list
}

// Types returns the tokens of the AWS types that the state has.
func (s *State) Types() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.byType)), func(token string) bool { return !strings.HasPrefix(token, "aws:") })
}

// Unfinished returns our components that no update has completed, and so have no outputs.
func (s *State) Unfinished() (components Self) {
	for token, list := range s.byType {
		for _, stored := range list {
			if stored.Empty && strings.HasPrefix(token, "driftless:") {
				components = append(components, stored.URN)
			}
		}
	}
	return components
}

// Find returns the first record that meets a condition, or the zero record.
func Find[T any](records []T, condition func(T) bool) (none T) {
	if i := slices.IndexFunc(records, condition); i >= 0 {
		return records[i]
	}
	return none
}

var decoder = mapper.New(&mapper.Opts{Tags: []string{"pulumi"}, IgnoreMissing: true, IgnoreUnrecognized: true})

// Of waits for a resource of this run, and returns it as a record. An unknown output is left out.
func Of[T any, P Record[T]](res pulumi.CustomResource) (record T, err error) {
	stored, err := engine.Outputs(res)
	if err != nil {
		return record, err
	}
	return Decode[T, P](stored)
}

// Decode returns one resource as a record, and the zero value as the zero record.
func Decode[T any, P Record[T]](stored engine.Stored) (record T, err error) {
	if stored.Output == nil {
		return record, nil
	}
	value := reflect.ValueOf(&record).Elem()
	for _, field := range outputsOf(value.Type()) {
		key := field.key
		output, err := stored.Output(key)
		if err == nil && output.IsNull() {
			continue
		}
		target := value.FieldByIndex(field.Index)
		if err == nil && reflect.TypeOf(output.V) == field.Type { // a plain string, bool or number
			target.Set(reflect.ValueOf(output.V))
		} else if err != nil || decoder.DecodeValue(map[string]any{key: plain(output)}, value.Type(), key, target.Addr().Interface(), true) != nil {
			// The cause is left out, as it may show a secret.
			return record, fmt.Errorf("reading the state: the output %s of %s is not a %s", key, stored.URN, field.Type)
		}
	}
	r := P(&record).common()
	r.URN, r.stored = stored.URN, stored
	// "id" is in no resource's schema, and some builds of the bridge leave it out. An EC2 ARN ends with it.
	if r.ID == "" && strings.Contains(r.ARN, ":ec2:") {
		r.ID = path.Base(r.ARN)
	}
	return record, nil
}

// An outputField is a field of a record that holds the output with the key.
type outputField struct {
	reflect.StructField
	key string
}

var outputFields sync.Map // by the record's type

func outputsOf(record reflect.Type) (fields []outputField) {
	if known, ok := outputFields.Load(record); ok {
		return known.([]outputField)
	}
	for _, field := range reflect.VisibleFields(record) {
		if key := field.Tag.Get("pulumi"); key != "" {
			fields = append(fields, outputField{field, key})
		}
	}
	outputFields.Store(record, fields)
	return fields
}

func plain(value resource.PropertyValue) any {
	return value.MapRepl(nil, func(v resource.PropertyValue) (any, bool) {
		if v.IsSecret() {
			return plain(v.SecretValue().Element), true
		}
		return nil, v.IsComputed()
	})
}

// Secrets returns every text that is a secret in one of the outputs of an AWS resource. skip names
// those to leave out.
func (s *State) Secrets(keys []string, skip func(urn resource.URN, key string) bool) (texts []string) {
	var walk func(v resource.PropertyValue, secret bool)
	walk = func(v resource.PropertyValue, secret bool) {
		switch {
		case v.IsSecret():
			walk(v.SecretValue().Element, true)
		case v.IsString() && secret:
			texts = append(texts, v.StringValue())
		case v.IsArray():
			for _, item := range v.ArrayValue() {
				walk(item, secret)
			}
		case v.IsObject():
			for _, item := range v.ObjectValue() {
				walk(item, secret)
			}
		}
	}
	for _, list := range s.byType {
		for _, stored := range list {
			for _, key := range keys {
				// An output that cannot be decoded holds no text.
				if output, err := stored.Output(key); err == nil && !output.IsNull() && !skip(stored.URN, key) {
					walk(output, false)
				}
			}
		}
	}
	return texts
}

// Digest stands for values in a component's outputs, where they are only compared. It is stored format.
func Digest(values ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, values...)))
}
