package logs_test

import (
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/logs"
	"github.com/driftless-go/driftless/stacktest"
)

func keeping(days int) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		b, err := component.New(ctx, check.New("thing", "a"), "driftless:test:Thing", "a", nil)
		if err != nil {
			return err
		}
		var thing pulumi.ResourceState
		if err := b.Register(&thing, &thing); err != nil {
			return err
		}
		c := b.Child("logs")
		retention, keep := logs.Retention(b, c, days)
		_, err = component.Make(c, cloudwatch.NewLogGroup, &cloudwatch.LogGroupArgs{RetentionInDays: retention}, keep)
		return err
	}
}

func TestTheDefaultLengthensARetentionAndNeverShortensIt(t *testing.T) {
	for _, c := range []struct{ before, after, want int }{
		{0, 0, 30}, {7, 0, 30}, {365, 0, 365}, {check.KeepLogsForever, 0, 0}, {365, 7, 7},
	} {
		after := stacktest.Edit(t, keeping(c.before), keeping(c.after)).After
		assert.EqualValues(t, c.want, after.Get("aws:cloudwatch/logGroup:LogGroup", "a-logs").Input("retentionInDays"), c)
	}
}
