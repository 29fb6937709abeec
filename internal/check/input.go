package check

import (
	"reflect"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Format is the shape that a string input must have.
type Format struct {
	// Want describes a good value, as in "a VPC ID". It is all that an error says of a secret.
	Want string
	// Canonical returns the form to send to AWS, or an error that shows the value and the remedy.
	Canonical func(string) (string, error)
	// Resolved replaces Canonical for values that come from outputs. Optional.
	Resolved func(string) (string, error)
}

// String returns a required input in canonical form. A plain value is checked now and stays plain.
// An output is checked when it resolves, and fails whatever uses it. After a problem the result is nil.
func (p *Problems) String(field string, in pulumi.StringInput, format Format) pulumi.StringInput {
	if Missing(in) {
		p.Addf(field, "is not set; give %s", format.Want)
		return nil
	}
	if value, ok := Literal(in); ok {
		value, err := format.Canonical(value)
		if err != nil {
			p.Add(field, err)
			return nil
		}
		return pulumi.String(value)
	}
	out := Output(in)
	return out.ApplyT(func(value string) (string, error) { return p.resolved(field, value, out, format) }).(pulumi.StringOutput)
}

// resolved returns the canonical form of a value that came from out.
func (p *Problems) resolved(field, value string, out pulumi.Output, format Format) (string, error) {
	if value == "" && p.EmptyOutputs {
		return "", nil
	}
	canonical := format.Canonical
	if format.Resolved != nil {
		canonical = format.Resolved
	}
	value, err := canonical(value)
	switch {
	case err == nil:
		return value, nil
	case pulumi.IsSecret(out):
		return "", p.Errorf(field, "the secret value is not %s", format.Want)
	}
	return "", p.Errorf(field, "%v", err)
}

// Missing reports whether v is nil, a nil pointer or the zero value of an output type.
func Missing(v any) bool {
	value := reflect.ValueOf(v)
	if !value.IsValid() {
		return true
	}
	_, output := v.(pulumi.Output)
	return (output || value.Kind() == reflect.Pointer) && value.IsZero()
}

// Literal returns the value of an input that is a plain string.
func Literal(in pulumi.StringInput) (string, bool) {
	switch value := in.(type) {
	case pulumi.String:
		return string(value), true
	case pulumi.ID:
		return string(value), true
	}
	return "", false
}

// Output returns an input as an output whose ApplyT takes a function of a string. An ID's output is
// one already, and ToStringOutput would put another goroutine behind it.
func Output(in pulumi.StringInput) pulumi.Output {
	if id, ok := in.(pulumi.IDOutput); ok {
		return id
	}
	return in.ToStringOutput()
}

// OptionalString is [Problems.String] for an input that may be left out or be empty, which gives nil.
func (p *Problems) OptionalString(field string, in pulumi.StringInput, format Format) pulumi.StringInput {
	if text, literal := Literal(in); Missing(in) || literal && strings.TrimSpace(text) == "" {
		return nil
	}
	return p.String(field, in, format)
}
