package main

import (
	"context"
	"crypto/tls"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

func certificateStories() []check {
	imported, private := []resource{importedCertificate}, []resource{privateCertificate, privateCertificate}
	return []check{
		{name: "Case 1: a renewal flag rests", needs: []need{aCA}, makes: private, run: (*trial).tellRenewalFlag},
		{name: "Case 2: the user steers renewal", needs: []need{aCA}, makes: private, run: (*trial).tellRenewalTrigger},
		{name: "A certificate is exported to a Secret", needs: []need{aCA}, makes: private[:1], run: (*trial).tellExport},
		{name: "A certificate validates itself", needs: []need{aZone}, makes: []resource{publicCertificate, validationRecord}, run: (*trial).tellValidation},
		{
			name: "A certificate gains a name by replacement", needs: []need{aZone}, run: (*trial).tellReplacement,
			makes: []resource{publicCertificate, publicCertificate, validationRecord, validationRecord},
		},
		{name: "A Secret is imported, and again when it changes", makes: imported, run: (*trial).tellImport},
		{name: "A resource is observed, adopted and tagged", makes: imported, run: (*trial).tellAdoption},
	}
}

type certificate struct {
	*subject[*acmv1alpha1.Certificate]
}

func (t *trial) certificate(name string, p acmv1alpha1.CertificateParameters) certificate {
	p.Region = v1alpha1.Region(t.config.Region)
	return certificate{about(t, name, &acmv1alpha1.Certificate{Spec: acmv1alpha1.CertificateSpec{ForProvider: p}})}
}

func (c certificate) arn() string { return c.mg.Status.AtProvider.ARN }

func (c certificate) inAWS(what string, holds func(*acmtypes.CertificateDetail) bool) step {
	return c.expect(what, func(ctx context.Context) (bool, error) {
		shown, err := c.describeCertificate(ctx, c.arn())
		return err == nil && holds(shown), err
	})
}

// isDeleted takes a pointer, as the ARN is not known when the story is put together.
func (c certificate) isDeleted(arn *string) step {
	return c.expect("the certificate to be gone from AWS", func(ctx context.Context) (bool, error) {
		_, err := c.describeCertificate(ctx, *arn)
		return err != nil, except(err, codeNotFound)
	})
}

func (c certificate) end(ctx context.Context) error {
	if err := c.goes("DeleteCertificate")(ctx); err != nil {
		return err
	}
	return c.isDeleted(new(c.arn()))(ctx)
}

func renewed(c *acmv1alpha1.Certificate) bool {
	return c.GetCondition(acmv1alpha1.TypeRenewed).Status == corev1.ConditionTrue
}

func (t *trial) tellRenewalFlag(ctx context.Context) error {
	c := t.certificate("flag", acmv1alpha1.CertificateParameters{DomainName: t.privateName("flag"), CertificateAuthorityARN: t.ca, RenewCertificate: true})
	return tell(ctx,
		c.apply, c.settles("RequestCertificate"),
		c.shows("INELIGIBLE", func(c *acmv1alpha1.Certificate) bool { return c.Status.AtProvider.RenewalEligibility == "INELIGIBLE" }),
		// A flag that was on from the start asks for nothing, also once AWS could renew.
		c.edit("exportTo: {secretName: flag}, renewal: {minInterval: 0s}"), c.settles("ExportCertificate"),
		c.edit("renewCertificate: false"), c.settles(),
		c.edit("renewCertificate: true"), c.settles("RenewCertificate", "ExportCertificate"), c.shows("Renewed", renewed),
		c.end,
	)
}

func (t *trial) tellRenewalTrigger(ctx context.Context) error {
	c := t.certificate("trigger", acmv1alpha1.CertificateParameters{
		DomainName: t.privateName("trigger"), CertificateAuthorityARN: t.ca, ExportTo: &acmv1alpha1.TLSSecret{SecretName: "trigger"},
		// The window is as long as the certificate's life.
		Renewal: &acmv1alpha1.Renewal{Trigger: 1, RenewBefore: &metav1.Duration{Duration: 395 * 24 * time.Hour}, MinInterval: &metav1.Duration{}},
	})
	return tell(ctx,
		c.apply, c.settles("RequestCertificate", "ExportCertificate"),
		c.edit("renewal: {trigger: 2}"), c.settles("RenewCertificate", "ExportCertificate"), c.shows("Renewed", renewed),
		c.edit("renewal: {trigger: 1}"), c.settles(),
		c.edit("renewal: {trigger: 2}"), c.settles(),
		c.end,
	)
}

// hasSerialOf reports whether a key fits its certificate, and that is the one in AWS.
func hasSerialOf(shown *acmtypes.CertificateDetail, leaf, key []byte) bool {
	pair, err := tls.X509KeyPair(leaf, key)
	return err == nil && pair.Leaf.SerialNumber.Text(16) == strings.TrimLeft(strings.ReplaceAll(aws.ToString(shown.Serial), ":", ""), "0")
}

func (t *trial) tellExport(ctx context.Context) error {
	c := t.certificate("export", acmv1alpha1.CertificateParameters{
		DomainName: t.privateName("export"), CertificateAuthorityARN: t.ca, ExportTo: &acmv1alpha1.TLSSecret{SecretName: "export"},
	})
	secret := &corev1.Secret{}
	usable := t.expect("the Secret to have the certificate and its key", func(ctx context.Context) (bool, error) {
		if err := t.plane.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "export"}, secret); err != nil {
			return false, err
		}
		shown, err := t.describeCertificate(ctx, c.arn())
		return err == nil && hasSerialOf(shown, secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey]), err
	})
	return tell(ctx, c.apply, c.settles("RequestCertificate", "ExportCertificate"), usable, c.end)
}

func (t *trial) selfValidating(name string) certificate {
	return t.certificate(name, acmv1alpha1.CertificateParameters{
		DomainName:    t.publicName(name),
		DNSValidation: &acmv1alpha1.DNSValidation{Route53: acmv1alpha1.Route53Validation{HostedZoneIDs: []string{t.zone}}},
	})
}

func (t *trial) tellValidation(ctx context.Context) error {
	c := t.selfValidating("v")
	// This is the first founding case too, for a public certificate.
	c.mg.Spec.ForProvider.RenewCertificate = true
	return tell(ctx, c.apply, c.settles("RequestCertificate", "ChangeResourceRecordSets"), c.inAWS("ISSUED", issued), c.end)
}

func (t *trial) tellReplacement(ctx context.Context) error {
	c, added := t.selfValidating("p"), t.publicName("p2")
	c.mg.Spec.ForProvider.ReplacementPolicy = acmv1alpha1.ReplacementCreateBeforeDelete
	c.mg.Spec.ForProvider.ReplacementGracePeriod = &metav1.Duration{}
	var first string
	return tell(ctx,
		c.apply, c.settles("RequestCertificate", "ChangeResourceRecordSets"),
		func(context.Context) error { first = c.arn(); return nil },
		c.edit("subjectAlternativeNames: [%s]", added), c.settles("RequestCertificate", "ChangeResourceRecordSets", "DeleteCertificate"),
		c.inAWS("the added name", func(c *acmtypes.CertificateDetail) bool {
			return issued(c) && slices.Contains(c.SubjectAlternativeNames, added)
		}),
		c.isDeleted(&first), c.end,
	)
}

func (t *trial) tellImport(ctx context.Context) error {
	c := t.certificate("import", acmv1alpha1.CertificateParameters{ImportFrom: &acmv1alpha1.TLSSecret{SecretName: "import"}})
	var pair keyPair
	issue := func(ctx context.Context) (err error) {
		if pair, err = newKeyPair(t.privateName("import"), tomorrow()); err != nil {
			return err
		}
		return t.plane.putSecret(ctx, "import", corev1.SecretTypeTLS, map[string][]byte{
			corev1.TLSCertKey: slices.Concat(pair.leaf, pair.chain), corev1.TLSPrivateKeyKey: pair.key,
		})
	}
	current := c.inAWS("the Secret's serial", func(c *acmtypes.CertificateDetail) bool { return hasSerialOf(c, pair.leaf, pair.key) })
	return tell(ctx,
		issue, c.apply, c.settles("ImportCertificate"), current,
		issue, c.settles("ImportCertificate"), current,
		c.end,
	)
}

func (t *trial) tellAdoption(ctx context.Context) error {
	arn, _, err := t.importCertificate(ctx, "adopt", tomorrow())
	if err != nil {
		return err
	}
	c := t.certificate("adopt", acmv1alpha1.CertificateParameters{})
	c.mg.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
	meta.SetExternalName(c.mg, arn)
	tagged := func(team string) step {
		return t.expect("our tag, beside another's", func(ctx context.Context) (bool, error) {
			tags, err := t.certificateTags(ctx, arn)
			return tags["team"] == team && tags["foreign"] == "kept" && tags[v1alpha1.TagKeyUID] == string(c.mg.UID), err
		})
	}
	return tell(ctx,
		func(ctx context.Context) error {
			_, err := t.acm.AddTagsToCertificate(ctx, &acm.AddTagsToCertificateInput{CertificateArn: &arn, Tags: []acmtypes.Tag{{Key: new("foreign"), Value: new("kept")}}})
			return err
		},
		c.apply, c.settles(),
		func(ctx context.Context) error { return t.plane.merge(ctx, c.mg, `spec: {managementPolicies: ["*"]}`) },
		c.settles("AddTagsToCertificate"), tagged(""),
		c.edit("tags: {team: shop}"), c.settles("AddTagsToCertificate"), tagged("shop"),
		c.edit("tags: null"), c.settles("RemoveTagsFromCertificate"), tagged(""),
		c.end,
	)
}
