package identity

import (
	"encoding/json"
	"strings"
)

// This file migrates stored memory that lacks fields. Keys that are no longer read,
// such as "takeover", stay in the annotation as any unknown key does.

// upgraded returns a record with its missing fields filled in. It takes
// the stored text, and the ID of the resource that status shows.
func (r Record) upgraded(text, observedID string) Record {
	// A stored name of an add-on lacks its cluster if the user gave it so.
	if r.Name != "" && strings.HasSuffix(observedID, ":"+r.Name) && !strings.Contains(r.Name, ":") {
		r.Name = observedID
	}

	// An adopted add-on or attachment stays undecided, since only the spec can tell whether it matches.
	switch {
	case r.Match != "" || r.Name == "":
	case !r.CreatedAt.IsZero():
		r.Match = Matched
	case strings.Contains(r.Name, ":acm:"):
		// The spec cannot tell for a certificate, as a difference may ask for a replacement.
		var old struct {
			Kind struct {
				Mismatch string `json:"mismatch"`
			} `json:"kind"`
		}
		if r.Match = Matched; json.Unmarshal([]byte(text), &old) != nil || old.Kind.Mismatch != "" {
			r.Match = NeverMatched
		}
	}
	return r
}
