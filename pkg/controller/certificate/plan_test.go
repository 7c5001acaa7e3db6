package certificate

import (
	"crypto/x509"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate/keypair"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/plantest"
)

type verdict = plantest.Verdict

const (
	healthy = "Ready=True/Available AutoRenewable=True/Eligible Renewed=False/NotRequested"
	// unissued goes with each condition of a certificate that is pending.
	unissued = " AutoRenewable=False/WaitingForIssuance"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// An input is the arguments of plan.
type input struct {
	want   *desired
	have   *observed
	memory memory
	now    time.Time
}

// settled returns an exportable public certificate that matches its spec, on the first of its 200 days.
func settled() *input {
	return &input{
		want: &desired{CertificateParameters: &acmv1alpha1.CertificateParameters{DomainName: "example.com"}},
		have: &observed{CertificateObservation: &acmv1alpha1.CertificateObservation{
			Type: typePublic, Status: statusIssued, DomainName: "example.com", SubjectAlternativeNames: []string{"example.com", "www.example.com"},
			KeyAlgorithm: "RSA_2048", ValidationMethod: methodDNS, Options: &acmv1alpha1.CertificateOptions{Export: exportEnabled},
			Serial: "01", RenewalEligibility: eligible, NotBefore: lifecycle.Time(&start), NotAfter: lifecycle.Time(new(start.Add(200 * day))),
		}},
		memory: memory{Renewal: renewalMemory{Begun: true}, EmptyNames: emptyNames{Checked: true}},
		now:    start,
	}
}

func (in *input) plan() decision { return plan(in.want, in.have, in.memory, in.now) }

func (in *input) onDay(n int) { in.now = start.Add(time.Duration(n) * day) }

func (in *input) exportTo(t target) {
	in.want.ExportTo, in.want.target = &acmv1alpha1.TLSSecret{SecretName: "tls"}, t
}

// importFrom gives the Secret a pair that is valid for 200 days. It has no key algorithm.
func (in *input) importFrom(leaf, chain string) {
	in.want.ImportFrom = &acmv1alpha1.TLSSecret{SecretName: "tls"}
	in.want.source.pair = &keypair.Pair{
		Leaf:  &x509.Certificate{Raw: []byte(leaf), DNSNames: []string{"example.com", "*.example.com"}, NotBefore: start, NotAfter: start.Add(200 * day)},
		Chain: []*x509.Certificate{{Raw: []byte(chain)}},
	}
}

func authority(arn string) reference.Result {
	return reference.Result{Source: reference.FromIDs, Field: "certificateAuthorityArn", Values: []string{arn}}
}

// sends lists the calls that a decision makes.
func sends(d *decision) string {
	var words []string
	for verb, r := range map[string]*acm.RequestCertificateInput{"request": d.request, "successor": d.successor} {
		if r == nil {
			continue
		}
		words = append(words, verb, *r.DomainName, strings.Join(r.SubjectAlternativeNames, " "), aws.ToString(r.CertificateAuthorityArn), string(r.ValidationMethod))
		if r.Options != nil {
			words = append(words, "export="+string(r.Options.Export))
		}
	}
	if d.importPair {
		words = append(words, "import")
	}
	if d.moveToDNS {
		words = append(words, "move to DNS")
	}
	if d.export != "" {
		words = append(words, "export: Secret", d.export)
	}
	if d.dressed != nil {
		words = append(words, "dress")
	}
	if d.drop {
		words = append(words, "drop")
	}
	if d.promote {
		words = append(words, "promote")
	}
	if d.retire != "" {
		words = append(words, "delete", d.retire)
	}
	for _, batch := range d.records {
		words = append(words, batch.zone.id+":")
		for _, r := range batch.records {
			words = append(words, r.DomainName)
		}
	}
	if d.renew != nil {
		words = append(words, "renew")
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

type planCase struct {
	reason string
	edit   func(*input)
	want   verdict
	sends  string
}

func runCases(t *testing.T, base func() *input, usual string, cases map[string]planCase) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := base()
			tc.edit(in)
			d := in.plan()
			if diff := tc.want.Diff(d.Verdict, usual) + cmp.Diff(tc.sends, sends(&d)); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func absent() *input {
	in := settled()
	in.have = nil
	return in
}

func TestPlanCreation(t *testing.T) {
	runCases(t, absent, "Renewed=False/NotRequested"+unissued, map[string]planCase{
		"Public": {"Neither email nor a billed export is left to AWS's default.", func(*input) {}, verdict{}, "request example.com DNS export=DISABLED"},
		"Names": {"Names are sent in one spelling, without the domain.", func(in *input) {
			in.want.SubjectAlternativeNames = []string{"B.example.com", "Example.com", "a.example.com"}
		}, verdict{}, "request example.com a.example.com b.example.com DNS export=DISABLED"},
		"Private": {"A private certificate needs no option to be exported.", func(in *input) { in.want.authority = authority("arn:ca"); in.exportTo(target{}) },
			verdict{}, "request example.com arn:ca"},
		"AuthorityLate": {"An unresolved CA does not make a public certificate.", func(in *input) {
			in.want.authority = reference.Result{Source: reference.FromRefs, Problem: &reference.Problem{}}
		}, verdict{}, ""},
		"NoDomain":     {"A domain or a Secret is needed.", func(in *input) { in.want.DomainName = "" }, verdict{Holds: "InvalidSpec"}, ""},
		"Unexportable": {"What could never be exported is not requested.", func(in *input) { in.exportTo(target{}) }, verdict{Holds: "InvalidSpec"}, ""},
		"Exportable": {"The user pays for export by asking.", func(in *input) {
			in.exportTo(target{})
			in.want.Options = &acmv1alpha1.CertificateOptions{Export: exportEnabled}
		}, verdict{}, "request example.com DNS export=ENABLED"},

		"Import":        {"A valid pair is imported.", func(in *input) { in.importFrom("leaf", "chain") }, verdict{}, "import"},
		"ImportExpired": {"An expired pair is not.", func(in *input) { in.importFrom("leaf", "chain"); in.onDay(201) }, verdict{Holds: "ImportUnusable"}, ""},
		"ImportEarly": {"A pair that is not valid yet is looked at when it is.", func(in *input) { in.importFrom("leaf", "chain"); in.onDay(-2) },
			verdict{Holds: "ImportUnusable/waiting", Recheck: 2 * day}, ""},
	})
}

func TestPlanCreationMemory(t *testing.T) {
	in := absent()
	in.importFrom("leaf", "chain")
	in.want.RenewCertificate, in.want.Renewal = true, &acmv1alpha1.Renewal{Trigger: 3}
	in.memory = memory{Migration: "old", Renewal: renewalMemory{Begun: true, Trigger: 9, Last: attempt{Calls: 1}}}

	want := memory{Imported: pairDigest(in.want.source.pair), Renewal: renewalMemory{Begun: true, Flag: true, Trigger: 3}, EmptyNames: emptyNames{Checked: true}}
	if diff := cmp.Diff(want, in.plan().memory); diff != "" {
		t.Errorf("A new certificate has no past, and needs no renewal.\n-want +got:\n%s", diff)
	}
}

func TestPlanIdentity(t *testing.T) {
	immutable := func(field string) verdict { return verdict{Holds: "ImmutableField", Pending: field} }
	runCases(t, settled, healthy, map[string]planCase{
		"Settled": {"A match causes nothing, and unset fields are left alone.", func(*input) {}, verdict{}, ""},
		"Respelled": {"Spelling is no difference.", func(in *input) {
			in.want.DomainName, in.want.SubjectAlternativeNames, in.want.KeyAlgorithm = "Example.com", []string{"WWW.example.com"}, "RSA-2048"
		}, verdict{}, ""},
		"NotShown": {"What AWS does not show yet is no difference.", func(in *input) {
			in.want.SubjectAlternativeNames, in.want.KeyAlgorithm, in.want.CertificateUsage, in.want.authority = []string{"a.example.com"}, "RSA_2048", "usage", authority("arn:ca")
			in.have.Type, in.have.DomainName, in.have.SubjectAlternativeNames, in.have.KeyAlgorithm = typePrivate, "", nil, ""
		}, verdict{}, ""},
		"Domain":    {"The domain is fixed.", func(in *input) { in.want.DomainName = "example.org" }, immutable("domainName"), ""},
		"Names":     {"The names are fixed.", func(in *input) { in.want.SubjectAlternativeNames = []string{"a.example.com"} }, immutable("subjectAlternativeNames"), ""},
		"Algorithm": {"The algorithm is fixed.", func(in *input) { in.want.KeyAlgorithm = "EC_prime256v1" }, immutable("keyAlgorithm"), ""},
		"Authority": {"A public certificate gets no CA.", func(in *input) { in.want.authority = authority("arn:ca") }, immutable("certificateAuthorityArn"), ""},
		"Hierarchy": {"The hierarchy is fixed.", func(in *input) { in.want.RootHierarchyType = "N2" }, immutable("rootHierarchyType"), ""},
		"Usage":     {"The usage is fixed.", func(in *input) { in.want.CertificateUsage, in.have.CertificateUsage = "one", "other" }, immutable("certificateUsage"), ""},
		"Export":    {"No option in AWS means DISABLED.", func(in *input) { in.want.Options, in.have.Options = in.have.Options, nil }, immutable("options.export"), ""},
		"ToEmail":   {"There is no way back to email.", func(in *input) { in.want.ValidationMethod = methodEmail }, immutable("validationMethod"), ""},
		"Import":    {"Nothing is imported over an issued certificate.", func(in *input) { in.importFrom("leaf", "chain") }, immutable("importFrom"), ""},
	})
}

func TestPlanValidation(t *testing.T) {
	const field = "validationMethod"
	byEmail := func() *input {
		in := settled()
		in.want.ValidationMethod, in.have.ValidationMethod = methodDNS, methodEmail
		return in
	}
	lapse := func(in *input) {
		in.have.ValidationMethodUpdate, in.memory.Migration = migrationFailed, migrationDigest("")
	}
	runCases(t, byEmail, "Ready=True/Available AutoRenewable=False/EmailValidation Renewed=False/NotRequested", map[string]planCase{
		"Move":       {"Email gives way to DNS in place.", func(*input) {}, verdict{Pending: field}, "move to DNS"},
		"Moving":     {"A move is asked for once.", func(in *input) { in.have.ValidationMethodUpdate = migrationPending }, verdict{Pending: field, Warnings: "ValidationMigration"}, ""},
		"Lapsed":     {"A move that lapsed waits for the user.", lapse, verdict{Pending: field, Holds: "ValidationMigration"}, ""},
		"AskedAgain": {"A new retry token asks again.", func(in *input) { lapse(in); in.want.retryToken = "again" }, verdict{Pending: field}, "move to DNS"},
		"Unissued": {"Only an issued certificate moves.", func(in *input) { in.have.Status = statusPending },
			verdict{Conditions: "Ready=False/PendingValidation" + unissued, Pending: field, Warnings: "ValidationMigration"}, ""},
	})
}

func TestPlanImport(t *testing.T) {
	const field = "importFrom"
	imported := func() *input {
		in := settled()
		in.importFrom("leaf", "chain")
		pair := in.want.source.pair
		in.have.Type, in.have.KeyAlgorithm = typeImported, pair.KeyAlgorithm()
		in.have.Fingerprint, in.have.ChainFingerprint = keypair.Fingerprint(pair.Leaf), keypair.Fingerprint(pair.Chain...)
		return in
	}
	unusable := verdict{Pending: field, Holds: "ImportUnusable"}
	unrelated := func(in *input) {
		in.importFrom("next", "chain")
		in.want.DomainName, in.want.source.pair.Leaf.DNSNames, in.have.InUseBy = "", []string{"example.net"}, []string{"arn:balancer"}
	}
	runCases(t, imported, "Ready=True/Available AutoRenewable=False/Imported Renewed=False/NotRequested", map[string]planCase{
		"Settled":  {"A match causes nothing.", func(*input) {}, verdict{}, ""},
		"NewLeaf":  {"A new certificate is imported in place.", func(in *input) { in.importFrom("next", "chain") }, verdict{Pending: field}, "import"},
		"NewChain": {"So is a new chain.", func(in *input) { in.importFrom("leaf", "next") }, verdict{Pending: field}, "import"},
		"ChainRewritten": {"A chain that AWS shows otherwise is imported once.", func(in *input) {
			in.have.ChainFingerprint, in.memory.Imported = "other", pairDigest(in.want.source.pair)
		}, verdict{}, ""},
		"NoNames": {"An imported certificate without names differs from any.", func(in *input) {
			in.want.ImportFrom = nil
			in.want.SubjectAlternativeNames, in.have.DomainName, in.have.SubjectAlternativeNames = []string{"a.example.com"}, "", nil
		}, verdict{Pending: "domainName subjectAlternativeNames", Holds: "ImmutableField ImmutableField"}, ""},
		"CoveredName": {"A wildcard covers a name in the spec.", func(in *input) { in.want.SubjectAlternativeNames = []string{"A.example.com"} }, verdict{}, ""},
		"UncoveredName": {"It covers only one label.", func(in *input) {
			in.importFrom("next", "chain")
			in.want.SubjectAlternativeNames = []string{"a.b.example.com"}
		}, unusable, ""},
		"Unrelated":       {"A certificate in use is not overwritten with another site's.", unrelated, unusable, ""},
		"UnrelatedUnused": {"One that is not in use is.", func(in *input) { unrelated(in); in.have.InUseBy = nil }, verdict{Pending: field}, "import"},
		"OneNameStays": {"One name in common is enough.", func(in *input) {
			unrelated(in)
			in.want.source.pair.Leaf.DNSNames = []string{"*.example.com"}
		}, verdict{Pending: field}, "import"},
		"EarlierRequest": {"A reconcile request from before the hold does not count.", func(in *input) { unrelated(in); in.want.retryToken = "old" }, unusable, ""},
		"Requested": {"A later one does.", func(in *input) {
			unrelated(in)
			in.memory, in.want.retryToken = in.plan().memory, "new"
		}, verdict{Pending: field}, "import"},
		"OtherKey": {"AWS cannot change the type of key.", func(in *input) { in.importFrom("next", "chain"); in.have.KeyAlgorithm = "RSA_2048" },
			verdict{Pending: field, Holds: "ImportUnusable"}, ""},
		"NoSecret": {"A missing Secret is reported.", func(in *input) { in.want.source = sourceOf(nil) }, verdict{Holds: "ImportUnusable/waiting"}, ""},
	})
}

func TestPlanEmptyNames(t *testing.T) {
	emptied := func() *input {
		in := settled()
		in.want.SubjectAlternativeNames, in.want.retryToken = []string{}, "old"
		return in
	}
	stored := func(in *input) {
		in.memory.EmptyNames = emptyNames{Checked: true, Ignored: true, RetryToken: "old"}
		in.memory = in.plan().memory
	}
	differs := verdict{Pending: "subjectAlternativeNames", Holds: "ImmutableField"}
	runCases(t, emptied, healthy, map[string]planCase{
		"Edited":    {"An empty list means no further names.", func(*input) {}, differs, ""},
		"Met":       {"The domain name is no further name.", func(in *input) { in.have.SubjectAlternativeNames = []string{"example.com"} }, verdict{}, ""},
		"Stored":    {"A list that an earlier release ignored has no effect yet.", stored, verdict{Warnings: "NamesKept"}, ""},
		"Requested": {"A reconcile request gives it effect.", func(in *input) { stored(in); in.want.retryToken = "new" }, differs, ""},
	})
}

func TestRenewalTime(t *testing.T) {
	renewBefore := func(d time.Duration) func(*input) { return func(in *input) { in.renewBefore(d) } }
	for name, tc := range map[string]struct {
		edit func(*input)
		// day is zero if no renewal is to come.
		day time.Duration
	}{
		"Public":      {func(*input) {}, 155},
		"Private":     {func(in *input) { in.have.Type = typePrivate }, 140},
		"N2":          {func(in *input) { in.have.RootHierarchyType = "N2_AMAZON_MANAGED" }, 140},
		"N2SFG2":      {func(in *input) { in.have.RootHierarchyType = "N2_SFG2_AMAZON_MANAGED" }, 170},
		"Earlier":     {renewBefore(90 * day), 110},
		"AWSIsFirst":  {renewBefore(10 * day), 155},
		"NotEligible": {func(in *input) { in.have.RenewalEligibility = "INELIGIBLE" }, 0},
	} {
		in := settled()
		tc.edit(in)
		if got := ptr.Deref(in.plan().renewalTime, start).Sub(start) / day; got != tc.day {
			t.Errorf("%s: want day %d, got %d", name, tc.day, got)
		}
	}
}

func TestPlanExport(t *testing.T) {
	const field = "exportTo"
	unexported := func() *input {
		in := settled()
		in.exportTo(target{})
		return in
	}
	secret := &corev1.Secret{}
	labelled := func(in *input, key string) {
		in.exportTo(target{secret: secret, serial: "01"})
		in.want.ExportTo.SecretMetadata = &acmv1alpha1.SecretMetadata{Labels: map[string]string{key: "web"}}
	}
	runCases(t, unexported, healthy, map[string]planCase{
		"Missing":  {"A missing Secret is written.", func(*input) {}, verdict{Pending: field}, "export: Secret does not exist"},
		"Current":  {"Serials are compared by value.", func(in *input) { in.exportTo(target{secret: secret, serial: "00:01"}) }, verdict{}, ""},
		"Labels":   {"Labels need no export.", func(in *input) { labelled(in, "app") }, verdict{Pending: field}, "dress"},
		"BadLabel": {"The API server is not asked for what it would refuse.", func(in *input) { labelled(in, "no spaces") }, verdict{Holds: "InvalidSpec"}, ""},
		"Stale":    {"An old certificate is replaced.", func(in *input) { in.exportTo(target{secret: secret, serial: "02"}) }, verdict{Pending: field}, "export: Secret does not hold it"},
		"Foreign": {"Another's Secret is left alone, whatever it holds.", func(in *input) { in.exportTo(target{secret: secret, foreign: true, serial: "01"}) },
			verdict{Pending: field, Holds: "ExportBlocked"}, ""},
		"Unexportable": {"AWS is not asked for what it would refuse.", func(in *input) { in.have.Options = nil }, verdict{Pending: field, Holds: "ExportBlocked"}, ""},
		"NoSerial":     {"Without a serial, an export could not be seen to be done.", func(in *input) { in.have.Serial = "" }, verdict{Pending: field}, ""},
		"Unissued": {"Export waits for issuance.", func(in *input) { in.have.Status, in.have.Options = statusPending, nil },
			verdict{Conditions: "Ready=False/Creating" + unissued, Pending: field, Busy: true}, ""},
		"Revoked": {"A revoked certificate is not exported.", func(in *input) { in.have.Status = "REVOKED" },
			verdict{Conditions: "Ready=False/Revoked AutoRenewable=False/Revoked", Dead: true, Pending: field}, ""},
	})
}

func TestPlanDeletion(t *testing.T) {
	cases := map[string]struct {
		reason string
		users  []string
		want   verdict
	}{
		"Unused": {"An unused certificate is deleted.", nil, verdict{}},
		"InUse":  {"AWS is not asked for what it would refuse.", []string{"arn:balancer"}, verdict{Holds: "InUse/waiting"}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := tc.want.Diff(planDeletion(&acmv1alpha1.CertificateObservation{InUseBy: tc.users}), ""); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}
