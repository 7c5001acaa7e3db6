package awssim

import (
	"cmp"
	"crypto/x509"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	// keyUsageNames are in the order of x509.KeyUsage's bits.
	keyUsageNames = []string{
		"DIGITAL_SIGNATURE", "NON_REPUDIATION", "KEY_ENCIPHERMENT", "DATA_ENCIPHERMENT", "KEY_AGREEMENT",
		"CERTIFICATE_SIGNING", "CRL_SIGNING", "ENCIPHER_ONLY", "DECIPHER_ONLY",
	}
	extendedUsageNames = map[x509.ExtKeyUsage]string{
		x509.ExtKeyUsageAny:             "ANY",
		x509.ExtKeyUsageServerAuth:      "TLS_WEB_SERVER_AUTHENTICATION",
		x509.ExtKeyUsageClientAuth:      "TLS_WEB_CLIENT_AUTHENTICATION",
		x509.ExtKeyUsageCodeSigning:     "CODE_SIGNING",
		x509.ExtKeyUsageEmailProtection: "EMAIL_PROTECTION",
	}
	extendedUsageOIDs  = map[string]string{"TLS_WEB_SERVER_AUTHENTICATION": "1.3.6.1.5.5.7.3.1", "TLS_WEB_CLIENT_AUTHENTICATION": "1.3.6.1.5.5.7.3.2"}
	certificateListing = listing{"MaxItems", "NextToken", 1, 1000, codeValidation, "InvalidArgsException"}
)

func (v *certificateView) usages() (x509.KeyUsage, []x509.ExtKeyUsage) {
	switch {
	case v.material == nil:
		return 0, nil
	case v.material.imported != nil:
		return v.material.imported.KeyUsage, v.material.imported.ExtKeyUsage
	default:
		return v.issuedUsages()
	}
}

// usageNames are empty lists, not absent, until the certificate is issued.
func (v *certificateView) usageNames() (names, extendedNames []string) {
	usage, extended := v.usages()
	names = []string{}
	for bit, name := range keyUsageNames {
		if usage&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names, orEmpty(listOf(extended, func(u x509.ExtKeyUsage) string { return cmp.Or(extendedUsageNames[u], "CUSTOM") }))
}

// shuffledNames changes the order with every read, since ACM's is not stable.
func (q *request) shuffledNames(v *certificateView) []string {
	names := slices.Clone(v.Names)
	if q.acm.byARN[v.ARN].reads%2 == 0 {
		slices.Reverse(names)
	}
	return names
}

// common returns the members that a summary and a description share.
func (v *certificateView) common(now time.Time) object {
	return object{
		"CertificateArn": v.ARN, "DomainName": v.DomainName, "Status": v.Status, "Type": v.Type,
		"KeyAlgorithm":             strings.ReplaceAll(v.KeyAlgorithm, "_", "-"),
		"CertificateKeyPairOrigin": v.KeyPairOrigin, "ManagedBy": v.ManagedBy,
		"RootHierarchyType": v.RootHierarchyType, "CertificateUsage": v.CertificateUsage,
		"RenewalEligibility": choose(v.eligible(now), "ELIGIBLE", "INELIGIBLE"),
		"CreatedAt":          v.CreatedAt, "NotBefore": v.NotBefore, "NotAfter": v.NotAfter, "RevokedAt": v.RevokedAt,
		choose(v.Type == Imported, "ImportedAt", "IssuedAt"): v.IssuedAt,
	}
}

func (q *request) describeCertificate(v *certificateView) (any, *apiError) {
	names := q.shuffledNames(v)
	named := func(name string) object { return object{"Name": name, "OID": extendedUsageOIDs[name]} }
	usages, extended := v.usageNames()
	o := v.common(q.now)
	o["SubjectAlternativeNames"], o["Subject"] = names, v.subject()
	o["Serial"], o["FailureReason"], o["CertificateAuthorityArn"] = v.Serial, v.FailureReason, v.CertificateAuthorityARN
	o["InUseBy"] = orEmpty(v.InUseBy)
	o["KeyUsages"], o["ExtendedKeyUsages"] = listOf(usages, named), listOf(extended, named)
	o["Options"] = object{
		"Export": v.exportOption(),
		"CertificateTransparencyLoggingPreference": choose(v.Type == Imported || v.RootHierarchyType != "", disabled, enabled),
	}
	validations := func(method, status string) []object {
		if v.Type == Private {
			return nil
		}
		return listOf(names, func(name string) object { return q.validation(v, name, method, nameStatus(name, v.validated, status)) })
	}
	atFirst := q.s.behavior.ACM.EmailShownAfterMove && v.Migration.Status == statusSuccess
	o["DomainValidationOptions"] = validations(choose(atFirst, methodEmail, v.ValidationMethod), v.validationStatus())
	o["Issuer"], o["SignatureAlgorithm"] = v.issuer(), choose(strings.HasPrefix(v.KeyAlgorithm, "EC"), "SHA256WITHECDSA", "SHA256WITHRSA")
	if !v.RevokedAt.IsZero() {
		o["RevocationReason"] = "UNSPECIFIED"
	}
	if r := v.Renewal; r.Status != "" {
		o["RenewalSummary"] = object{
			"RenewalStatus": r.Status, "RenewalStatusReason": r.Reason, "UpdatedAt": r.UpdatedAt,
			"DomainValidationOptions": validations(v.ValidationMethod, choose(r.Status == statusRenewing, statusSuccess, r.Status)),
		}
	}
	if m := v.Migration; m.Status != "" {
		o["UpdateSummary"] = object{
			"Type": "DOMAIN_VALIDATION_METHOD", "Status": m.Status, "RequestedAt": m.RequestedAt, "UpdatedAt": m.UpdatedAt,
			"DomainValidationMethodUpdateSummary": object{"From": methodEmail, "To": methodDNS},
		}
	}
	return object{"Certificate": o}, nil
}

func (v *certificateView) exportOption() string {
	return choose(v.Old, "", choose(v.Exportable, enabled, disabled))
}

// issuer is there for a public certificate that is not issued, but not at first, nor after a time-out.
func (v *certificateView) issuer() string {
	if v.Type == Public {
		return choose(v.records == 0 || v.Status == statusTimedOut, "", "Amazon")
	}
	return choose(v.material == nil, "", "Simulated Issuing CA")
}

func (v *certificateView) subject() string {
	switch {
	case v.DomainName != "":
		return "CN=" + v.DomainName
	case v.material != nil && v.material.imported != nil:
		return v.material.imported.Subject.String()
	default:
		return ""
	}
}

// nameStatus is SUCCESS for a proven name, whatever the status of the whole.
func nameStatus(name string, proven []string, whole string) string {
	return choose(slices.Contains(proven, name), statusSuccess, whole)
}

// validationStatus stays pending for the names of a request that has failed or timed out.
func (v *certificateView) validationStatus() string {
	return choose(v.material != nil, statusSuccess, statusPending)
}

func (q *request) validation(v *certificateView, name, method, status string) object {
	o := object{"DomainName": name, "ValidationMethod": method}
	if v.Type == Imported || slices.Index(v.Names, name) >= v.records {
		return o
	}
	if v.Status == statusFailed && status == statusPending && name == v.DomainName {
		status = statusFailed // One name takes the blame.
	}
	base := strings.TrimPrefix(name, "*.")
	o["ValidationStatus"], o["ValidationDomain"] = status, cmp.Or(v.ValidationDomains[name], name)
	if method == methodEmail {
		domain := cmp.Or(v.ValidationDomains[name], base)
		boxes := choose(v.NoValidationEmails || v.Status == statusFailed, []string{}, []string{"admin", "administrator", "hostmaster", "postmaster", "webmaster"})
		o["ValidationEmails"] = listOf(boxes, func(box string) string { return box + "@" + domain })
	}
	if method == methodDNS || v.Migration.Status == statusMoving && !q.s.behavior.ACM.HideMigrationRecords {
		o["ResourceRecord"] = q.validationRecord(name)
	}
	return o
}

func (q *request) validationRecord(name string) object {
	r := q.ValidationRecord(name)
	return object{"Name": r.Name + ".", "Type": r.Type, "Value": r.Values[0]}
}

func (q *request) listDomainValidations(v *certificateView) (any, *apiError) {
	byDNS := func(name, status string) object {
		challenge := object{"DnsValidationChallenge": object{"ResourceRecord": q.validationRecord(name)}}
		return object{"ValidationMethod": methodDNS, "ValidationStatus": status, "ValidationChallenge": challenge}
	}
	page, next, err := paginate(q, certificateListing, slices.Sorted(slices.Values(v.Names)), false, func(name string) string { return name }, func(name string) object {
		o := object{"DomainName": name, "ActiveValidationConfiguration": object{"ValidationMethod": v.ValidationMethod}}
		if v.ValidationMethod == methodDNS {
			o["ActiveValidationConfiguration"] = byDNS(name, nameStatus(name, v.validated, v.validationStatus()))
		}
		if v.Migration.Status == statusMoving {
			o["RequestedValidationConfiguration"] = byDNS(name, nameStatus(name, v.moved, statusPending))
		}
		return o
	})
	return object{"DomainValidationSummaryList": page, "NextToken": next}, err
}

// listed leaves out much that is not asked for, and certificates from ACME.
func (v *certificateView) listed(keyTypes, roots []string) bool {
	byDefault := v.DomainName != "" && (v.KeyAlgorithm == rsa2048 || v.KeyAlgorithm == "RSA_1024")
	return choose(keyTypes == nil, byDefault, slices.Contains(keyTypes, v.KeyAlgorithm)) &&
		choose(roots == nil, v.RootHierarchyType == "", slices.Contains(roots, v.RootHierarchyType))
}

var listParameter = regexp.MustCompile(`^(MaxItems|NextToken|SortBy|SortOrder|(Includes\.keyTypes|RootHierarchyTypes|CertificateKeyPairOrigins)\.\d+)$`)

func (q *request) listCertificates() (any, *apiError) {
	p := q.params
	for name := range p {
		if !listParameter.MatchString(name) {
			return nil, unmodelled("the filter " + name)
		}
	}
	if p.has("SortBy") != p.has("SortOrder") {
		return nil, badRequest("InvalidArgsException", "SortBy and SortOrder must be specified together.")
	}
	keyTypes, roots := p.List("Includes.keyTypes"), p.List("RootHierarchyTypes")
	origins := choose(p.has("CertificateKeyPairOrigins.1"), p.List("CertificateKeyPairOrigins"), []string{"AWS_MANAGED", "CUSTOMER_PROVIDED"})
	all, descending := q.acm.ordered, p["SortOrder"] == "DESCENDING"
	if descending {
		all = slices.Clone(all)
		slices.Reverse(all)
	}
	page, next, err := paginate(q, certificateListing, all, descending, func(c *certificate) string { return c.rank }, func(c *certificate) object {
		if !c.listed(keyTypes, roots) || !slices.Contains(origins, c.KeyPairOrigin) {
			return nil
		}
		if v := q.readCertificate(c); v != nil {
			return q.summary(v)
		}
		return nil
	})
	return object{"CertificateSummaryList": page, "NextToken": next}, err
}

func (q *request) summary(v *certificateView) object {
	if v.BareSummary {
		return object{"CertificateArn": v.ARN, "DomainName": v.DomainName}
	}
	names := q.shuffledNames(v)
	o := v.common(q.now)
	o["SubjectAlternativeNameSummaries"], o["HasAdditionalSubjectAlternativeNames"] = names[:min(len(names), 100)], len(names) > 100
	o["KeyUsages"], o["ExtendedKeyUsages"] = v.usageNames()
	o["InUse"], o["ExportOption"] = len(v.InUseBy) > 0, v.exportOption()
	if v.Type != Imported && !v.Old && !q.s.behavior.ACM.ListingOmitsExported {
		o["Exported"] = v.Exported
	}
	return o
}
