// Package sops makes an object that SOPS has encrypted fit to be judged. It decrypts nothing.
package sops

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/fieldgate/fieldgate/internal/source/input"
)

const (
	key          = "sops"
	cipherPrefix = "ENC[AES256_GCM,"
	// standInPrefix and eight digits are a name, a label's value and base64 alike.
	standInPrefix = "sops"
)

var (
	cipherText = regexp.MustCompile(`"ENC\[AES256_GCM,[^"\\]*,type:(\w+)\]"`)
	standIn    = regexp.MustCompile(standInPrefix + `\d{8}`)
)

// IsEncrypted says whether a value is one that SOPS wrote.
func IsEncrypted(text string) bool { return strings.HasPrefix(text, cipherPrefix) }

// HasStandIn says whether a text has a value that Prepare put in.
func HasStandIn(text string) bool { return standIn.MatchString(text) }

// Prepare takes the key sops out of an encrypted object, and puts a value of the right
// type in the place of each encrypted one. It leaves any other document alone.
func Prepare(d *input.Document) {
	if !bytes.Contains(d.JSON, []byte(cipherPrefix)) {
		return
	}
	var fields map[string]json.RawMessage
	var metadata struct {
		MAC string `json:"mac"`
	}
	if json.Unmarshal(d.JSON, &fields) != nil || json.Unmarshal(fields[key], &metadata) != nil || metadata.MAC == "" {
		return
	}
	if IsEncrypted(d.Kind) || IsEncrypted(d.APIVersion) {
		*d = input.Document{File: d.File, Line: d.Line, Overlay: d.Overlay, Incomplete: input.Encrypted}
		return
	}
	delete(fields, key)
	object, err := json.Marshal(fields)
	if err != nil {
		return
	}
	written, count := *d, 0
	d.AsEncrypted = &written
	d.SetJSON(cipherText.ReplaceAllFunc(object, func(value []byte) []byte {
		count++
		switch string(cipherText.FindSubmatch(value)[1]) {
		case "int", "float":
			return fmt.Append(nil, count)
		case "bool":
			return []byte("true")
		}
		return fmt.Appendf(nil, `"%s%08d"`, standInPrefix, count)
	}))
}
