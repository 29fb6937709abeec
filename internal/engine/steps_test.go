package engine

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
)

func TestTheQueueOfStepsAsksForAGoroutineOnlyWhenItWasEmpty(t *testing.T) {
	var c checked
	first, second := new(pulumi.ResourceState), new(pulumi.ResourceState)
	assert.True(t, c.enqueue(first))
	assert.False(t, c.enqueue(second))
	assert.Same(t, second, c.next())
	assert.False(t, c.enqueue(first), "the goroutine still waits for the second")
	assert.Same(t, first, c.next())
	assert.Nil(t, c.next())
	assert.True(t, c.enqueue(second), "the goroutine has ended")
}
