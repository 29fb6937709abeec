// Package adapter makes Pulumi's dynamic bridge and a Terraform provider answer
// as the official pulumi-aws or pulumi-random plugin would, so that programs
// written against the official SDKs run unchanged.
package adapter

import (
	"context"
	"strings"
	"sync"

	"github.com/driftless-go/driftless/e2e/tools"
)

// sdkVersions are the newest versions of the SDKs that the adapter translates for.
var sdkVersions = map[string]string{"aws": "7.51.1", "random": "4.21.4"}

// unmapped are resources and data sources whose deeply nested schemas would
// take most of a bridge's start-up time.
var unmapped = []string{
	"aws_wafv2_web_acl", "aws_wafv2_rule_group",
	"aws_quicksight_analysis", "aws_quicksight_dashboard", "aws_quicksight_template",
	"aws_lexv2models_intent", "aws_lexv2models_slot",
}

// Pool keeps the provider processes of one package warm. Starting one takes
// seconds of CPU; configuring it for the next scenario takes one AWS call.
type Pool struct {
	// which names the provider to tools.Provider, and pkg to the engine.
	which, pkg string
	schema     *schema
	start      func(context.Context) (*bridge, error)

	mu   sync.Mutex
	idle []*bridge
}

// NewPool installs the provider "aws", [tools.AWSv7] or "random". Its processes start on
// demand, with the environment env and no other.
func NewPool(which string, env []string) (*Pool, error) {
	provider, err := tools.Provider(which)
	if err != nil {
		return nil, err
	}
	path, err := tools.Bridge()
	if err != nil {
		return nil, err
	}
	parameters := []string{provider, "--exclude", strings.Join(unmapped, ",")}
	pkg, _, _ := strings.Cut(which, "@")
	p := &Pool{which: which, pkg: pkg}
	p.start = func(ctx context.Context) (*bridge, error) { return startBridge(ctx, p, env, path, parameters...) }
	p.schema, err = loadSchema(pkg, path+strings.Join(parameters, " "), p.start)
	return p, err
}

func (p *Pool) isV7() bool { return p.which == tools.AWSv7 }

// Close ends the idle processes. Plugins must be closed first.
func (p *Pool) Close() {
	for b := p.takeIdle(); b != nil; b = p.takeIdle() {
		b.close()
	}
}

func (p *Pool) takeIdle() *bridge {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	b := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return b
}

// mostIdle is enough for the scenarios that follow those which have just ended. Any more would
// hold memory that other test packages need.
const mostIdle = 4

// release returns a process to its pool, or ends it if the pool is full.
func (b *bridge) release() {
	p := b.pool
	b.log.to.Store(nil)
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == mostIdle {
		b.close()
		return
	}
	p.idle = append(p.idle, b)
}
