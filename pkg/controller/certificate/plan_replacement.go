package certificate

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// A replacement is the next step from one certificate to another.
type replacement struct {
	// replacing means that the spec asks for another certificate, and is to get it.
	replacing bool

	// successor is the request for the new certificate. drop abandons the successor, and promote has it
	// take the certificate's place.
	successor     *acm.RequestCertificateInput
	drop, promote bool

	// retire is the ARN of the retired certificate to delete.
	retire string
}

// chosenAuthority is the CA that the spec led to when it was last edited.
type chosenAuthority struct {
	// Query is a digest of the fields that name the CA.
	Query string `json:"query"`
	ARN   string `json:"arn"`
}

func (w *desired) chosenAuthority() chosenAuthority {
	return chosenAuthority{Query: authorityDigest(w.CertificateParameters), ARN: w.authority.Value()}
}

// asksToReplace reports whether the spec allows a replacement. replaces also requires that the
// management policies do.
func (w *desired) asksToReplace() bool {
	return w.ReplacementPolicy == acmv1alpha1.ReplacementCreateBeforeDelete && w.ImportFrom == nil
}

func (w *desired) replaces() bool { return w.asksToReplace() && w.mayCreate && w.mayUpdate }

// findReplacementDue decides whether the certificate is to be replaced. While the CA's reference has
// not resolved, an existing successor is left as it is.
func (d *decision) findReplacementDue(want *desired, have *observed, now time.Time) {
	f := &d.memory.Failures
	if dead(have, now) && (f.Current != have.ARN || f.Cause == causeExpiry && causeOf(have) == causeRevocation) {
		f.Current = have.ARN
		f.count(causeOf(have), want, now)
	}
	drift, moved := differences(want, have), d.authorityMoved(want, have)
	asked := want.asksToReplace() && have.Type != typeImported
	for _, diff := range drift {
		d.reportDifference(diff, asked, have)
	}
	// This is the one replacement under replacementPolicy Never, since nothing can depend on a
	// certificate that was never issued.
	repeatable := failed(have) && have.created && want.mayCreate && want.mayDelete && len(drift) == 0 && want.ImportFrom == nil

	switch {
	case want.authority.Problem != nil:
		return
	case asked && slices.ContainsFunc(drift, func(diff difference) bool { return diff.final }):
	case asked && moved:
		d.Hold(v1alpha1.ReasonImmutableField, "%s now resolves to %s, but the spec has not been edited, so the certificate is not replaced; "+
			"move the reference back, or name the new CA in certificateAuthorityArn or by another reference", explain.Field(want.authority.Field), want.authority.Value())
	case repeatable, asked && want.replaces() && (len(drift) > 0 || dead(have, now)):
		d.replacing = len(drift) > 0
		d.replace(want, have, now)
		return
	case asked && len(drift) > 0:
		d.Hold(v1alpha1.ReasonImmutableField, "the spec asks for another certificate, and a replacement needs both Create and Update in managementPolicies")
	case asked && dead(have, now):
	default:
		d.drop, f.Awaited = have.successor != nil, ""
		if usable(have, now) {
			*f = failures{}
		}
	}
	// A reconcile request that cannot lead to a new certificate now is marked as handled, so that it
	// does not lead to one later.
	if f.Count > 0 {
		f.RetryToken = want.retryToken
	}
}

func (d *decision) reportDifference(diff difference, replaced bool, have *observed) {
	switch {
	case diff.final || have.Type == typeImported:
		d.Immutable(diff.field, diff.desired, diff.observed)
	case replaced:
		d.Differs(diff.field)
	default:
		d.Immutable(diff.field, diff.desired, diff.observed)
		d.Holds[len(d.Holds)-1].Message += ", or set replacementPolicy to CreateBeforeDelete"
	}
}

// authorityMoved reports whether a reference now leads to another CA than the certificate's, without
// an edit of the spec. Otherwise it records the CA that the spec leads to.
func (d *decision) authorityMoved(want *desired, have *observed) bool {
	before, now := d.memory.Authority, want.chosenAuthority()
	if want.authority.Problem != nil || have.Type != typePrivate && now.ARN == "" {
		return false
	}
	byReference := want.authority.Source == reference.FromRefs || want.authority.Source == reference.FromSelector
	elsewhere := now.ARN != have.CertificateAuthorityARN && (have.Type != typePrivate || have.CertificateAuthorityARN != "")
	unedited := before.Query == now.Query || before.Query == "" && have.Type == typePrivate
	if byReference && elsewhere && unedited && before.ARN != now.ARN {
		return true
	}
	d.memory.Authority = now
	return false
}

// replace takes the next step towards a valid certificate that matches the spec.
func (d *decision) replace(want *desired, have *observed, now time.Time) {
	request := d.successorRequest(want, have)
	if request == nil {
		return
	}
	f, next, digest := &d.memory.Failures, have.successor, requestDigest(request)
	switch {
	case f.Request == digest:
	case d.replacing:
		f.restart()
	case f.Request != "":
		// The user has reverted an edit, so the failed certificate counts as a failure again.
		f.count(causeOf(have), want, now)
	}
	f.Request = digest
	if next == nil && f.Awaited != "" && f.Awaited != have.ARN && f.Awaited != f.Successor {
		f.count(causeIssuance, want, now)
	}
	f.Awaited = ""

	switch {
	case next == nil:
		unissued := slices.ContainsFunc(have.retired, func(old *observed) bool { return failed(old) || old.Status == statusPending })
		// A certificate that was never issued is deleted before the next is requested, so that they
		// cannot pile up while deletions are refused.
		if d.requestDue(want, have, now) && (!unissued || !want.mayDelete) {
			d.successor, f.Activation = request, want.authority.Activation
		}
	case next.request != digest:
		d.drop, d.Busy = true, true
	case next.shown == nil:
		d.successor, d.Busy = request, true
	case !want.replaces():
		d.promote = true
	default:
		d.awaitSuccessor(want, next.shown, now)
	}
	if next != nil && !d.drop {
		f.Awaited = next.arn
	}
}

func (d *decision) awaitSuccessor(want *desired, next *observed, now time.Time) {
	f := &d.memory.Failures
	switch drift := differences(want, next); {
	case next.Status == statusPending:
		d.Busy = true
		d.Warn(acmv1alpha1.ReasonReplacing, "%s takes the certificate's place once it is issued; status.successor shows what it waits for", next.ARN)
	case dead(next, now):
		if f.Successor != next.ARN {
			f.Successor = next.ARN
			f.count(causeOf(next), want, now)
		}
		// The failed successor stays until the next request is due, so that status shows why it failed.
		d.drop = d.requestDue(want, next, now)
	case len(drift) > 0:
		// If this successor were promoted, it would differ from the spec too, and be replaced in turn
		// without end.
		d.Hold(acmv1alpha1.ReasonReplacementFailed, "AWS has issued the successor %s with %q for %s, and not %q; bring the spec in line with either certificate",
			next.ARN, drift[0].observed, explain.Field(drift[0].field), drift[0].desired)
	default:
		d.promote = true
	}
}

// requestDue reports whether the failures so far allow a request now, and says so if not.
func (d *decision) requestDue(want *desired, last *observed, now time.Time) bool {
	f := &d.memory.Failures
	f.restartIfAsked(want)
	what := last.ARN + " is " + cmp.Or(last.FailureReason, last.Status)
	switch {
	case failed(last) && last.FailureReason != "":
		what = last.ARN + " has failed with " + last.FailureReason
	case !dead(last, now):
		what = "the last successor has failed or vanished"
	}
	switch next := f.next(want, now); {
	case next.exhausted || next.at.IsZero() && d.replacing:
		d.Hold(acmv1alpha1.ReasonReplacementFailed, "%s, and the provider requests no further certificate by itself; fix the cause, then %s", what, explain.RequestReconcile)
	case next.at.IsZero():
	case !now.Before(next.at):
		d.Busy = true
		return true
	case f.Cause == causeAuthority:
		d.Wait(v1alpha1.ReasonWaitingForDependency, "waiting for the CA to become active, as %s; another certificate is requested at %s, or as soon as a referenced CA changes",
			what, stamp(next.at))
		d.RecheckIn(next.at.Sub(now))
	default:
		d.Wait(acmv1alpha1.ReasonReplacementFailed, "%s; another certificate is requested at %s", what, stamp(next.at))
		d.RecheckIn(next.at.Sub(now))
	}
	return false
}

// successorRequest returns the spec's request, with every unset field taken from the
// certificate, or nil if there can be none now.
func (d *decision) successorRequest(want *desired, have *observed) *acm.RequestCertificateInput {
	public := have.Type == typePublic
	if have.Status == statusPending && (len(have.SubjectAlternativeNames) == 0 || have.KeyAlgorithm == "" || public && (have.Options == nil || have.ValidationMethod == "")) {
		d.Busy = true
		return nil
	}
	p, authority := inherit(want.CertificateParameters, have), cmp.Or(want.authority.Value(), have.CertificateAuthorityARN)
	switch {
	case p.DomainName == "" || !public && authority == "":
		d.Hold(v1alpha1.ReasonInvalidSpec, "AWS does not show what the certificate was requested with; set domainName, and the CA of a private one, to have it requested again")
	case authority == "" && want.ExportTo != nil && requestedExport(p) != exportEnabled:
		d.Hold(v1alpha1.ReasonInvalidSpec, needsExportOption)
	default:
		return toRequest(p, authority)
	}
	return nil
}

func inherit(spec *acmv1alpha1.CertificateParameters, have *observed) *acmv1alpha1.CertificateParameters {
	p := *spec
	p.DomainName, p.KeyAlgorithm = cmp.Or(p.DomainName, have.DomainName), cmp.Or(p.KeyAlgorithm, have.KeyAlgorithm)
	if p.SubjectAlternativeNames == nil {
		// The old domain name is not inherited, so that editing domainName drops it.
		p.SubjectAlternativeNames = furtherNames(have)
	}
	if exportOption(p.Options) == "" {
		p.Options = have.Options
	}
	// The validation method is not inherited, because ACM is ending validation by email.
	if len(p.ValidationOption) == 0 && p.ValidationMethod == methodEmail {
		names := normalNames(append(slices.Clone(p.SubjectAlternativeNames), p.DomainName)...)
		p.ValidationOption = slices.DeleteFunc(slices.Clone(have.ValidationOption), func(o acmv1alpha1.ValidationOption) bool {
			return o.ValidationDomain == o.DomainName || !slices.Contains(names, o.DomainName)
		})
	}
	if have.RootHierarchyType != "" {
		p.RootHierarchyType, p.CertificateUsage = have.RootHierarchyType, cmp.Or(p.CertificateUsage, have.CertificateUsage)
	}
	return &p
}

// promoted returns what is remembered once the successor has taken the certificate's place.
func (d *decision) promoted(want *desired) memory {
	m := memory{Renewal: baseline(want), Authority: d.memory.Authority, Failures: d.memory.Failures, EmptyNames: d.memory.EmptyNames}
	m.Renewal.Trigger = max(m.Renewal.Trigger, d.memory.Renewal.Trigger)
	return m
}

const defaultGracePeriod = day

// keptUntil returns the end of a retired certificate's grace period, or nil if it has none. Only a valid
// certificate that the object once had can be in use without AWS knowing.
func keptUntil(spec *acmv1alpha1.CertificateParameters, old *observed, now time.Time) *time.Time {
	grace := defaultGracePeriod
	if spec.ReplacementGracePeriod != nil {
		grace = spec.ReplacementGracePeriod.Duration
	}
	if grace == 0 || old.replacedAt.IsZero() || !usable(old, now) {
		return nil
	}
	return new(old.replacedAt.Add(grace))
}

// awaitGracePeriod keeps a predecessor whose object is only renamed. Its users are still there.
func awaitGracePeriod(v *outcome.Verdict, spec *acmv1alpha1.CertificateParameters, old *observed, now time.Time) {
	if until := keptUntil(spec, old, now); until != nil && now.Before(*until) {
		v.Wait(v1alpha1.ReasonWaitingForDependency, "this object has handed its certificate over, and stays until %s to delete the predecessor %s; "+
			"to have that deleted now, set replacementGracePeriod to 0s on this object", stamp(*until), old.ARN)
		v.RecheckIn(until.Sub(now))
	}
}

// findRetirementDue picks one retired certificate to delete. One that is still valid stays until its
// successor is usable and exported, because AWS does not know who reads the Secret.
func (d *decision) findRetirementDue(want *desired, have *observed, now time.Time) {
	handedOver := usable(have, now) && (want.ExportTo == nil || want.target.holds(have))
	for _, old := range have.retired {
		switch until := keptUntil(want.CertificateParameters, old, now); {
		case len(old.InUseBy) > 0:
			d.Warn(acmv1alpha1.ReasonPredecessorRemains, "%s is still used by %s; give them the ARN in status.atProvider, so that it can be deleted", old.ARN, explain.List(old.InUseBy))
		case !want.mayDelete:
			d.Warn(acmv1alpha1.ReasonPredecessorRemains, "%s is no longer needed, and managementPolicies or deletionPolicy do not allow Delete; allow it, or delete that certificate in AWS", old.ARN)
		case until != nil && now.Before(*until):
			d.Then("%s is deleted at %s, when its replacementGracePeriod ends", old.ARN, stamp(*until))
			d.RecheckIn(until.Sub(now))
		case handedOver || !usable(old, now):
			// The newest is picked, so that an old one whose deletion is refused does not hold up later
			// ones.
			d.retire = old.ARN
		}
	}
}
