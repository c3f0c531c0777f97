package gardenlet

import (
	"testing"

	"github.com/fieldgate/fieldgate/internal/ruletest"
)

func TestRuleExamples(t *testing.T) {
	ruletest.Examples(t, New())
}
