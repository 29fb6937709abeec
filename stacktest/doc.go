// Package stacktest runs Pulumi programs for AWS in unit tests, with no CLI,
// plugin or credentials.
//
// [Run] deploys a program to mocks and returns what it registered. The mocks
// answer with IDs, ARNs and endpoints that look real and are the same on every
// run, and they treat resource options as the engine does.
//
// [Edit] runs a second program over a first, and returns the [Plan]: what would
// be created, updated, replaced and deleted, and what would collide or be lost.
// [Snapshot] holds a program against a committed file in the same way, and
// [Load] reads a deployed stack to plan against.
//
// [Stack.AssertReaches] and [Stack.AssertCannotReach] follow a connection through
// the stack's groups, ACLs, routes and load balancers.
//
// Programs that use resource types or look-ups that the mocks do not know
// describe them with [Outputs], [Lookup] and [ReplacedBy].
//
// A panic in the program, in an ApplyT or in a function given to an option is not
// recovered. Exports, snapshots and configuration files may be in UTF-16 or have a
// byte-order mark, as PowerShell saves them.
//
// # How it is built
//
// This package holds only the API. Each package in stacktest/internal imports only
// those listed after it.
//
//   - snapshot writes and reads snapshot files, and plans a stack against one.
//   - reach follows connections through groups, ACLs, routes and load balancers.
//   - mock stands in for the engine: it runs a program over a state, and loads an export.
//   - plan decides each step, and finds collisions, losses and refusals.
//   - behaviour says what a change of an input does, what holds data and what must be unique.
//   - cloud stands in for AWS: it computes outputs and answers look-ups.
//   - schema holds the generated table of types.
//   - state, property and textfile hold a stack's resources, read their values and decode files.
//
// A type that a component registers is also described in behaviour/table and
// cloud/resources.go, and listed in e2e/plan/subjects_test.go. Look-ups are in
// cloud/lookups.go.
//
// e2e/gates compares the assertions on connections with e2e/netmodel, which shares no
// code with them, on 200 seeded random networks and on one that the provider has
// deployed. Load balancers, peering and IPv6 have table tests only.
package stacktest
