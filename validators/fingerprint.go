package validators

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/fieldgate/fieldgate/internal/object/identity"
)

// setFingerprints hashes each finding's rule, type, entry, clause and keyed path. Findings
// that agree in all of them are twins, and are told apart by their number.
//
// Users store fingerprints, so what is hashed must not change.
func setFingerprints(object *identity.Object, lists ...[]Finding) {
	twins := map[string][]*Finding{}
	var text []byte
	for _, findings := range lists {
		for i := range findings {
			f := &findings[i]
			text = text[:0]
			for _, part := range []string{f.Rule, string(f.Type), f.Entry, f.Fingerprint} {
				text = append(append(text, part...), 0)
			}
			text = object.AppendKeyedPath(text, f.Field)
			f.Fingerprint = shortHash(text)
			twins[f.Fingerprint] = append(twins[f.Fingerprint], f)
		}
	}
	for _, findings := range twins {
		if len(findings) > 1 {
			numberTwins(object, findings)
		}
	}
}

// numberTwins leaves the first as it is, so that a finding's twin does not change the
// fingerprint that a baseline holds for one of them.
func numberTwins(object *identity.Object, twins []*Finding) {
	ranks := make(map[*Finding]string, len(twins))
	for _, f := range twins {
		ranks[f] = object.Rank(f.Field)
	}
	slices.SortStableFunc(twins, func(a, b *Finding) int { return cmp.Compare(ranks[a], ranks[b]) })
	for i, f := range twins[1:] {
		f.Fingerprint = shortHash([]byte(f.Fingerprint + strconv.Itoa(i+1)))
	}
}

func shortHash(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:10])
}
