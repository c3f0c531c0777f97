package cli

import (
	"strings"
	"testing"
)

const (
	encryptedText = "'ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]'"
	sopsKey       = "sops: {mac: " + encryptedText + "}\n"
)

// The API server runs no CEL rule after a value that is not in an enum.
func TestAnErrorThatWaitsHidesNoOther(t *testing.T) {
	crd := strings.Replace(trayCRD, "rows: {type: integer, maximum: 20}", "rows: {type: integer, x-kubernetes-validations: [{rule: self != 7}]}", 1)
	runCommand(t, documents(crd,
		tray("variable", "metal: '${METAL}', rows: 7"),
		tray("encrypted", "metal: "+encryptedText+", rows: 7")+sopsKey,
		tray("unknown", "metal: '${METAL}', rows: '${ROWS}'"),
		tray("fine", "metal: "+encryptedText+", rows: 8")+sopsKey,
	), "check", "--defer-vars", "-o", "json").wantVerdicts(t, 1, "variable invalid spec.rows", "encrypted invalid spec.rows", "unknown valid", "fine valid")
}

func TestABaselineLeavesOutWhatWaits(t *testing.T) {
	inFolder(t, nil)
	trays := documents(tray("a", "metal: '${METAL}', rows: 50"), tray("b", "metal: "+encryptedText+", rows: 50")+sopsKey, tray("${NAME}", "rows: 50"))
	checkTrays(t, trays, "--defer-vars", "--write-waivers=w.yaml").wantText(t, 0, "3 new")
	if written := fileText(t, "w.yaml"); strings.Count(written, "field: spec.rows") != 3 {
		t.Errorf("got\n%s", written)
	}
	if outcome := checkTrays(t, trays, "--defer-vars", "--waivers=w.yaml"); outcome.status != 0 || len(outcome.report(t).UnusedWaivers) > 0 {
		t.Errorf("got %+v", outcome)
	}
	checkTrays(t, tray("a", "metal: tin, rows: 50"), "--waivers=w.yaml").wantVerdicts(t, 1, "a invalid spec.metal")
}
