package identity

import (
	"encoding/json"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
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

// withEmptyNames adds the key "emptyNames" to the stored memory of a certificate that lacks it. That
// memory is from when `subjectAlternativeNames: []` meant "unset", so such a list is marked as one that
// the user has yet to confirm. Otherwise an upgrade of the provider would drop live names.
func withEmptyNames(text string, o v1alpha1.Managed) string {
	var old struct {
		Kind struct {
			Renewal struct {
				Begun bool `json:"begun"`
			} `json:"renewal"`
		} `json:"kind"`
	}
	if strings.Contains(text, `"emptyNames"`) || !strings.Contains(text, `"renewal"`) || json.Unmarshal([]byte(text), &old) != nil || !old.Kind.Renewal.Begun {
		return text
	}
	request, _ := meta.GetReconcileRequest(o)
	token, _ := json.Marshal(request) // Every string can be encoded.
	// Both documents are valid JSON, so the merge cannot fail.
	merged, _ := jsonpatch.MergePatch([]byte(text), []byte(`{"kind":{"emptyNames":{"checked":true,"ignored":true,"retryToken":`+string(token)+`}}}`))
	return string(merged)
}
