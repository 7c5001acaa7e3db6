// Package plantest lets the table tests of the kinds' plans state a verdict briefly.
package plantest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// A Verdict is an outcome.Verdict without its messages. Its lists are separated
// by spaces. Reasons are spelled out, since users match on that spelling.
type Verdict struct {
	// Conditions read "Ready=False/Degraded", in any order.
	Conditions string
	// Holds and Warnings are reasons, in order. A hold that is marked as waiting reads "InUse/waiting".
	Holds, Warnings string
	// Pending and Delayed are fields of spec.forProvider, in order.
	Pending, Delayed string

	Busy, Dead bool
	Recheck    time.Duration
}

// Diff returns how got differs from v, or "". Each of the usual conditions is
// expected too, unless v has another of its type.
func (v Verdict) Diff(got outcome.Verdict, usual string) string {
	conditions := strings.Fields(v.Conditions)
	for condition := range strings.FieldsSeq(usual) {
		conditionType, _, _ := strings.Cut(condition, "=")
		if !strings.Contains(" "+v.Conditions, " "+conditionType+"=") {
			conditions = append(conditions, condition)
		}
	}
	slices.Sort(conditions)
	v.Conditions = strings.Join(conditions, " ")
	return cmp.Diff(v, summarize(got))
}

func summarize(v outcome.Verdict) Verdict {
	var conditions, holds, warnings []string
	for _, c := range v.Conditions {
		conditions = append(conditions, describe(c))
	}
	for _, h := range v.Holds {
		if h.Waiting {
			h.Reason += "/waiting"
		}
		holds = append(holds, string(h.Reason))
	}
	for _, w := range v.Warnings {
		warnings = append(warnings, string(w.Reason))
	}
	fields := func(paths []string) string {
		return strings.ReplaceAll(strings.Join(paths, " "), explain.Field(""), "")
	}
	slices.Sort(conditions)
	return Verdict{
		Conditions: strings.Join(conditions, " "),
		Holds:      strings.Join(holds, " "),
		Warnings:   strings.Join(warnings, " "),
		Pending:    fields(v.Pending),
		Delayed:    fields(v.Delayed),
		Busy:       v.Busy,
		Dead:       v.Dead,
		Recheck:    v.Recheck,
	}
}

func describe(c xpv2.Condition) string { return fmt.Sprintf("%s=%s/%s", c.Type, c.Status, c.Reason) }
