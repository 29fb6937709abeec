// Package mock stands in for the Pulumi engine. It runs a program over a state, with package plan
// deciding each step and package cloud answering for AWS.
package mock

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/stacktest/internal/cloud"
	"github.com/driftless-go/driftless/stacktest/internal/plan"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// A Stack is what a run leaves.
type Stack struct {
	Settings  Settings
	Resources []*state.Resource // sorted by URN
	Warnings  []string
	Exports   map[string]pulumi.Input
	Calls     []pulumi.MockCallArgs // with the provider's URN in place of its reference

	update int // counts the runs that led here
	owners plan.Owners
}

// Find returns the resource with the given URN, or nil.
func (s *Stack) Find(urn string) *state.Resource {
	if i, ok := slices.BinarySearchFunc(s.Resources, urn, func(r *state.Resource, urn string) int { return strings.Compare(r.URN, urn) }); ok {
		return s.Resources[i]
	}
	return nil
}

// A monitor answers the program's requests during one run.
type monitor struct {
	Settings
	sdk     engine.MockRun
	planner *plan.Planner
	cloud   *cloud.Cloud
	target  *state.Target // of the default provider

	// declared holds the Go type of each resource in a preview, by its token and name.
	declared sync.Map

	mu     sync.Mutex
	result Stack
}

// Run deploys the program to an empty stack. After an error, the stack holds what was registered.
func Run(s Settings, program pulumi.RunFunc) (*Stack, error) {
	m, err := run(&Stack{}, s, program)
	return &m.result, err
}

// Edit deploys the program over before, which it leaves as it is, and also returns the plan.
func Edit(before *Stack, s Settings, program pulumi.RunFunc) (*Stack, *plan.Plan, error) {
	m, err := run(before, s, program)
	p := m.planner.Finish(err == nil, before.owners)
	m.result.owners = p.Owners
	return &m.result, p, err
}

func run(before *Stack, s Settings, program pulumi.RunFunc) (*monitor, error) {
	m := &monitor{Settings: s, cloud: cloud.New(before.Resources), target: s.defaultTarget(), result: Stack{Settings: s, update: before.update + 1}}
	for _, r := range before.owners {
		if r.RetainOnDelete && m.cloud.Before(r.Type, r.ID) == nil {
			m.cloud.Put(r) // It has left the stack, and is still live.
		}
	}
	m.planner = plan.New(plan.Config{
		Names: s.Names, Behaviours: s.Behaviours, Before: before.Resources, Managing: m.cloud.Before, Redactor: Redactor(s, before.Settings),
	})
	ctx, err := m.sdk.Run(s.runInfo(m), func(ctx *pulumi.Context) error {
		if program == nil {
			return errors.New("the program is nil")
		}
		ctx.Log = m
		if s.Preview {
			if err := ctx.RegisterStackTransformation(m.noteOutputs); err != nil {
				return err
			}
		}
		return program(withState(ctx, before.Resources))
	})
	if err != nil && s.Preview && strings.Contains(err.Error(), "malformed RPC secret") {
		err = fmt.Errorf("%w; Pulumi's mocks cannot take a secret whose value is unknown, so test this program without stacktest.Preview", err)
	}
	if ctx != nil {
		m.result.Exports = ctx.GetCurrentExportMap()
	}
	m.planner.KeepRemoteChildren()
	m.result.Resources = m.planner.Resources(err == nil)
	for _, r := range m.result.Resources {
		if r.Type == state.TaskType && err == nil {
			r.Outputs = resource.NewPropertyMapFromMap(map[string]any{state.TaskNetwork: m.sdk.Output(r.URN, state.TaskNetwork)})
		}
	}
	return m, err
}

// withState shows components the state that the run starts from: each resource's outputs, with
// their secrets and with "id".
func withState(ctx *pulumi.Context, resources []*state.Resource) *pulumi.Context {
	stored := make([]engine.Stored, len(resources))
	for i, r := range resources {
		stored[i] = engine.Stored{URN: resource.URN(r.URN), Output: func(key string) (resource.PropertyValue, error) {
			if key == "id" && r.Custom {
				return resource.NewProperty(r.ID), nil
			}
			return r.Outputs[resource.PropertyKey(key)], nil
		}}
	}
	return engine.WithState(ctx, stored)
}

func (*monitor) Debug(string, *pulumi.LogArgs) error { return nil }
func (*monitor) Info(string, *pulumi.LogArgs) error  { return nil }
func (*monitor) Error(string, *pulumi.LogArgs) error { return nil }

// Warn implements pulumi.Log. Only warnings are kept.
func (m *monitor) Warn(message string, _ *pulumi.LogArgs) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.result.Warnings = append(m.result.Warnings, message)
	return nil
}

// Call implements pulumi.MockResourceMonitor.
func (m *monitor) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	args.Provider = providerURN(args.Provider)
	m.mu.Lock()
	m.result.Calls = append(m.result.Calls, args)
	m.mu.Unlock()
	if supplied := m.Lookups[args.Token]; supplied != nil {
		return supplied(args.Args)
	}
	if answer := m.cloud.LookUp(args.Token, m.targetOf(args.Provider), args.Args); answer != nil {
		return answer, nil
	}
	return nil, fmt.Errorf(noAnswer, args.Token, args.Args.StableKeys())
}

const noAnswer = `stacktest has no answer for %[1]s with the arguments %[2]v, and no resource of the stack matches them; add this option, with the fields that the program reads:
	stacktest.Lookup(%[1]q, func(args resource.PropertyMap) (resource.PropertyMap, error) {
		return resource.NewPropertyMapFromMap(map[string]any{"id": "..."}), nil
	})`

// targetOf returns the target of the provider with the given URN, or the default one.
func (m *monitor) targetOf(provider string) *state.Target {
	if p := m.planner.Registered(provider); p != nil {
		return p.Target
	}
	return m.target
}

// providerURN drops the ID from a provider reference.
func providerURN(reference string) string {
	return reference[:max(0, strings.LastIndex(reference, "::"))]
}
