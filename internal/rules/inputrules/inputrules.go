// Package inputrules has the rules that check applies to a file, of which no validator sees anything.
package inputrules

import (
	"github.com/fieldgate/fieldgate/internal/waiver"
	"github.com/fieldgate/fieldgate/validators"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: till}\n"

// Encrypted warns once of each object that SOPS has encrypted. The examples of these rules are whole files.
var Encrypted = &validators.Rule{
	ID:      waiver.RuleEncrypted,
	Summary: "Every value of an object can be read.",
	Why:     "Nothing is decrypted, so the values that SOPS has encrypted are not judged. Pipe the output of sops decrypt to check them.",
	Warning: true,
	Refuses: []validators.Example{{
		As: validators.AsManifest, Field: "sops",
		Change: configMap + "data: {pin: 'ENC[AES256_GCM,data:...,type:str]'}\nsops: {mac: 'ENC[AES256_GCM,data:...,type:str]'}",
	}},
	Accepts: []validators.Example{{As: validators.AsManifest, Change: configMap + "data: {pin: '1234'}"}},
}

// RepeatedKey warns of the first such key of an object.
var RepeatedKey = &validators.Rule{
	ID:      waiver.RuleRepeatedKey,
	Summary: "No key is set twice, even to the same value.",
	Why:     "kubectl accepts that, but kustomize and Flux do not. A key with two different values makes its document unchecked.",
	Warning: true,
	Refuses: []validators.Example{{As: validators.AsManifest, Change: configMap + "data: {drawer: left, drawer: left}"}},
	Accepts: []validators.Example{{As: validators.AsManifest, Change: configMap + "data: {drawer: left}"}},
}

// Description lists them beside the validators' rules.
var Description = validators.Description{
	Name:    "input",
	Summary: "How an object is written in its file. Only fieldgate check sees that.",
	Rules:   []*validators.Rule{Encrypted, RepeatedKey},
}
