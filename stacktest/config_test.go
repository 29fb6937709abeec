package stacktest_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
)

func TestConfigFile(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		return filepath.Join(dir, name)
	}
	write("Pulumi.yaml", "name: shop\nruntime: go\nconfig:\n  size: small\n  port: {type: integer, default: 80}\n  tasks: {default: 2}\n  unset: {type: string}\n")
	path := write("Pulumi.prod.eu.yaml", `encryptionsalt: v1:abc
config:
  aws:region: eu-west-1
  shop:port: 443
  version: "1.10"
  shop:size: large
  shop:clients: [10.0.0.0/8]
  shop:password: {secure: "v1:xyz"}
  shop:database: {name: shop, token: {secure: "v1:uvw"}}
`)
	got, secret := map[string]string{}, map[string]bool{}
	stack := stacktest.Run(t, program(func(ctx *pulumi.Context) {
		for _, key := range []string{"port", "tasks", "version", "size", "clients", "password", "database", "unset"} {
			got[key], _ = ctx.GetConfig("shop:" + key)
			secret[key] = ctx.IsConfigSecret("shop:" + key)
		}
		add(ctx, vpcType, "main", nil)
	}), stacktest.ConfigFile(t, path), stacktest.Config(map[string]string{"size": "huge"}))

	assert.Regexp(t, `^encrypted-[0-9a-f]{16}$`, got["password"])
	assert.Regexp(t, `^\{"name":"shop","token":"encrypted-\w+"\}$`, got["database"])
	assert.Subset(t, got, map[string]string{"port": "443", "tasks": "2", "version": "1.10", "size": "huge", "clients": `["10.0.0.0/8"]`, "unset": ""})
	assert.Subset(t, secret, map[string]bool{"password": true, "database": true, "port": false})
	assert.Equal(t, "urn:pulumi:prod.eu::shop::aws:ec2/vpc:Vpc::main", stack.Resources[0].URN)
	assert.Contains(t, stack.Resources[0].Output("arn"), "eu-west-1")

	for says, bad := range map[string]string{
		"is not named Pulumi.<stack>.yaml": filepath.Join(dir, "Pulumi.yaml"),
		"no such file":                     filepath.Join(dir, "Pulumi.dev.yaml"),
		"Pulumi.bad.yaml: ":                write("Pulumi.bad.yaml", "config: [a"),
	} {
		assert.Contains(t, failure.Of(t, func(t testing.TB) { stacktest.ConfigFile(t, bad) }), says)
	}
}
