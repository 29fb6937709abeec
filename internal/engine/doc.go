// Package engine holds every use of the Pulumi SDK's internals and of engine functions that Pulumi
// does not document. No other package may reach into either.
//
// [Attach] checks once per run that the SDK has the fields that this package reads and that the
// CLI is recent enough. If not, the program stops before a component registers anything.
//
// What is needed, and how it is had:
//
//   - Values shared by one run are keyed weakly by a field of the context (run.go).
//   - Background work fails the program through the context's recorded error. A call from ApplyT
//     is told by its stack (background.go).
//   - The program's function has returned once the SDK has registered the stack's outputs. A report
//     that waits until all is declared counts as a pending call, so the program cannot end and
//     nothing is deleted before it has run (progress.go).
//   - A later rule that DependsOn must not wait for, and a group with no component resource of its
//     own, have a copy of the component's ResourceState as their parent. Children that DependsOn
//     must wait for are put in the SDK's list at once, which the SDK does later from a goroutine
//     (resource.go). That file also reads a resource's Protect and a parent's aliases.
//   - The state is read by a call on the context's monitor, without the SDK's decoding (state.go).
//   - A hook before each create and update, and the built-in getResource, tell whether a child's
//     step failed, was skipped or was an update (steps.go).
//   - The guard sees each declaration through a stack transformation that delays one input
//     (intercept.go).
//   - In a run that retains a component, the SDK's transform callbacks are wrapped, since they drop
//     the DeletedWith option (deletedwith.go).
//   - Transforms run under mocks through the SDK's callback server (mocktransforms.go).
//
// Two supported features, used elsewhere, act on the whole stack. In the update that removes
// Autoscale, a service registers a transform that gives a raw scaling target an alias to its own.
// In a preview, the guard registers an invoke transform.
package engine
