// Package digest makes short fingerprints, to tell later whether something changed.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// Of returns 32 hex digits that depend on the JSON form of the values, which
// must have one. Digests are stored: this function's results must never change.
func Of(values ...any) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(values); err != nil {
		panic(fmt.Errorf("cannot digest a value with no JSON form: %w", err))
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
