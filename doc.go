// Package driftless is the root of a library of Pulumi components for AWS that are safe to change.
// It has no code of its own: import the packages below, each of which compiles only the parts of
// Pulumi's AWS SDK that it needs. To begin, follow docs/getting-started.md in the repository.
//
// # Components
//
//   - [github.com/driftless-go/driftless/vpc] makes a VPC with its subnets, gateways and routes.
//   - [github.com/driftless-go/driftless/securitygroup] makes security groups, and allows connections between them.
//   - [github.com/driftless-go/driftless/routetable] makes route tables.
//   - [github.com/driftless-go/driftless/networkacl] makes network ACLs.
//   - [github.com/driftless-go/driftless/loadbalancer] makes Application Load Balancers.
//   - [github.com/driftless-go/driftless/rds] makes Aurora clusters, database instances and proxies.
//   - [github.com/driftless-go/driftless/ecs] makes Fargate services and tasks, with their clusters and namespaces.
//
// # Values that components share
//
//   - [github.com/driftless-go/driftless/traffic] describes ports and addresses.
//   - [github.com/driftless-go/driftless/naming] declares renames, and builds names.
//
// # Checks, which work on raw resources too
//
//   - [github.com/driftless-go/driftless/stacktest] runs a program in a Go test. It tells what an edit would replace or
//     destroy, and who can reach what.
//   - [github.com/driftless-go/driftless/guard] refuses, in preview, uses of raw resources that are known to
//     collide, lose data or never converge.
package driftless
