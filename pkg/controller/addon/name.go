package addon

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

var (
	clusterPattern = regexp.MustCompile(`^[0-9A-Za-z][\w-]{0,99}$`)
	addonPattern   = regexp.MustCompile(`^[0-9A-Za-z][\w.-]{0,99}$`)
)

// A name identifies an add-on within an account and region.
type name struct{ cluster, addon string }

func (n name) String() string { return n.cluster + ":" + n.addon }

// An externalName is cluster:addon, an ARN, or, as early releases of other providers had
// it, the add-on's name alone. What it does not give is empty.
type externalName struct {
	name

	text, account, region string
}

func splitName(text string) (_ externalName, ok bool) {
	n := externalName{text: text}
	if parsed, err := arn.Parse(text); err == nil {
		parts := strings.Split(parsed.Resource, "/")
		if parsed.Service != "eks" || parsed.Region == "" || parsed.AccountID == "" || len(parts) != 4 || parts[0] != "addon" {
			return externalName{}, false
		}
		n.cluster, n.addon, n.account, n.region = parts[1], parts[2], parsed.AccountID, parsed.Region
	} else if n.cluster, n.addon, ok = strings.Cut(text, ":"); !ok {
		n.name = name{addon: text}
		return n, addonPattern.MatchString(text)
	}
	return n, clusterPattern.MatchString(n.cluster) && addonPattern.MatchString(n.addon)
}

func (e *external) ParseName(ctx context.Context, text, remembered string, refs *lifecycle.References) identity.Name {
	n, ok := splitName(text)
	if !ok {
		return identity.Name{Malformed: "is neither cluster:addon nor the ARN of an add-on"}
	}
	bound, _ := splitName(remembered)
	home := bound.cluster
	return n.beside(&e.Object.Spec.ForProvider, e.resolveCluster(ctx, refs, cmp.Or(home, n.cluster)), home)
}

// beside returns what a name means beside a spec and the cluster that this resolves to.
// Home is the cluster of the add-on that the object has, if it has one.
func (n externalName) beside(spec *eksv1alpha1.AddonParameters, cluster reference.Result, home string) identity.Name {
	if n.region != "" && n.region != string(spec.Region) {
		return identity.InOtherRegion(n.text, n.region, string(spec.Region))
	}
	bare, specCluster := n.cluster == "", cluster.Value()
	if literal := afterSlash(spec.ClusterName); cluster.Problem != nil && literal == n.cluster {
		// Other providers write a reference's result into the spec, and that will do.
		specCluster = literal
	}
	n.cluster = cmp.Or(n.cluster, home, specCluster)

	meaning := identity.Name{Account: n.account, Namesakes: true}
	meaning.Redundant = n.account == "" && n.addon == spec.AddonName && cluster.Source != reference.Unset && (bare || n.cluster == specCluster)
	if clusterPattern.MatchString(n.cluster) {
		meaning.ID = n.String()
	}
	switch {
	case spec.AddonName != "" && n.addon != spec.AddonName:
		meaning.Mismatch = identity.Mismatchf(v1alpha1.ReasonImmutableField, n.text, "is of the add-on %q, and %s asks for %q", n.addon, explain.Field("addonName"), spec.AddonName)
	case specCluster != "" && n.cluster != specCluster:
		meaning.Mismatch = identity.Mismatchf(v1alpha1.ReasonImmutableField, n.text, "is in the cluster %q, and %s asks for %q", n.cluster, explain.Field(cluster.Field), specCluster)
	case specCluster == "" && cluster.Problem != nil && !meaning.Redundant:
		meaning.Unchecked = true
		meaning.Mismatch = outcome.Holdf(cluster.Problem.Reason, "the external name %.300q is not used until the provider can check it against %s", n.text, explain.Field(cluster.Field))
	case meaning.ID == "":
		meaning.Malformed = "names no cluster, and neither does the spec"
	}
	return meaning
}

func (e *external) Compare(ctx context.Context, refs *lifecycle.References) (identity.Comparison, error) {
	have := &e.Object.Status.AtProvider
	return compare(&e.Object.Spec.ForProvider, e.resolveCluster(ctx, refs, have.ClusterName), have), nil
}

// compare compares an add-on with the spec, in the fields that EKS cannot change.
func compare(spec *eksv1alpha1.AddonParameters, cluster reference.Result, have *eksv1alpha1.AddonObservation) (c identity.Comparison) {
	if spec.AddonName != "" && spec.AddonName != have.AddonName {
		c.Differs("addonName", spec.AddonName, have.AddonName)
	}
	// Other providers write a reference's result into the spec, and that will do.
	if cluster.Problem == nil || afterSlash(spec.ClusterName) != have.ClusterName {
		lifecycle.CompareReference(&c, cluster, have.ClusterName)
	}
	if spec.NamespaceConfig != nil && have.NamespaceConfig != nil && *spec.NamespaceConfig != *have.NamespaceConfig {
		c.Differs("namespaceConfig.namespace", spec.NamespaceConfig.Namespace, have.NamespaceConfig.Namespace)
	}
	return c
}

// namesAddonOf takes from the heir's spec whatever its external name does not give.
func namesAddonOf(heir, owner *eksv1alpha1.Addon, resolve func(reference.Query) reference.Result) lifecycle.Naming {
	spec, have := &heir.Spec.ForProvider, &owner.Status.AtProvider
	given, _ := splitName(meta.GetExternalName(heir))
	switch {
	case cmp.Or(given.addon, spec.AddonName) != have.AddonName:
		return lifecycle.NamesOther
	case given.cluster != "":
		return lifecycle.NamingOf(reference.Result{Values: []string{given.cluster}}, have.ClusterName)
	default:
		return lifecycle.NamingOf(resolve(clusterQuery(spec, have.ClusterName)), have.ClusterName)
	}
}

// afterSlash returns the name or ID that an ARN ends in. A plain name stays as it is.
func afterSlash(s string) string { return s[strings.LastIndex(s, "/")+1:] }
