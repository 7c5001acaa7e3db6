package lifecycle

import (
	"testing"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

func TestTrackFields(t *testing.T) {
	for name, tc := range map[string]struct {
		field                       Field
		known, unsettled, requested bool
		wantRemembered, wantWarning bool
	}{
		"InSpec":              {field: Field{InSpec: true}, wantRemembered: true},
		"NeverApplied":        {field: Field{InSpec: true, Unapplied: true}},
		"NeverInSpec":         {},
		"Removed":             {known: true, wantRemembered: true, wantWarning: true},
		"Back":                {field: Field{InSpec: true}, known: true, wantRemembered: true},
		"Acknowledged":        {known: true, requested: true},
		"AtDefault":           {field: Field{AtDefault: true}, known: true},
		"RemovedDuringAWrite": {field: Field{AtDefault: true}, known: true, unsettled: true, wantRemembered: true},
	} {
		var (
			v     outcome.Verdict
			known []string
		)
		if tc.field.Name = "field"; tc.known {
			known = []string{"field"}
		}
		names := trackFields(&v, []Field{tc.field}, known, tc.unsettled, tc.requested)
		if (len(names) > 0) != tc.wantRemembered || (len(v.Warnings) > 0) != tc.wantWarning {
			t.Errorf("%s: remembered %v, and warned %v", name, names, v.Warnings)
		}
	}
}
