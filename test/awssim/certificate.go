package awssim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The types of certificate.
const (
	Public   = "AMAZON_ISSUED"
	Private  = "PRIVATE"
	Imported = "IMPORTED"
)

const (
	statusPending  = "PENDING_VALIDATION"
	statusIssued   = "ISSUED"
	statusExpired  = "EXPIRED"
	statusFailed   = "FAILED"
	statusTimedOut = "VALIDATION_TIMED_OUT"
	statusSuccess  = "SUCCESS"
	statusRenewing = "PENDING_AUTO_RENEWAL"
	statusMoving   = "PENDING_DOMAIN_VALIDATION"

	methodDNS      = "DNS"
	methodEmail    = "EMAIL"
	rsa2048        = "RSA_2048"
	rootN2         = "N2_AMAZON_MANAGED"
	rootN2SFG2     = "N2_SFG2_AMAZON_MANAGED"
	clientAuthOnly = "CLIENT_AUTH_ONLY"
	originACME     = "ACME"
	caAccessDenied = "PCA_ACCESS_DENIED"

	day              = 24 * time.Hour
	validationWindow = 72 * time.Hour
)

// A Certificate is an ACM certificate. As a seed it needs only DomainName, or
// CertificatePEM; the rest defaults to an issued, DNS-validated RSA certificate.
// A seed of type Imported may have no names at all.
type Certificate struct {
	ARN string
	// Type is Public, Private or Imported. A seed's follows from
	// CertificateAuthorityARN and CertificatePEM.
	Type          string
	Status        string
	FailureReason string
	DomainName    string
	// Names are the subject alternative names, DomainName among them.
	Names []string
	// KeyAlgorithm is spelled as in a request: RSA_2048.
	KeyAlgorithm     string
	ValidationMethod string
	// ValidationDomains maps a name to the domain that gets its validation email.
	ValidationDomains map[string]string
	// NoValidationEmails shows an empty list of addresses, as ACM has for pending requests.
	NoValidationEmails      bool
	CertificateAuthorityARN string
	RootHierarchyType       string
	CertificateUsage        string
	// KeyPairOrigin is AWS_MANAGED, CUSTOMER_PROVIDED or ACME.
	KeyPairOrigin string
	ManagedBy     string
	// Exportable is the export option. Private certificates always have it.
	Exportable bool
	// Exported is the flag in the listing. ExportedSerial is the serial that was
	// exported last; a seed with Exported gets its own.
	Exported       bool
	ExportedSerial string
	// Old shows it as ACM did before public certificates could be exported: with no export
	// option and no Exported. BareSummary lists it as before 2022, by ARN and domain alone.
	Old, BareSummary bool
	InUseBy          []string
	Tags             map[string]string
	// CertificatePEM and ChainPEM are what was imported.
	CertificatePEM, ChainPEM string

	Serial              string
	CreatedAt           time.Time
	IssuedAt            time.Time // For an imported certificate, the time of the last import.
	NotBefore, NotAfter time.Time
	RevokedAt           time.Time

	Renewal Renewal
	// RenewCalls counts the accepted RenewCertificate calls, Renewals the renewals
	// that completed, AWS's own included.
	RenewCalls, Renewals int
	// RecordsRemoved makes a public renewal wait in PENDING_VALIDATION until
	// ValidateCertificate. It does not hide a record that a simulated zone serves.
	RecordsRemoved bool
	Migration      Migration
}

// A Renewal is a certificate's renewal summary. It is zero before the first renewal.
type Renewal struct {
	Status, Reason string
	UpdatedAt      time.Time
}

// A Migration is the latest move from email to DNS validation, if any.
type Migration struct {
	Status                 string
	RequestedAt, UpdatedAt time.Time
}

func (c Certificate) clone() Certificate {
	c.Names, c.InUseBy = slices.Clone(c.Names), slices.Clone(c.InUseBy)
	c.Tags, c.ValidationDomains = copyTags(c.Tags), copyTags(c.ValidationDomains)
	return c
}

func (c *Certificate) eligible(now time.Time) bool {
	return c.Type != Imported && c.Status == statusIssued && !now.After(c.NotAfter) &&
		(len(c.InUseBy) > 0 || c.ExportedSerial == c.Serial)
}

func (c *Certificate) validity(from time.Time) (notBefore, notAfter time.Time) {
	if c.Type == Private {
		from = from.UTC().Truncate(time.Second)
		return from.Add(-time.Hour), from.Add(395 * day)
	}
	days := cmp.Or(map[string]int{rootN2: 395, rootN2SFG2: 98}[c.RootHierarchyType], 198)
	from = from.UTC().Truncate(day)
	return from, from.AddDate(0, 0, days).Add(-time.Second)
}

// certificateView is all that a reader can learn of a certificate.
type certificateView struct {
	Certificate
	records  int // How many names have their validation details.
	material *material
	// validated has the names that the request or the waiting renewal has proven,
	// moved those that the move to DNS has. Views share them, so only append.
	validated, moved []string
}

type certificate struct {
	certificateView
	rank          string
	progress      timeline
	lag           lag[certificateView]
	deleted, gone bool // A deleted certificate stays readable until it is gone.
	exportBlocked bool
	reads         int
}

func (c *certificate) view() *certificateView {
	v := c.certificateView
	v.Certificate = c.clone()
	return &v
}

type requestToken struct {
	certificate *certificate
	expires     time.Time
}

type acmState struct {
	byARN       map[string]*certificate
	ordered     []*certificate // By rank, which is by creation.
	live        map[string]int // By type.
	tokens      map[string]requestToken
	deniedCAs   map[string]bool
	inactiveCAs map[string]bool
}

func newACMState() acmState {
	return acmState{
		byARN: map[string]*certificate{}, live: map[string]int{}, tokens: map[string]requestToken{},
		deniedCAs: map[string]bool{}, inactiveCAs: map[string]bool{},
	}
}

// storeCertificate fills in what every certificate has.
func (r *Region) storeCertificate(seed Certificate) *certificate {
	c := &certificate{certificateView: certificateView{Certificate: seed.clone()}}
	c.ARN = cmp.Or(c.ARN, r.ARN(ACM, "certificate/"+newUUID()))
	c.CreatedAt = cmp.Or(c.CreatedAt, r.s.now())
	c.KeyAlgorithm = cmp.Or(c.KeyAlgorithm, rsa2048)
	c.KeyPairOrigin = cmp.Or(c.KeyPairOrigin, choose(c.Type == Imported, "CUSTOMER_PROVIDED", "AWS_MANAGED"))
	c.Exportable = c.Exportable || c.Type == Private
	if c.RootHierarchyType != "" {
		c.CertificateUsage = cmp.Or(c.CertificateUsage, "CLIENT_AND_SERVER_AUTH")
	}
	c.DomainName, c.Names = strings.ToLower(c.DomainName), distinctNames(c.DomainName, c.Names)
	c.rank = fmt.Sprintf("%020d%09d", c.CreatedAt.UnixMilli(), len(r.acm.ordered))
	at, _ := slices.BinarySearchFunc(r.acm.ordered, c, func(a, b *certificate) int { return cmp.Compare(a.rank, b.rank) })
	r.acm.ordered = slices.Insert(r.acm.ordered, at, c)
	r.acm.byARN[c.ARN] = c
	r.acm.live[c.Type]++
	return c
}

func distinctNames(domain string, others []string) []string {
	var names []string
	for _, name := range append([]string{domain}, others...) {
		if name = strings.ToLower(name); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (r *Region) markDeleted(c *certificate) {
	c.deleted = true
	r.acm.live[c.Type]--
}

// settleCertificate brings a certificate up to the present.
func (r *Region) settleCertificate(c *certificate) {
	r.s.advance(&c.progress, c.ARN)
	if c.deleted {
		return
	}
	now := r.s.now()
	r.renewWhenDue(c, now)
	if lapse := c.Migration.RequestedAt.Add(validationWindow); c.Migration.Status == statusMoving && !now.Before(lapse) {
		c.Migration.Status, c.Migration.UpdatedAt = statusFailed, lapse
	}
	switch {
	case c.Status == statusPending && !now.Before(c.CreatedAt.Add(validationWindow)):
		c.Status = statusTimedOut
		c.progress.stop()
	case c.Status == statusIssued && now.After(c.NotAfter) && !r.s.behavior.ACM.IssuedPastExpiry:
		c.Status = statusExpired
		c.progress.stop()
		if c.renewing() {
			c.Renewal.Status, c.Renewal.UpdatedAt = statusFailed, c.NotAfter
		}
	}
}

func (r *Region) renewWhenDue(c *certificate, now time.Time) {
	for r.s.behavior.ACM.AutoRenew && c.progress.end == nil && c.Renewal.Reason == "" && c.Renewal.Status != statusPending {
		due := c.NotAfter.Add(-cmp.Or(map[string]time.Duration{rootN2: 60 * day, rootN2SFG2: 30 * day}[c.RootHierarchyType], choose(c.Type == Private, 60*day, 45*day)))
		if now.Before(due) || !c.eligible(due) {
			return
		}
		r.startRenewal(c, due)
		r.s.advance(&c.progress, c.ARN)
	}
}

// readCertificate returns what a reader sees, or nil, and counts the read.
func (r *Region) readCertificate(c *certificate) *certificateView {
	r.settleCertificate(c)
	c.reads++
	if old, stale := c.lag.read(r.s.now()); stale {
		return old
	}
	c.progress.reads++
	if c.gone || c.progress.transition == CertificateVisibility {
		return nil
	}
	return &c.certificateView
}

func (r *Region) startValidation(c *certificate, at time.Time) {
	if c.Type == Private {
		r.startIssuance(c, at)
		return
	}
	c.progress.begin(CertificateRecords, at, func(at time.Time) {
		b := r.s.behavior.ACM
		c.records = choose(c.records == 0 && !b.RecordsAtOnce, 1, len(c.Names))
		switch {
		case c.records < len(c.Names):
			r.startValidation(c, at)
		case b.AutoValidate:
			r.startIssuance(c, at)
		default:
			r.validateByDNS(c, at)
		}
	})
}

func within(name, domain string) bool { return name == domain || strings.HasSuffix(name, "."+domain) }

func (r *Region) startIssuance(c *certificate, at time.Time) {
	c.progress.begin(CertificateIssuance, at, func(at time.Time) {
		switch {
		case r.acm.deniedCAs[c.CertificateAuthorityARN]:
			c.Status, c.FailureReason = statusFailed, caAccessDenied
		case r.acm.inactiveCAs[c.CertificateAuthorityARN]:
			c.Status, c.FailureReason = statusFailed, "PCA_INVALID_STATE"
		default:
			r.issueUnlessForbidden(c, at)
		}
	})
}

func (c *certificate) issue(at time.Time) {
	c.progress.stop()
	c.Status, c.IssuedAt, c.records, c.validated = statusIssued, at, len(c.Names), nil
	c.NotBefore, c.NotAfter = c.validity(at)
	c.Serial, c.material = newSerial(), newMaterial(nil)
}

func (c *certificate) renewing() bool {
	return c.progress.transition == CertificateRenewal || c.Renewal.Status == statusRenewing || c.Renewal.Status == statusPending
}

func (r *Region) startRenewal(c *certificate, at time.Time) {
	if !r.s.behavior.ACM.OldSummaryLingers {
		c.Renewal = Renewal{Status: statusRenewing, UpdatedAt: at}
	}
	c.progress.begin(CertificateRenewal, at, func(at time.Time) {
		switch {
		case r.acm.deniedCAs[c.CertificateAuthorityARN]:
			c.Renewal = Renewal{Status: statusRenewing, Reason: caAccessDenied, UpdatedAt: at}
		case !r.revalidate(c):
			c.Renewal = Renewal{Status: statusPending, UpdatedAt: at}
		default:
			r.completeRenewal(c, at)
		}
	})
}

func (r *Region) completeRenewal(c *certificate, at time.Time) {
	b := r.s.behavior.ACM
	notBefore, notAfter := c.validity(at)
	c.Serial, c.material = newSerial(), newMaterial(&period{notBefore, notAfter})
	c.Renewals++
	c.Exported = c.Exported && !b.RenewalResetsExported
	c.exportBlocked = b.ExportFailsAfterRenewal
	follow := func(at time.Time) {
		c.NotBefore, c.NotAfter = notBefore, notAfter
		c.IssuedAt = choose(b.RenewalKeepsIssuedAt, c.IssuedAt, at)
		c.Renewal, c.validated = Renewal{Status: statusSuccess, UpdatedAt: at}, nil
	}
	if b.SerialLeadsRenewal {
		c.progress.begin(CertificateRenewal, at, follow)
		return
	}
	follow(at)
}

func (r *Region) snapshotACM(out *Snapshot) {
	for _, c := range r.acm.ordered {
		if r.settleCertificate(c); !c.deleted {
			out.Certificates = append(out.Certificates, c.clone())
		}
	}
}
