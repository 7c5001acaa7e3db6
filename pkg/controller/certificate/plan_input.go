package certificate

import (
	"time"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// desired is the spec, with all that it points to.
type desired struct {
	*acmv1alpha1.CertificateParameters

	authority reference.Result
	source    source
	target    target

	// heldOver is the successor of a certificate that no longer exists, once AWS shows it.
	heldOver *observed

	// If the retry token or the credentials change, a refused request is tried again.
	retryToken, credentials string
	// handledToken is the retry token of the last reconcile.
	handledToken string

	// These are what the management policies allow. A replacement is begun only if they allow finishing
	// it.
	mayCreate, mayUpdate, mayDelete bool
}

// observed is the certificate in AWS.
type observed struct {
	*acmv1alpha1.CertificateObservation

	// neverExported is looked up only while a renewal request depends on it.
	neverExported bool

	// created means that the provider requested or imported it.
	created bool

	// replacedAt is when a successor took this certificate's place, if one has.
	replacedAt time.Time

	successor *successor
	// retired are the predecessors and dropped successors that could be read.
	retired []*observed

	dns dnsFindings
}

// A successor is a request for a certificate that is to take another's place.
type successor struct {
	// arn is empty while the answer is unknown.
	arn string
	// request is the digest of what was sent.
	request string
	// shown is nil until AWS shows the certificate.
	shown *observed
}

// dnsFindings are what Route 53 has of the validation records.
type dnsFindings struct {
	records []acmv1alpha1.DNSRecord
	// failures say why some records could not be checked.
	failures []outcome.Hold
	// unfinished means that some records are left for the next reconcile to check.
	unfinished bool
}

// memory is what plan must know of the past.
type memory struct {
	Renewal renewalMemory `json:"renewal,omitzero"`

	// Imported is the digest of the last certificate and chain that were imported, as
	// tls.crt had them.
	Imported string `json:"imported,omitempty"`

	// Migration is the digest of the retry token under which the move to DNS
	// validation was last asked for.
	Migration string `json:"migration,omitempty"`

	Authority  chosenAuthority `json:"authority,omitzero"`
	Failures   failures        `json:"failures,omitzero"`
	HeldImport heldImport      `json:"heldImport,omitzero"`
	EmptyNames emptyNames      `json:"emptyNames,omitzero"`
}
