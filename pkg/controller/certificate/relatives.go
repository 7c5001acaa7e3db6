package certificate

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
)

// retiredPurpose keeps the deletion of a retired certificate apart from the object's own.
const retiredPurpose = "predecessor"

var _ lifecycle.Replacer[memory] = &external{}

func (e *external) ReadRelative(ctx context.Context, arn string, predecessor bool) (identity.Resource, error) {
	relative, err := e.describe(ctx, arn)
	missing, denied := awsclient.Code(err) == codeNotFound, awsclient.Denied(err)
	asked := e.RetryToken() != "" && e.RetryToken() != e.Object.Status.LastHandledReconcileAt
	switch {
	case (missing || denied) && e.deleteAccepted(arn), denied && predecessor && asked:
		return identity.Resource{Presence: identity.Dead}, nil
	case missing:
		return identity.Resource{}, nil
	case denied && predecessor:
		// A policy with a tag condition denies the read of a certificate that is gone.
		return identity.Resource{}, fmt.Errorf("cannot read the predecessor %s (if it is gone, %s to have it forgotten): %w", arn, explain.RequestReconcile, err)
	case err != nil:
		return identity.Resource{}, fmt.Errorf("cannot read %s: %w", arn, err)
	}
	if e.relatives == nil {
		e.relatives = map[string]*observed{}
	}
	e.relatives[arn] = &observed{CertificateObservation: relative}
	return identity.Resource{Presence: identity.Live, Tags: relative.Tags}, nil
}

func (e *external) KeepRelatives(arns []string) {
	maps.DeleteFunc(e.relatives, func(arn string, _ *observed) bool { return !slices.Contains(arns, arn) })
}

// deleteAccepted reports whether ACM has accepted the deletion of a retired certificate.
func (e *external) deleteAccepted(arn string) bool {
	last := retry.History(e.Object.Status.Writes).Last(operationDelete + "/" + retiredPurpose)
	return retry.Succeeded(last) && last.Request == deleteDigest(arn)
}

// observedRelatives leaves out a successor that has no state: ACM has not shown it yet, so its
// ARN comes from memory alone.
func observedRelatives(c *acmv1alpha1.Certificate) (arns []string) {
	if next := c.Status.Successor; next != nil && next.Status != "" {
		arns = append(arns, next.ARN)
	}
	for _, old := range c.Status.Predecessors {
		arns = append(arns, old.ARN)
	}
	return arns
}

// showRelatives puts the relatives into status, and returns those that were read. One that
// could not be read stays as it was. Other objects trust status, so a predecessor that only
// memory names is not shown.
func (e *external) showRelatives(r identity.Relatives) (next *successor, retired []*observed) {
	status, known := &e.Object.Status, append(observedRelatives(e.Object), e.ownedARN)
	if r.Successor != nil {
		next = &successor{arn: r.Successor.Name, request: r.Successor.Request, shown: e.relatives[r.Successor.Name]}
	}
	switch {
	case next == nil || r.Successor.Name == "":
		status.Successor = nil
	case next.shown != nil:
		status.Successor = toSuccessor(next.shown.CertificateObservation)
	case status.Successor == nil || status.Successor.ARN != r.Successor.Name:
		status.Successor = &acmv1alpha1.Successor{ARN: r.Successor.Name}
	}

	before := status.Predecessors
	status.Predecessors = nil
	for _, relative := range r.Retired {
		shown := acmv1alpha1.Predecessor{ARN: relative.Name}
		if old := e.relatives[relative.Name]; old != nil {
			old.replacedAt = relative.ReplacedAt
			shown.InUseBy, retired = old.InUseBy, append(retired, old)
			if !meta.WasDeleted(e.Object) {
				shown.KeptUntil = lifecycle.Time(keptUntil(&e.Object.Spec.ForProvider, old, e.Now))
			}
		} else if i := slices.IndexFunc(before, func(p acmv1alpha1.Predecessor) bool { return p.ARN == relative.Name }); i >= 0 {
			shown = before[i]
		} else if !slices.Contains(known, relative.Name) {
			continue
		}
		status.Predecessors = append(status.Predecessors, shown)
	}
	return next, retired
}

func (e *external) replacement(want *desired, d *decision) lifecycle.Replacement[memory] {
	step := lifecycle.Replacement[memory]{Drop: d.drop}
	if d.successor != nil {
		summary, destructive := describeSuccessor(d.successor, &e.Object.Status.AtProvider)
		step.Request = e.request(d.successor, summary)
		step.Request.Destructive = destructive
	}
	if d.promote {
		step.Promote = func() memory { return d.promoted(want) }
	}
	if d.retire != "" {
		step.Retire = []action{e.retire(d.retire)}
	}
	return step
}

func (e *external) PlanRetirement(m identity.Memory[memory], handedOver bool) (p lifecycle.Plan[memory]) {
	_, retired := e.showRelatives(m.Relatives)
	for _, old := range retired {
		verdict := planDeletion(old.CertificateObservation)
		if handedOver {
			awaitGracePeriod(&verdict, &e.Object.Spec.ForProvider, old, e.Now)
			p.RecheckIn(verdict.Recheck)
		}
		if p.Holds = append(p.Holds, verdict.Holds...); len(verdict.Holds) == 0 && len(p.Actions) == 0 {
			p.Actions = []action{e.retire(old.ARN)}
		}
	}
	return p
}

func (e *external) retire(arn string) action {
	a := e.deletion(arn, "deletes "+arn+", which was replaced or is no longer needed")
	a.Purpose = retiredPurpose
	return a
}
