package rds

import (
	"cmp"
	"slices"

	"github.com/driftless-go/driftless/internal/state"
)

// deployedProxies is what belongs to the proxies in the stack's state.
type deployedProxies struct {
	components []storedComponent
	endpoints  []storedProxy
	targets    []storedProxyTarget
}

// storedProxy is a proxy, or one of its endpoints.
type storedProxy struct {
	state.Resource
	Name        string      `pulumi:"name"`
	Family      string      `pulumi:"engineFamily"`
	Subnets     []string    `pulumi:"vpcSubnetIds"`
	Groups      []string    `pulumi:"vpcSecurityGroupIds"`
	Auths       []proxyAuth `pulumi:"auths"`
	RequireTLS  bool        `pulumi:"requireTls"`
	IdleSeconds int         `pulumi:"idleClientTimeout"`
}

type proxyAuth struct {
	SecretARN string `pulumi:"secretArn"`
	IAM       string `pulumi:"iamAuth"`
}

// settings returns the digest of what an edit in place can change.
func (r storedProxy) settings() string {
	auths := slices.SortedFunc(slices.Values(r.Auths), func(a, b proxyAuth) int { return cmp.Compare(a.SecretARN, b.SecretARN) })
	return state.Digest(auths, r.RequireTLS, r.IdleSeconds)
}

type storedProxyTarget struct {
	state.Resource
	Cluster  string `pulumi:"dbClusterIdentifier"`
	Instance string `pulumi:"dbInstanceIdentifier"`
}

type storedPool struct {
	state.Resource
	Config struct {
		Percent       int `pulumi:"maxConnectionsPercent"`
		BorrowSeconds int `pulumi:"connectionBorrowTimeout"`
	} `pulumi:"connectionPoolConfig"`
}

func loadProxies(s *state.State) *deployedProxies {
	return &deployedProxies{
		components: state.All[storedComponent](s, proxyToken),
		endpoints:  state.All[storedProxy](s, "aws:rds/proxyEndpoint:ProxyEndpoint"),
		targets:    state.All[storedProxyTarget](s, "aws:rds/proxyTarget:ProxyTarget"),
	}
}
