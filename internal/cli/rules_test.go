package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/rules/ruledoc"
)

func TestRulesListsAndExplains(t *testing.T) {
	runCommand(t, "", "rules").wantText(t, 0, "RULE", "knative/reserved-port", "upstream")
	runCommand(t, "", "rules", "knative/reserved-port").wantText(t, 0, "Refused", "containerPort", "=> spec.", "Accepted")
	for _, query := range []string{"knative", "knative/*"} {
		if list := runCommand(t, "", "rules", query).stdout; !strings.Contains(list, "knative/reserved-port") || strings.Contains(list, "eviction/") {
			t.Errorf("%s lists:\n%s", query, list)
		}
	}
	var rules []ruledoc.Rule
	if err := json.Unmarshal([]byte(runCommand(t, "", "rules", "*/field-type", "-o", "json").stdout), &rules); err != nil || len(rules) < 2 {
		t.Errorf("got %v and %v", rules, err)
	}
}

func TestCompletion(t *testing.T) {
	runCommand(t, "", "__complete", "rules", "knative/reserved-p").wantText(t, 0, "knative/reserved-port\n")
	runCommand(t, "", "__complete", "check", "--set", "kn").wantText(t, 0, "knative.features\n")
	runCommand(t, "", "__complete", "audit", "-o", "").wantText(t, 0, "sarif\n")
	runCommand(t, "", "completion", "bash").wantText(t, 0, "__start_fieldgate")
}

func TestVersion(t *testing.T) {
	runCommand(t, "", "version").wantText(t, 0, "fieldgate v1.2.3\n")
	runCommand(t, "", "--version").wantText(t, 0, "fieldgate v1.2.3\n")
}
