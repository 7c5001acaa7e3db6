package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	route53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
)

func experiments() []check {
	return slices.Concat(certificateExperiments(), addonExperiments(), attachmentExperiments())
}

func certificateExperiments() []check {
	pending, private := []resource{pendingCertificate}, slices.Repeat([]resource{privateCertificate}, 3)
	return []check{
		{name: "A request that nobody validates", needs: []need{aZone}, makes: pending, run: (*trial).probeRequest, probes: []probe{
			{"ACM.RecordsAtOnce", "Do the validation records of all names appear together?"},
			{"ACM.OptionsImplyExport", "Do Options without Export make a certificate exportable?"},
			{"ACM.AutoValidate", "Is a public certificate issued without its records?"},
		}},
		{name: "A reused idempotency token", needs: []need{aZone}, makes: slices.Repeat(pending, 2), run: (*trial).probeToken, probes: []probe{
			{"ACM.ExactTokens", "Does a reused token with another domain make a new certificate?"},
		}},
		{name: "A renewal before issuance", needs: []need{aZone}, makes: pending, run: (*trial).probeEarlyRenewal, probes: []probe{
			{"ACM.RenewUnissuedIsInvalid", "Is renewing a pending certificate a ValidationException?"},
		}},
		{name: "An imported chain", makes: []resource{importedCertificate}, run: (*trial).probeChain, probes: []probe{
			{"ACM.RespellChain", "Does an imported chain come back with other line ends?"},
		}},
		{name: "An import that expires", makes: []resource{importedCertificate}, run: (*trial).probeExpiry, probes: []probe{
			{"ACM.IssuedPastExpiry", "Is a certificate still ISSUED a minute after it has expired?"},
			{"ACM.RefuseReimportOfExpired", "Is an import over an expired certificate refused?"},
		}},
		{name: "A renewal, watched", needs: []need{aCA}, makes: private[:2], run: (*trial).probeRenewal, probes: []probe{
			{"ACM.OldSummaryLingers", "Does the renewal summary stay as it was until the renewal ends?"},
			{"ACM.SerialLeadsRenewal", "Does the serial change before the summary says SUCCESS?"},
			{"ACM.RenewalKeepsIssuedAt", "Does a renewal leave IssuedAt alone?"},
			{"ACM.ExportFailsAfterRenewal", "Does the first export after a renewal fail?"},
		}},
		{name: "A renewal with no export after it", needs: []need{aCA}, makes: private, run: (*trial).probeExported, probes: []probe{
			{"ACM.ListingOmitsExported", "Does the listing leave Exported out?"},
			{"ACM.RenewalResetsExported", "Does a renewal clear Exported?"},
			{"ACM.RenewWithoutNewExport", "Can a renewed certificate be renewed again without a new export?"},
		}},
		{name: "Two renewals at once", needs: []need{aCA}, makes: private, run: (*trial).probeDoubleRenewal, probes: []probe{
			{"ACM.RefuseRenewWhileRenewing", "Is RenewCertificate refused while a renewal runs?"},
		}},
		{name: "A certificate that has moved to DNS validation", needs: []need{aMovedCertificate}, run: (*trial).probeMoved, probes: []probe{
			{"ACM.EmailShownAfterMove", "Does DescribeCertificate still say EMAIL after a move to DNS?"},
		}},
		{name: "A change batch that cannot apply", needs: []need{aZone}, run: (*trial).probeBatch, probes: []probe{
			{"Route53.ListBatchErrors", "Does InvalidChangeBatch come as a list of messages?"},
		}},
	}
}

func (t *trial) probeRequest(ctx context.Context) error {
	names := []string{t.publicName("r1"), t.publicName("r2"), t.publicName("r3")}
	arn, err := t.requestCertificate(ctx, acm.RequestCertificateInput{
		DomainName: &names[0], SubjectAlternativeNames: names, Options: &acmtypes.CertificateOptions{},
	})
	if err != nil {
		return err
	}
	records := 0
	c, err := t.awaitCertificate(ctx, arn, "a validation record", func(c *acmtypes.CertificateDetail) bool {
		for _, name := range c.DomainValidationOptions {
			if name.ResourceRecord != nil {
				records++
			}
		}
		return records > 0
	})
	if err != nil {
		return err
	}
	t.answer("ACM.RecordsAtOnce", records == len(names))
	t.answer("ACM.OptionsImplyExport", c.Options != nil && c.Options.Export == acmtypes.CertificateExportEnabled)
	byItself, err := t.becomes(ctx, arn, acmtypes.CertificateStatusIssued)
	if err == nil {
		t.answer("ACM.AutoValidate", byItself)
	}
	return err
}

// probeMoved only reads. The run cannot make such a certificate, as a person must answer AWS's email.
func (t *trial) probeMoved(ctx context.Context) error {
	c, err := t.describeCertificate(ctx, t.moved)
	if err == nil {
		t.answer("ACM.EmailShownAfterMove", slices.ContainsFunc(c.DomainValidationOptions, func(v acmtypes.DomainValidation) bool {
			return v.ValidationMethod == acmtypes.ValidationMethodEmail
		}))
	}
	return err
}

func (t *trial) becomes(ctx context.Context, arn string, status acmtypes.CertificateStatus) (bool, error) {
	return t.pace.soon(ctx, func() (bool, error) {
		c, err := t.describeCertificate(ctx, arn)
		return err == nil && c.Status == status, err
	})
}

func (t *trial) probeToken(ctx context.Context) error {
	var arns [2]string
	for i, label := range []string{"t1", "t2"} {
		var err error
		in := acm.RequestCertificateInput{DomainName: new(t.publicName(label)), IdempotencyToken: new(strings.ReplaceAll(t.id, "-", ""))}
		if arns[i], err = t.requestCertificate(ctx, in); err != nil {
			return err
		}
	}
	t.answer("ACM.ExactTokens", arns[0] != arns[1])
	return nil
}

func (t *trial) probeEarlyRenewal(ctx context.Context) error {
	arn, err := t.requestCertificate(ctx, acm.RequestCertificateInput{
		DomainName: new(t.publicName("e")), Options: &acmtypes.CertificateOptions{Export: acmtypes.CertificateExportEnabled},
	})
	if err != nil {
		return err
	}
	err = t.pace.insist(ctx, func() error { return t.renew(ctx, arn) }, codeNotFound)
	if err == nil {
		return unclear("AWS took the renewal")
	}
	return t.answerRefused("ACM.RenewUnissuedIsInvalid", except(err, codeInProgress), codeValidation)
}

func (t *trial) probeChain(ctx context.Context) error {
	arn, pair, err := t.importCertificate(ctx, "chain", tomorrow())
	if err != nil {
		return err
	}
	out, err := t.acm.GetCertificate(ctx, &acm.GetCertificateInput{CertificateArn: &arn})
	if err == nil {
		t.answer("ACM.RespellChain", aws.ToString(out.CertificateChain) != string(pair.chain))
	}
	return err
}

func (t *trial) probeExpiry(ctx context.Context) error {
	end := time.Now().Add(t.pace.shortLife)
	arn, _, err := t.importCertificate(ctx, "expiry", end)
	if err != nil {
		return err
	}
	if err := sleep(ctx, time.Until(end)); err != nil {
		return err
	}
	expired, err := t.becomes(ctx, arn, acmtypes.CertificateStatusExpired)
	if err != nil {
		return err
	}
	if t.answer("ACM.IssuedPastExpiry", !expired); !expired {
		return unclear("the certificate did not become EXPIRED")
	}
	pair, err := newKeyPair(t.privateName("expiry"), tomorrow())
	if err != nil {
		return err
	}
	in := pair.input()
	in.CertificateArn = &arn
	_, err = t.acm.ImportCertificate(ctx, in)
	return t.answerRefused("ACM.RefuseReimportOfExpired", err, codeValidation)
}

// renewable returns a private certificate that has been issued and exported.
func (t *trial) renewable(ctx context.Context, label string) (arn string, c *acmtypes.CertificateDetail, err error) {
	if arn, err = t.requestCertificate(ctx, acm.RequestCertificateInput{DomainName: new(t.privateName(label)), CertificateAuthorityArn: &t.ca}); err != nil {
		return "", nil, err
	}
	if _, err = t.awaitCertificate(ctx, arn, "issuance", issued); err != nil {
		return "", nil, err
	}
	if err = t.export(ctx, arn); err != nil {
		return "", nil, err
	}
	c, err = t.awaitCertificate(ctx, arn, "eligibility", func(c *acmtypes.CertificateDetail) bool {
		// A renewal within the second of issuance could not be seen to move IssuedAt.
		return c.RenewalEligibility == acmtypes.RenewalEligibilityEligible && time.Since(aws.ToTime(c.IssuedAt)) > time.Second
	})
	return arn, c, err
}

func sameSerial(a, b *acmtypes.CertificateDetail) bool {
	return aws.ToString(a.Serial) == aws.ToString(b.Serial)
}

func renewalDone(c *acmtypes.CertificateDetail) bool {
	return c.RenewalSummary != nil && c.RenewalSummary.RenewalStatus == acmtypes.RenewalStatusSuccess
}

func (t *trial) probeRenewal(ctx context.Context) error {
	arn, old, err := t.renewable(ctx, "watched")
	if err != nil {
		return err
	}
	if err := t.renew(ctx, arn); err != nil {
		return err
	}
	c, err := t.awaitCertificate(ctx, arn, "a new serial", func(c *acmtypes.CertificateDetail) bool {
		// The last read before the end decides, so that a late first one does not.
		if sameSerial(c, old) {
			t.answer("ACM.OldSummaryLingers", c.RenewalSummary == nil)
		}
		return !sameSerial(c, old)
	})
	if err != nil {
		return err
	}
	t.answer("ACM.SerialLeadsRenewal", !renewalDone(c))
	if err := t.answerRefused("ACM.ExportFailsAfterRenewal", t.export(ctx, arn), codeValidation); err != nil {
		return err
	}
	if c, err = t.awaitCertificate(ctx, arn, "the renewal to end", renewalDone); err == nil {
		t.answer("ACM.RenewalKeepsIssuedAt", aws.ToTime(c.IssuedAt).Equal(aws.ToTime(old.IssuedAt)))
	}
	return err
}

// listedAs reports whether the listing comes to show a certificate as exported, or as not.
func (t *trial) listedAs(ctx context.Context, arn string, exported bool) (bool, error) {
	return t.pace.soon(ctx, func() (bool, error) {
		all, err := t.listCertificates(ctx)
		return slices.ContainsFunc(all, func(c acmtypes.CertificateSummary) bool {
			return aws.ToString(c.CertificateArn) == arn && aws.ToBool(c.Exported) == exported
		}), err
	})
}

func (t *trial) probeExported(ctx context.Context) error {
	arn, _, err := t.renewable(ctx, "exported")
	if err != nil {
		return err
	}
	listed, err := t.listedAs(ctx, arn, true)
	if err != nil {
		return err
	}
	t.answer("ACM.ListingOmitsExported", !listed)
	if err := t.renew(ctx, arn); err != nil {
		return err
	}
	if _, err := t.awaitCertificate(ctx, arn, "the renewal to end", renewalDone); err != nil {
		return err
	}
	if listed {
		cleared, err := t.listedAs(ctx, arn, false)
		if err != nil {
			return err
		}
		t.answer("ACM.RenewalResetsExported", cleared)
	}
	return t.answerTaken("ACM.RenewWithoutNewExport", t.renew(ctx, arn), codeValidation)
}

func (t *trial) probeDoubleRenewal(ctx context.Context) error {
	arn, old, err := t.renewable(ctx, "twice")
	if err != nil {
		return err
	}
	if err := t.renew(ctx, arn); err != nil {
		return err
	}
	second := t.renew(ctx, arn)
	c, err := t.describeCertificate(ctx, arn)
	if err != nil {
		return err
	}
	if !sameSerial(c, old) {
		return unclear("the first renewal ended too soon")
	}
	return t.answerRefused("ACM.RefuseRenewWhileRenewing", second, codeInProgress, codeValidation)
}

func (t *trial) probeBatch(ctx context.Context) error {
	err := t.deleteRecord(ctx, route53types.ResourceRecordSet{
		Name: new(t.publicName("absent")), Type: route53types.RRTypeCname, TTL: aws.Int64(300),
		ResourceRecords: []route53types.ResourceRecord{{Value: new("example.org.")}},
	})
	refusal, ok := errors.AsType[*route53types.InvalidChangeBatch](err)
	if !ok {
		return err
	}
	t.answer("Route53.ListBatchErrors", len(refusal.Messages) > 0)
	return nil
}
