package unsent

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
)

func TestOnlyAnEditThatIsStoredAlreadyIsRefused(t *testing.T) {
	type m = map[string]any
	forward := func(group string, more m) m {
		more["targetGroupArn"] = group
		return m{"actions": []any{more}}
	}
	for name, c := range map[string]struct {
		was, wanted, outputs m
		refused              bool
	}{
		"a first try":            {m{"nat": "n"}, m{"gateway": "g"}, m{"nat": "n", "gateway": ""}, false},
		"a retry":                {m{"nat": "n"}, m{"gateway": "g"}, m{"nat": "", "gateway": "g", "state": "active"}, true},
		"a revert":               {m{"nat": "n"}, m{"nat": "n"}, m{"gateway": "g"}, false},
		"another edit":           {m{"nat": "n"}, m{"nat": "o"}, m{"gateway": "g"}, false},
		"a nested retry":         {forward("a", m{}), forward("b", m{}), forward("b", m{"order": 1}), true},
		"a nested first try":     {forward("a", m{}), forward("b", m{}), forward("a", m{"order": 1}), false},
		"a target that lingers":  {m{"networkInterfaceId": "i"}, m{"nat": "n"}, m{"networkInterfaceId": "i", "nat": "n"}, true},
		"a tag that goes":        {m{"tags": m{"a": "1", "b": "2"}}, m{"tags": m{"a": "1"}}, m{"tags": m{"a": "1", "b": "2"}}, false},
		"a set in another order": {m{"subnets": []any{"a"}}, m{"subnets": []any{"a", "b"}}, m{"subnets": []any{"b", "a"}}, true},
		"a default and an edit":  {m{"idle": 1}, m{"idle": 2, "http2": true}, m{"idle": 1, "http2": true}, false},
		"a number kept as text":  {m{"drain": 60}, m{"drain": 77}, m{"drain": "77"}, true},
		"a retry and an edit":    {m{"check": m{"path": "/"}, "drain": 1}, m{"check": m{"path": "/up"}, "drain": 2}, m{"check": m{"path": "/up"}, "drain": "1"}, true},
		"two first tries":        {m{"check": m{"path": "/"}, "drain": 1}, m{"check": m{"path": "/up"}, "drain": 2}, m{"check": m{"path": "/"}, "drain": "1"}, false},
		"an unknown value":       {m{"nat": "n"}, m{"nat": resource.Computed{}}, m{"nat": "n"}, false},
		"a secret retry":         {m{"nat": "n"}, m{"nat": &resource.Secret{Element: resource.NewProperty("o")}}, m{"nat": "o"}, true},
	} {
		err := check(&pulumi.ResourceHookArgs{
			URN:       "urn:pulumi:s::p::aws:ec2/route:Route::main",
			OldInputs: resource.NewPropertyMapFromMap(c.was), NewInputs: resource.NewPropertyMapFromMap(c.wanted), OldOutputs: resource.NewPropertyMapFromMap(c.outputs),
		})
		assert.Equal(t, c.refused, err != nil, name)
	}
}
