package customresource

import (
	"testing"

	"github.com/fieldgate/fieldgate/internal/ruletest"
)

func TestExamples(t *testing.T) {
	ruletest.Examples(t, queueValidator(t))
}
