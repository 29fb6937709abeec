package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
	"github.com/driftless-go/driftless/vpc"
)

// renamed is the program after an edit that looks harmless: the database is now called "shop".
func renamed(opts ...pulumi.ResourceOption) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		net, err := vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}})
		if err != nil {
			return err
		}
		db, err := rds.NewInstance(ctx, "shop", &rds.InstanceArgs{
			Engine: rds.PostgreSQL("17"), Class: "db.t4g.micro",
			VpcID: net.ID, SubnetIDs: net.Isolated.SubnetIDs,
		}, opts...)
		if err != nil {
			return err
		}
		return db.AllowFrom(net.Private.Addresses)
	}
}

// failures keeps what an assertion reports, so that a test can expect it to fail.
type failures struct {
	testing.TB
	text string
}

func (f *failures) Errorf(format string, args ...any) { f.text += fmt.Sprintf(format, args...) }

func TestARenameIsCaught(t *testing.T) {
	caught := &failures{TB: t}
	stacktest.Edit(t, program, renamed()).AssertNoDataLoss(caught)

	fmt.Fprintln(t.Output(), caught.text)
	if !strings.Contains(caught.text, "destroys the database") {
		t.Error("the loss of the database was not caught")
	}
}

func TestFormerlyKeepsTheDatabase(t *testing.T) {
	plan := stacktest.Edit(t, program, renamed(naming.Formerly("orders")))

	plan.AssertNoDataLoss(t)
	plan.AssertNoReplacements(t)
	if len(plan.Creates)+len(plan.Deletes) > 0 {
		t.Errorf("want nothing created or deleted:\n%v", plan)
	}
}

func TestOnlyThePrivateSubnetsReachTheDatabase(t *testing.T) {
	stack := stacktest.Run(t, program)

	stack.AssertReaches(t, "main-private-a", "orders", traffic.PostgreSQL)
	stack.AssertCannotReach(t, "main-public-a", "orders", traffic.All)
	stack.AssertCannotReach(t, stacktest.Internet, "orders", traffic.All)
}
