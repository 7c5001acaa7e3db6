package identity

import (
	"encoding/json"
	"strings"
)

// This file migrates the memory that earlier releases stored. Keys that are no longer read,
// such as "takeover", stay in the annotation as any unknown key does.

// upgraded returns a record from 0.1.0 or 0.2.0 as this release would have written it. It takes
// the stored text, and the ID of the resource that status shows.
func (r Record) upgraded(text, observedID string) Record {
	// 0.1.0 remembered an add-on's name without its cluster if the user had given it so.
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
