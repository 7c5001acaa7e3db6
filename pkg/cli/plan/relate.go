package plan

import (
	"path"
	"slices"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// relate adds what shows only in the forecasts of several objects together: a rename, and a conflict.
func relate(items []item) {
	claimants, heirs := map[string][]string{}, map[string]string{}
	for _, i := range items {
		name := path.Join(i.report.Namespace, i.report.Name)
		if f := i.forecast; f.Donor.Name != "" {
			heirs[path.Join(i.report.Kind, f.Donor.String())] = name
		}
		if claim := i.forecast.Claims; claim != "" {
			claimants[claim] = append(claimants[claim], name)
		}
	}
	for n, i := range items {
		f := &items[n].forecast
		if heir := heirs[i.key()]; heir != "" {
			// The wait for the heir ends at once, and is no hold.
			f.Holds = slices.DeleteFunc(f.Holds, func(h outcome.Hold) bool { return h.Reason == v1alpha1.ReasonWaitingForDependency })
			f.Notes = append(f.Notes, "it hands its resource over to "+heir)
		}
		if all := claimants[f.Claims]; len(all) > 1 {
			f.Holds = append(f.Holds, *outcome.Holdf(v1alpha1.ReasonOwnedByAnother,
				"%s name one resource, and only the first that the provider sees would get it; keep one of them", explain.List(slices.Sorted(slices.Values(all)))))
		}
	}
}
