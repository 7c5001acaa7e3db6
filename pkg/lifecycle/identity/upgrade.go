package identity

import (
	"encoding/json"
	"strings"
)

// This file migrates the memory that earlier releases stored. Keys that are no longer read,
// such as "takeover", stay in the annotation as any unknown key does.

// upgraded decides Match for a record from 0.1.0 or 0.2.0, given the stored text. It leaves
// an adopted add-on or attachment undecided, since only the spec can tell whether that matches.
func (r Record) upgraded(text string) Record {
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
