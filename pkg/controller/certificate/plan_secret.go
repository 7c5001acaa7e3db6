package certificate

import (
	"crypto/x509"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate/keypair"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// annotationKeyARN marks an exported Secret with its certificate. Unlike an owner
// reference, it survives a restore from backup.
const annotationKeyARN = ownPrefix + "certificate-arn"

// A source is the Secret of importFrom. It has either a key pair, or a description of what is wrong.
type source struct {
	pair *keypair.Pair
	// authorities are the certificates in ca.crt.
	authorities []*x509.Certificate
	problem     string
	// missing means that the Secret does not exist, so it may only be late.
	missing bool
}

// sourceOf takes nil for a Secret that does not exist.
func sourceOf(secret *corev1.Secret) source {
	switch {
	case secret == nil:
		return source{problem: "does not exist", missing: true}
	case secret.Type != corev1.SecretTypeTLS:
		return source{problem: fmt.Sprintf("has type %s, not %s", secret.Type, corev1.SecretTypeTLS)}
	}
	pair, err := keypair.Parse(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return source{problem: "cannot be used: " + err.Error()}
	}
	// Nothing depends on ca.crt, so one that cannot be read is no reason to stop.
	authorities, _ := keypair.Certificates(secret.Data[keyAuthority])
	return source{pair: pair, authorities: authorities}
}

// completed returns the pair with its chain completed from ca.crt. It leaves out those in ca.crt that
// are not valid now, because ACM refuses a chain that has one.
func (s source) completed(now time.Time) *keypair.Pair {
	return s.pair.CompletedFrom(slices.DeleteFunc(slices.Clone(s.authorities), func(c *x509.Certificate) bool {
		return now.Before(c.NotBefore) || now.After(c.NotAfter)
	}))
}

// A target is the Secret of exportTo.
type target struct {
	// secret is nil if it does not exist.
	secret  *corev1.Secret
	foreign bool
	// lostOwner is set if the Secret is this Certificate's but lacks its owner reference, as after a restore.
	lostOwner *metav1.OwnerReference
	// pair and serial are empty unless the Secret holds a certificate and its key.
	pair   *keypair.Pair
	serial string
}

func (t target) holds(have *observed) bool {
	return !t.foreign && t.serial != "" && keypair.SameSerial(t.serial, have.Serial)
}

// targetOf takes nil for a Secret that does not exist. Replaced are the object's earlier certificates.
func targetOf(c *acmv1alpha1.Certificate, replaced []string, secret *corev1.Secret) target {
	if secret == nil {
		return target{}
	}
	t := target{secret: secret, foreign: !owns(c, replaced, secret)}
	if !t.foreign && !metav1.IsControlledBy(secret, c) {
		t.lostOwner = new(asController(c))
	}
	if pair, err := keypair.Parse(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey]); err == nil {
		t.pair, t.serial = pair, keypair.Serial(pair.Leaf)
	}
	return t
}

func owns(c *acmv1alpha1.Certificate, replaced []string, secret *corev1.Secret) bool {
	if secret.Type != corev1.SecretTypeTLS {
		return false
	}
	controller := metav1.GetControllerOf(secret)
	if controller != nil && controller.UID == c.UID {
		return true
	}
	restored := controller == nil || controller.Kind == acmv1alpha1.CertificateGroupVersionKind.Kind && controller.Name == c.Name
	arn := secret.Annotations[annotationKeyARN]
	return restored && arn != "" && (arn == c.Status.AtProvider.ARN || slices.Contains(replaced, arn))
}

func asController(c *acmv1alpha1.Certificate) metav1.OwnerReference {
	return meta.AsController(meta.TypedReferenceTo(c, acmv1alpha1.CertificateGroupVersionKind))
}

// setController replaces the Secret's controller, and keeps its other owners.
func setController(secret *corev1.Secret, owner metav1.OwnerReference) {
	others := slices.DeleteFunc(secret.OwnerReferences, func(r metav1.OwnerReference) bool { return ptr.Deref(r.Controller, false) })
	secret.OwnerReferences = slices.Concat(others, []metav1.OwnerReference{owner})
}

func (d *decision) findImportDue(want *desired, have *observed, now time.Time) {
	if want.ImportFrom == nil {
		return
	}
	if have.Type != typeImported {
		d.Immutable("importFrom", typeImported, have.Type)
		return
	}
	held := d.memory.HeldImport
	d.memory.HeldImport = heldImport{}
	if !d.coversSpec(want) {
		d.Differs("importFrom")
		return
	}
	if pair := want.source.pair; pair != nil {
		// The chain is also compared with what was last imported, because AWS may show another chain
		// than it was given. A change of ca.crt alone does not lead to an import.
		sameChain := d.memory.Imported == pairDigest(pair) || have.ChainFingerprint == keypair.Fingerprint(pair.Chain...) ||
			have.ChainFingerprint == keypair.Fingerprint(want.source.completed(now).Chain...)
		if keypair.Fingerprint(pair.Leaf) == have.Fingerprint && sameChain {
			return
		}
		d.Differs("importFrom")
		if pair.KeyAlgorithm() != have.KeyAlgorithm {
			d.Hold(acmv1alpha1.ReasonImportUnusable, "importFrom: Secret %s has a key of type %s, and AWS cannot change a certificate's, which is %s; "+
				"issue it with the old type, or create another Certificate", want.ImportFrom.SecretName, pair.KeyAlgorithm(), have.KeyAlgorithm)
			return
		}
	}
	d.importPair = d.importable(want, now) && d.mayChangeNames(want, have, held)
}

// coversSpec reports whether the Secret's certificate covers the names in the spec, and holds if not.
func (d *decision) coversSpec(want *desired) bool {
	if want.source.pair == nil {
		return true
	}
	names := namesOfLeaf(want.source.pair.Leaf)
	missing := slices.DeleteFunc(normalNames(append(slices.Clone(want.SubjectAlternativeNames), want.DomainName)...), func(name string) bool {
		return name == "" || covers(names, name)
	})
	if len(missing) > 0 {
		d.Hold(acmv1alpha1.ReasonImportUnusable, "importFrom: the certificate in Secret %s does not cover %s, as domainName and subjectAlternativeNames require; "+
			"nothing is sent to AWS until it does, or until you remove that name from the spec", want.ImportFrom.SecretName, explain.List(missing))
	}
	return len(missing) == 0
}

// A heldImport is an import that waits for a reconcile request.
type heldImport struct {
	// Names is a digest of the new certificate's names, and RetryToken is the request from before the hold.
	Names      string `json:"names"`
	RetryToken string `json:"retryToken,omitempty"`
}

// mayChangeNames holds an import that would leave the users of a certificate with none of its names. Only
// a reconcile request that is made after the hold has begun lets it through.
func (d *decision) mayChangeNames(want *desired, have *observed, held heldImport) bool {
	next, current := namesOfLeaf(want.source.pair.Leaf), namesOr(have.SubjectAlternativeNames, have.DomainName)
	if len(have.InUseBy) == 0 || slices.ContainsFunc(current, func(name string) bool { return covers(next, name) }) {
		return true
	}
	if names := digest.Of(next); held.Names != names {
		held = heldImport{Names: names, RetryToken: want.retryToken}
	}
	if d.memory.HeldImport = held; want.retryToken != "" && want.retryToken != held.RetryToken {
		return true
	}
	d.Hold(acmv1alpha1.ReasonImportUnusable, "importFrom: Secret %s now has a certificate for %s, which covers none of the names that %s serves with this one: %s. "+
		"Put the right certificate back, or, to import it all the same, %s",
		want.ImportFrom.SecretName, explain.List(next), explain.List(have.InUseBy), explain.List(current), explain.RequestReconcile)
	return false
}

// importable reports whether AWS would take the Secret, and holds if not.
func (d *decision) importable(want *desired, now time.Time) bool {
	problem, hold := want.source.problem, d.Hold
	switch pair := want.source.pair; {
	case want.source.missing:
		hold = d.Wait
	case pair == nil:
	case now.After(pair.Leaf.NotAfter):
		problem = "has a certificate that expired at " + stamp(pair.Leaf.NotAfter)
	case now.Before(pair.Leaf.NotBefore):
		problem = "has a certificate that is not valid before " + stamp(pair.Leaf.NotBefore)
		hold = d.Wait
		d.RecheckIn(pair.Leaf.NotBefore.Sub(now))
	default:
		return true
	}
	hold(acmv1alpha1.ReasonImportUnusable, "importFrom: Secret %s %s; nothing is sent to AWS until it holds a valid certificate and its key",
		want.ImportFrom.SecretName, problem)
	return false
}

func (d *decision) findExportDue(want *desired, have *observed, now time.Time) {
	if want.ExportTo == nil {
		return
	}
	if problem := metadataProblem(want.ExportTo.Metadata()); problem != "" {
		d.Hold(v1alpha1.ReasonInvalidSpec, "%s; the Secret keeps the labels and annotations that it has", problem)
	}
	to := want.target
	if to.holds(have) {
		secret := to.secret.DeepCopy()
		if to.lostOwner != nil {
			setController(secret, *to.lostOwner)
		}
		if dress(secret, want.ExportTo, rootOf(to.pair, have.Type)) || to.lostOwner != nil {
			d.Differs("exportTo")
			d.dressed = secret
		}
		return
	}
	d.Differs("exportTo")
	switch {
	case to.foreign:
		d.Hold(acmv1alpha1.ReasonExportBlocked, "exportTo: Secret %s exists and is not this Certificate's export, so it is left alone; delete it, or name another",
			want.ExportTo.SecretName)
	case have.Status == statusPending || d.replacing && !exportable(have):
	case !exportable(have):
		d.Hold(acmv1alpha1.ReasonExportBlocked, "exportTo: AWS exports only private certificates, and public ones that were requested with options.export ENABLED; "+
			"remove exportTo, create another Certificate, or set that option under replacementPolicy CreateBeforeDelete")
	case !usable(have, now) || have.Serial == "":
	case to.secret == nil:
		d.export = "does not exist"
	default:
		d.export = "does not hold it"
	}
}

func exportable(have *observed) bool {
	return have.Type == typePrivate || have.Type == typePublic && shownExport(have.CertificateObservation) == exportEnabled
}
