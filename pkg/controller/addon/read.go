package addon

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
)

// Read asks AWS at every poll: EKS has no call that reads several add-ons.
func (e *external) Read(ctx context.Context, wanted identity.Name, m memory) (identity.Resource, error) {
	if shown := &e.Object.Status.AtProvider; e.Poll.Resumed && shown.ID == wanted.ID {
		return identity.Resource{Presence: identity.Live, Tags: shown.Tags}, nil
	}
	return e.describe(ctx, wanted, m)
}

func (e *external) describe(ctx context.Context, wanted identity.Name, m memory) (identity.Resource, error) {
	var n name
	n.cluster, n.addon, _ = strings.Cut(wanted.ID, ":")
	// The update comes first, so that the values read next are at least as new.
	update, updateErr := e.readUpdate(ctx, n, m.Update)

	out, err := e.AWS.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &n.cluster, AddonName: &n.addon})
	if awsclient.Code(err) == codeNotFound {
		return identity.Resource{}, nil
	}
	if err != nil {
		return identity.Resource{}, err
	}
	if out.Addon == nil || out.Addon.AddonArn == nil {
		return identity.Resource{}, lifecycle.Incomplete("DescribeAddon")
	}

	if found, err := arn.Parse(*out.Addon.AddonArn); err == nil && wanted.Account != "" && found.AccountID != wanted.Account {
		return identity.Resource{}, identity.NamesakeError{Account: found.AccountID}
	}

	current, observed := &e.Object.Status.AtProvider, toObservation(n, out.Addon)
	if meta.WasDeleted(e.Object) && observed.ARN != m.ARN && observed.Tags[v1alpha1.TagKeyUID] != string(e.Object.UID) {
		// Ours is gone, and someone else has taken its name.
		return identity.Resource{}, nil
	}
	e.Object.Status.Rollout.HealthySince = healthySince(&e.Object.Status, &observed, e.Now)
	observed.LastUpdate, observed.PodIdentityAssociation = update, current.PodIdentityAssociation
	unchanged := !e.Poll.Thorough() && observed.ARN == current.ARN && observed.ModifiedAt.Equal(current.ModifiedAt)
	if err = updateErr; err == nil && !unchanged && !meta.WasDeleted(e.Object) {
		observed.PodIdentityAssociation, err = e.readAssociations(ctx, n, out.Addon.PodIdentityAssociations)
	}
	if err != nil {
		return identity.Resource{Ready: readiness(&observed)}, err
	}
	*current = observed
	return identity.Resource{Presence: identity.Live, Tags: observed.Tags}, nil
}

func (e *external) Ready() xpv2.Condition { return readiness(&e.Object.Status.AtProvider) }

// readUpdate returns the provider's last update, and asks AWS only while it runs.
func (e *external) readUpdate(ctx context.Context, n name, last *eksv1alpha1.AddonUpdate) (*eksv1alpha1.AddonUpdate, error) {
	if last == nil || last.Status != updateInProgress || meta.WasDeleted(e.Object) {
		return last, nil
	}
	out, err := e.AWS.EKS.DescribeUpdate(ctx, &eks.DescribeUpdateInput{Name: &n.cluster, AddonName: &n.addon, UpdateId: &last.ID})
	switch {
	case awsclient.Code(err) == codeNotFound:
		return &eksv1alpha1.AddonUpdate{ID: last.ID, Status: updateUnknown}, nil
	case err != nil:
		return nil, err
	case out.Update == nil || out.Update.Status == "":
		return nil, lifecycle.Incomplete("DescribeUpdate")
	default:
		return toUpdate(out.Update), nil
	}
}

func (e *external) readAssociations(ctx context.Context, n name, arns []string) ([]eksv1alpha1.PodIdentityAssociation, error) {
	var associations []eksv1alpha1.PodIdentityAssociation
	for _, association := range arns {
		out, err := e.AWS.EKS.DescribePodIdentityAssociation(ctx, &eks.DescribePodIdentityAssociationInput{
			ClusterName: &n.cluster, AssociationId: new(afterSlash(association)),
		})
		switch {
		case awsclient.Code(err) == codeNotFound:
			// Someone deleted the association, not the add-on.
		case err != nil:
			return nil, err
		case out.Association == nil:
			return nil, lifecycle.Incomplete("DescribePodIdentityAssociation")
		default:
			associations = append(associations, eksv1alpha1.PodIdentityAssociation{
				ServiceAccount: aws.ToString(out.Association.ServiceAccount),
				RoleARN:        v1alpha1.RoleARN(aws.ToString(out.Association.RoleArn)),
			})
		}
	}
	return sortedAssociations(associations), nil
}

// Find needs no search: a cluster has one add-on of a name, whoever made it.
func (e *external) Find(ctx context.Context, s identity.Search, refs *lifecycle.References) (string, error) {
	if s.Pending != nil {
		return s.Pending.Target, nil
	}
	if n, ok := e.specName(e.resolveCluster(ctx, refs, e.name().cluster)); ok {
		return n.String(), nil
	}
	return "", nil
}

func (e *external) Forget() {
	e.Object.Status = eksv1alpha1.AddonStatus{ManagedStatus: e.Object.Status.ManagedStatus}
}
