package stacktest_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

func TestLoad(t *testing.T) {
	export, err := os.ReadFile("testdata/export.json")
	require.NoError(t, err)
	deployed := func(group, db props) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) {
			web := add(ctx, groupType, "web", group)
			add(ctx, clusterType, "db", with(props{
				"engine": "aurora-mysql", "masterPassword": pulumi.ToSecret("hunter22"), "tags": pulumi.Map{"group": web.Arn},
			}, db), pulumi.Protect(true))
		})
	}

	stack := stacktest.Load(t, export)
	assert.Len(t, stack.Resources, 2)
	assert.Empty(t, stack.Get(groupType, "web").Provider)
	stack.Edit(t, deployed(nil, nil)).AssertNoChanges(t)
	assert.Equal(t, []string{"update web"}, outline(stack.Edit(t, deployed(props{"tags": props{"a": "b"}}, nil))))
	assert.Equal(t, []string{"replace db", "lose db", "refuse db"}, outline(stack.Edit(t, deployed(nil, props{"engine": "aurora-postgresql"}))))

	edited := func(old, replacement string) []byte {
		return bytes.Replace(export, []byte(old), []byte(replacement), 1)
	}
	broken := stacktest.Load(t, edited(`"protect": true`, `"protect": true, "initErrors": ["timeout"]`))
	assert.Equal(t, []string{"update db"}, outline(broken.Edit(t, deployed(nil, nil))))

	for says, bad := range map[string][]byte{
		"is not JSON":     edited(`\"hunter22\"`, "hunter22"),
		"not a URN":       edited("urn:pulumi:", ""),
		`no "deployment"`: []byte("{}"),
		"not the output":  nil,
	} {
		assert.Contains(t, failure.Of(t, func(t testing.TB) { stacktest.Load(t, bad) }), says)
	}
}

func TestLoadNeedsNoSecret(t *testing.T) {
	export, err := os.ReadFile("testdata/export.json")
	require.NoError(t, err)
	export = bytes.Replace(export, []byte("plaintext"), []byte("ciphertext"), 1)
	deployed := func(password func(*pulumi.Context) any) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) {
			tags := pulumi.Map{"group": add(ctx, groupType, "web", nil).Arn}
			add(ctx, clusterType, "db", props{"engine": "aurora-mysql", "masterPassword": password(ctx), "tags": tags}, pulumi.Protect(true))
		})
	}
	for _, saved := range savedOnWindows(t, export) {
		stack := stacktest.Load(t, saved)
		assert.Equal(t, []string{"the export has 1 encrypted secrets; a plan takes those among the inputs as unchanged"}, stack.Warnings)
		stack.Edit(t, deployed(func(*pulumi.Context) any { return pulumi.ToSecret("any") })).AssertNoChanges(t)
	}
	stack := stacktest.Load(t, export)
	assert.Equal(t, []string{"update db"}, outline(stack.Edit(t, deployed(func(*pulumi.Context) any { return nil }))))
	assert.Equal(t, []string{"create new", "update db"}, outline(stack.Edit(t, deployed(func(ctx *pulumi.Context) any {
		return pulumi.ToSecret(add(ctx, "random:index/randomPassword:RandomPassword", "new", nil).ID())
	}))))
}

func TestLoadComparesAssetsByTheirContent(t *testing.T) {
	file := filepath.Join(t.TempDir(), "index.html")
	require.NoError(t, os.WriteFile(file, []byte("hello"), 0o600))
	page, err := asset.FromText("hello")
	require.NoError(t, err)
	code, err := archive.FromAssets(map[string]any{"main": page})
	require.NoError(t, err)
	stored := props{"page": (&asset.Asset{Path: "/elsewhere/index.html", Hash: page.Hash}).Serialize(), "code": code.Serialize(), "other": 1}
	export, err := json.Marshal(props{"deployment": props{"resources": list{
		props{"urn": "urn:pulumi:prod::shop::acme:index:Site::site", "type": "acme:index:Site", "custom": true, "id": "1", "inputs": stored, "outputs": stored},
	}}})
	require.NoError(t, err)

	changed := func(main string, other int) (paths []string) {
		code := pulumi.NewAssetArchive(map[string]any{"main": pulumi.NewStringAsset(main)})
		for _, c := range stacktest.Load(t, export).Edit(t, one("acme:index:Site", "site", props{"page": pulumi.NewFileAsset(file), "code": code, "other": other})).Unknown {
			for _, f := range c.Fields {
				paths = append(paths, f.Path)
			}
		}
		return paths
	}
	assert.Empty(t, changed("hello", 1))
	assert.Equal(t, []string{"other"}, changed("hello", 2))
	assert.Equal(t, []string{"code"}, changed("goodbye", 1))
	require.NoError(t, os.WriteFile(file, []byte("goodbye"), 0o600))
	assert.Equal(t, []string{"page"}, changed("hello", 1))
}

func TestEncryptedRulesCannotBeJudgedAndAreNotNew(t *testing.T) {
	program := tiers.and(site{"ec2.SecurityGroup bastion": {"ingress": pulumi.ToSecret(list{tcp(22, blocks("203.0.113.0/24"))})}}).run
	var stored list
	for _, r := range stacktest.Run(t, program).Resources {
		encrypt := func(v resource.PropertyValue) (any, bool) {
			return props{resource.SigKey: resource.SecretSig, "ciphertext": "v1:abc"}, v.IsSecret()
		}
		stored = append(stored, props{"urn": r.URN, "type": r.Type, "custom": true, "id": r.ID, "inputs": r.Inputs.MapRepl(nil, encrypt), "outputs": r.Outputs.MapRepl(nil, encrypt)})
	}
	export, err := json.Marshal(props{"deployment": props{"resources": stored}})
	require.NoError(t, err)
	stack := stacktest.Load(t, export)
	got, said := ask(t, stack, internet, "bastion", traffic.SSH)
	assert.Equal(t, neither, got)
	assert.Contains(t, said, "is encrypted")
	plan := stack.Edit(t, program)
	plan.AssertNoChanges(t)
	plan.AssertNoNewExposure(t)
}
