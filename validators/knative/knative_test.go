package knative

import (
	"testing"

	"github.com/fieldgate/fieldgate/internal/ruletest"
)

func TestExamples(t *testing.T) {
	ruletest.Examples(t, New(nil))
}
