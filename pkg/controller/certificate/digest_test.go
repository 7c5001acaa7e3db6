package certificate

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

// TestStoredDigests pins what releases have stored in memory and in status.writes.
// The values never change: if one differs, fix the code. A request's digest feeds
// ACM's idempotency token, so another value could buy a second certificate.
func TestStoredDigests(t *testing.T) {
	plain := &acmv1alpha1.CertificateParameters{DomainName: "example.com"}
	full := &acmv1alpha1.CertificateParameters{
		DomainName: "Example.com", SubjectAlternativeNames: []string{"www.example.com", "*.example.com"}, KeyAlgorithm: "EC_prime256v1",
		ValidationMethod: methodEmail, ValidationOption: []acmv1alpha1.ValidationOption{{DomainName: "www.example.com", ValidationDomain: "example.com"}},
		Options:           &acmv1alpha1.CertificateOptions{Export: exportEnabled, CertificateTransparencyLoggingPreference: "ENABLED"},
		RootHierarchyType: "hierarchy", CertificateUsage: "usage",
	}

	imported := absent()
	imported.importFrom("leaf", "chain")

	first := triggered().plan().renew
	in := triggered()
	in.renewBefore(50 * day)
	in.onDay(150)
	in.exportTo(target{secret: &corev1.Secret{}, serial: "01"})
	in.want.RenewCertificate, in.want.Renewal.Trigger, in.want.retryToken, in.want.credentials = true, 2, "token", "session"
	in.reports("FAILED", "CAA_ERROR")
	in.have.RenewalSummary[0].UpdatedAt = lifecycle.Time(&start)
	later := in.plan().renew

	cases := map[string]struct{ got, want string }{
		"Request":        {requestDigest(toRequest(plain, "")), "9c03ab3bb5eae826a1a9beec99d89571"},
		"FullRequest":    {requestDigest(toRequest(full, "")), "eb07d0d603b6c0080ef29825442edf79"},
		"PrivateRequest": {requestDigest(toRequest(full, "arn:ca")), "ff25d45451ba208c8403dfcef8a98260"},
		"Import":         {imported.plan().memory.Imported, "eb05bb287b1169fd59f003a8ebc25b99"},
		"Export":         {exportDigest("tls", "01"), "9e8af9f81c71efcda1162f20ad8e26f5"},
		"MoveToDNS":      {moveToDNSDigest("arn:certificate", "token"), "c5202e3745f049bda075926d28b90dfc"},
		"Migration":      {migrationDigest("token"), "57132f6ac15775f77208f191b7b7964f"},
		"Delete":         {deleteDigest("arn:certificate"), "4c1588fb8164c1655d0e6d395119722c"},
		"Authority":      {authorityDigest(&acmv1alpha1.CertificateParameters{CertificateAuthorityARNRef: &v1alpha1.Reference{Name: "ca"}}), "8d23c4898a659aa0d165557693b85264"},
		"CheckInputs":    {checkInputsDigest(2, "token"), "82e3c163097a2cfe10695df9bef87df8"},
		"Records":        {recordsDigest("session", []acmv1alpha1.ValidationRecord{recordOf("example.com", statusPending)}), "d01a5cd38338ac2faff6c679914fbb6a"},
		"Dress":          {dressDigest("tls", acmv1alpha1.SecretMetadata{Labels: map[string]string{"app": "web"}}), "d4ee05f040ae0be75bb737a087b374e9"},
		"Renew":          {renewDigest(first), "edf1d5e973e5cdc2a676a8c6a7d3ec9d"},
		"NoSummary":      {first.intent.Last.Summary, "501de836b88be0a82b9af264bee8fa76"},
		"Summary":        {later.intent.Last.Summary, "591dddc26faa101a7491925e1c2e9c59"},
		"Refusal":        {later.settle(renewalMemory{}, answer{result: refused}).Refusal.Inputs, "35d1c0fc7fb910e5ee84fb01c5381486"},
	}
	for name, tc := range cases {
		if tc.got != tc.want {
			t.Errorf("%s: want %s, got %s", name, tc.want, tc.got)
		}
	}
}
