package component

import (
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
)

// Map applies f to an input, at once if it is a plain value.
func Map(in pulumi.StringInput, f func(string) string) pulumi.StringInput {
	if text, ok := check.Literal(in); ok {
		return pulumi.String(f(text))
	}
	return check.Output(in).ApplyT(f).(pulumi.StringOutput)
}

// Ptr returns an input as the optional kind that most provider fields take. Nil stays nil.
func Ptr(in pulumi.StringInput) pulumi.StringPtrInput {
	if optional, ok := in.(pulumi.StringPtrInput); ok || in == nil {
		return optional
	}
	return in.ToStringOutput()
}

// Tags returns a copy of the tags as an input. None stay nil, and do not become an empty map.
func Tags(tags pulumi.StringMap) pulumi.StringMapInput {
	if len(tags) == 0 {
		return nil
	}
	return maps.Clone(tags)
}
