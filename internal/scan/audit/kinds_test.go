package audit

import (
	"os"
	"regexp"
	"slices"
	"testing"
)

func TestCoveredGroupsAreThoseOfTheTemplate(t *testing.T) {
	rego, err := os.ReadFile("../../../templates/src/customresource/template.rego")
	if err != nil {
		t.Fatal(err)
	}
	var groups []string
	set := regexp.MustCompile(`groups_of_other_templates := \{[^}]*`).Find(rego)
	for _, quoted := range regexp.MustCompile(`"(.*)"`).FindAllSubmatch(set, -1) {
		groups = append(groups, string(quoted[1]))
	}
	if !slices.Equal(groups, coveredGroups) {
		t.Errorf("the template leaves alone %q, and audit %q", groups, coveredGroups)
	}
}
