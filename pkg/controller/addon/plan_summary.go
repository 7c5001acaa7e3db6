package addon

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// An effect says what an update does, without the values of the configuration.
type effect struct {
	changes []string
	// losses are the changes that are destructive.
	losses []string
}

func (e effect) String() string { return strings.Join(slices.Concat(e.changes, e.losses), "; ") }

func (e *effect) add(destructive bool, change string) {
	if destructive {
		e.losses = append(e.losses, change)
	} else {
		e.changes = append(e.changes, change)
	}
}

// effectOf compares an update with the add-on. configured is as in memory.
func effectOf(update *eks.UpdateAddonInput, want *desired, have *observed, configured string) (e effect) {
	switch from, to := have.AddonVersion, aws.ToString(update.AddonVersion); {
	case to == "" || to == from:
	case want.versions.marketplace:
		e.add(false, "moves from "+from+" to "+to)
	case lower(to, from):
		e.add(false, "downgrades from "+from+" to "+to)
	default:
		e.add(false, "upgrades from "+from+" to "+to)
	}
	if update.ConfigurationValues != nil {
		e.addConfiguration(want, have, configured)
	}
	switch from, to := have.ServiceAccountRoleARN, aws.ToString(update.ServiceAccountRoleArn); {
	case from == to:
	case to == "":
		e.add(true, "removes the role "+from)
	case from != "":
		e.add(true, "replaces the role "+from+" with "+to)
	default:
		e.add(false, "sets the role "+to)
	}
	if update.PodIdentityAssociations != nil {
		e.addAssociations(want.associations(), have.PodIdentityAssociation)
	}
	return e
}

func (e *effect) addConfiguration(want *desired, have *observed, configured string) {
	field, _ := configurationOf(want.AddonParameters)
	keys := func(paths []string) string { return field + strings.Join(paths, ", "+field) }
	added, changed, removed := want.document.Changes(have.ConfigurationValues)
	if len(added) > 0 {
		e.add(false, "adds "+keys(added))
	}
	if len(changed) > 0 {
		e.add(false, "changes "+keys(changed))
	}
	if len(removed) == 0 {
		return
	}
	words := "removes " + keys(removed)
	if removed[0] == "" {
		words = "replaces all of " + field
	}
	if stored, _ := document.Parse(have.ConfigurationValues); stored != nil && stored.Digest() == configured {
		e.add(false, words)
	} else {
		e.add(true, words+", from a configuration that was not the spec's")
	}
}

func (e *effect) addAssociations(want, have []eksv1alpha1.PodIdentityAssociation) {
	for _, a := range sortedAssociations(want) {
		i := slices.IndexFunc(have, func(old eksv1alpha1.PodIdentityAssociation) bool { return old.ServiceAccount == a.ServiceAccount })
		if i >= 0 && have[i].RoleARN != a.RoleARN {
			e.add(true, "replaces the role "+string(have[i].RoleARN)+" of the service account "+a.ServiceAccount+" with "+string(a.RoleARN))
		} else if i < 0 {
			e.add(false, "gives the service account "+a.ServiceAccount+" the role "+string(a.RoleARN))
		}
	}
	var dropped []string
	for _, a := range have {
		if !slices.ContainsFunc(want, func(kept eksv1alpha1.PodIdentityAssociation) bool { return kept.ServiceAccount == a.ServiceAccount }) {
			dropped = append(dropped, a.ServiceAccount)
		}
	}
	if len(dropped) > 0 {
		e.add(true, "removes the pod identity role of "+explain.List(dropped))
	}
}

// findEffect says what the update does, and what a later one will take away.
func (d *decision) findEffect(want *desired, have *observed, c course) {
	if want.document != nil && len(want.document.Diff(have.ConfigurationValues)) == 0 {
		d.memory.Configured = want.document.Digest()
	}
	if d.update != nil {
		d.effect = effectOf(d.update, want, have, d.memory.Configured)
		if d.effect.String() == "" || d.next.Step && len(d.effect.changes) == 0 {
			d.effect.add(false, "repeats the update that has failed")
		}
		if d.next.Step {
			d.effect.changes[0] += ", on the way to " + c.target
		}
	}
	if len(d.changes)+len(d.Delayed) == 0 {
		return
	}
	for _, loss := range effectOf(toUpdateRequest(want, have, ""), want, have, d.memory.Configured).losses {
		if !slices.Contains(d.effect.losses, loss) {
			d.ThenLose("an update %s", loss)
		}
	}
}

func describeCreate(in *eks.CreateAddonInput, offer *compatibleVersions, region string) string {
	version := cmp.Or(aws.ToString(in.AddonVersion), offer.defaultVersion, "at AWS's default version")
	return "creates " + *in.AddonName + " " + version + " in the cluster " + *in.ClusterName + " in " + region
}
