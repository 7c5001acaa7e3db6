package awssim

import (
	"cmp"
	"crypto/x509"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The default quotas. Public and imported certificates are counted apart.
const (
	maxNames        = 10
	maxCertificates = 2500
)

var (
	domainPattern = regexp.MustCompile(`^(\*\.)?([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?\.)+[A-Za-z0-9][A-Za-z0-9-]{0,61}[A-Za-z0-9]$`)
	tokenPattern  = regexp.MustCompile(`^\w{1,32}$`)
	caPattern     = regexp.MustCompile(`^arn:[\w-]+:acm-pca:([\w-]+):\d{12}:certificate-authority/[\w-]+$`)
)

func (q *request) requestCertificate() (any, *apiError) {
	if err := cmp.Or(checkRequestShape(q.params), checkRequestEnums(q.params)); err != nil {
		return nil, err
	}
	if c := q.replayedCertificate(); c != nil {
		return q.created(c), nil
	}
	seed, err := q.requestedCertificate()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(q.checkIssuer(seed), checkValidationDomains(seed), q.checkCertificateQuota(seed)); err != nil {
		return nil, err
	}
	c := q.storeCertificate(*seed)
	c.lag.keep(nil, q.effect.staleReads, q.now)
	c.progress.begin(CertificateVisibility, q.now, func(at time.Time) { q.startValidation(c, at) })
	if token := q.params["IdempotencyToken"]; token != "" {
		q.acm.tokens[token] = requestToken{c, q.now.Add(time.Hour)}
	}
	return q.created(c), nil
}

func (q *request) created(c *certificate) object {
	q.call.Resource = c.ARN
	return object{"CertificateArn": c.ARN}
}

func (q *request) replayedCertificate() *certificate {
	t, ok := q.acm.tokens[q.params["IdempotencyToken"]]
	if !ok || !q.now.Before(t.expires) {
		return nil
	}
	if q.s.behavior.ACM.ExactTokens && (t.certificate.deleted || !strings.EqualFold(t.certificate.DomainName, q.params["DomainName"])) {
		return nil
	}
	return t.certificate
}

func checkRequestShape(p Params) *apiError {
	for _, list := range []string{"SubjectAlternativeNames", "DomainValidationOptions", "Tags"} {
		if p[list] == emptyList {
			return violation(list, "have length greater than or equal to 1")
		}
	}
	for _, name := range append(p.List("SubjectAlternativeNames"), p["DomainName"]) {
		if len(name) > 253 || !domainPattern.MatchString(name) {
			return violation("domainName", "be a fully qualified domain name, which "+name+" is not")
		}
	}
	if len(p["DomainName"]) > 64 {
		return badRequest("InvalidDomainValidationOptionsException", "The first domain name can be no longer than 64 characters.")
	}
	if token, ok := p["IdempotencyToken"]; ok && !tokenPattern.MatchString(token) {
		return violation("idempotencyToken", "satisfy regular expression pattern: "+tokenPattern.String())
	}
	return nil
}

func checkRequestEnums(p Params) *apiError {
	enums := map[string][]string{
		"KeyAlgorithm":             {rsa2048, ecP256, ecP384},
		"ValidationMethod":         {methodDNS, methodEmail},
		"Options.ValidationMethod": {methodDNS, methodEmail},
		"Options.Export":           {enabled, disabled},
		"RootHierarchyType":        {rootN2, rootN2SFG2},
		"CertificateUsage":         {"CLIENT_AND_SERVER_AUTH", clientAuthOnly},
	}
	for _, name := range sortedKeys(enums) {
		if value, ok := p[name]; ok && !slices.Contains(enums[name], value) {
			return violation(name, "satisfy enum value set: ["+strings.Join(enums[name], ", ")+"]")
		}
	}
	if p.has("ManagedBy") {
		return unmodelled("ManagedBy")
	}
	return nil
}

func (q *request) requestedCertificate() (*Certificate, *apiError) {
	p := q.params
	tags, err := q.mergeCertificateTags(nil)
	if err != nil {
		return nil, err
	}
	c := &Certificate{
		Type: Private, Status: statusPending, DomainName: p["DomainName"], Tags: tags,
		Names:        distinctNames(p["DomainName"], p.List("SubjectAlternativeNames")),
		KeyAlgorithm: p["KeyAlgorithm"], CertificateAuthorityARN: p["CertificateAuthorityArn"],
		RootHierarchyType: p["RootHierarchyType"], CertificateUsage: p["CertificateUsage"],
		ValidationDomains: map[string]string{},
	}
	for _, option := range p.members("DomainValidationOptions", "DomainName") {
		c.ValidationDomains[strings.ToLower(p[option+"DomainName"])] = strings.ToLower(p[option+"ValidationDomain"])
	}
	if !p.has("CertificateAuthorityArn") {
		hasOptions := p.has("Options") || p.has("Options.ValidationMethod") || p.has("Options.CertificateTransparencyLoggingPreference")
		c.Type, c.ValidationMethod = Public, cmp.Or(p["ValidationMethod"], p["Options.ValidationMethod"], methodEmail)
		c.Exportable = cmp.Or(p["Options.Export"], choose(c.RootHierarchyType != "" || hasOptions && q.s.behavior.ACM.OptionsImplyExport, enabled, disabled)) == enabled
	}
	return c, nil
}

func (q *request) checkIssuer(c *Certificate) *apiError {
	n2 := c.RootHierarchyType != ""
	switch {
	case n2 && c.Type == Private:
		return badRequest(codeValidation, "RootHierarchyType cannot be specified together with CertificateAuthorityArn.")
	case n2 && c.ValidationMethod != methodDNS:
		return badRequest(codeValidation, "An Amazon N2 certificate must use DNS validation.")
	case !n2 && c.CertificateUsage != "", c.CertificateUsage == clientAuthOnly && c.RootHierarchyType != rootN2:
		return badRequest(codeValidation, "CertificateUsage %s is not valid for this root hierarchy.", c.CertificateUsage)
	case c.Type != Private:
		return nil
	}
	if m := caPattern.FindStringSubmatch(c.CertificateAuthorityARN); m == nil || m[1] != q.region {
		return badRequest("InvalidArnException", "%s is not the ARN of a certificate authority in this region.", c.CertificateAuthorityARN)
	}
	return nil
}

func checkValidationDomains(c *Certificate) *apiError {
	for _, name := range sortedKeys(c.ValidationDomains) {
		if !slices.Contains(c.Names, name) || !within(name, c.ValidationDomains[name]) {
			return badRequest("InvalidDomainValidationOptionsException", "Invalid validation domain %s for %s.", c.ValidationDomains[name], name)
		}
	}
	return nil
}

func (q *request) checkCertificateQuota(c *Certificate) *apiError {
	if c.Type == Public && len(c.Names) > maxNames {
		return badRequest("LimitExceededException", "The request has more than the allowed %d domain names.", maxNames)
	}
	if c.Type != Private && q.acm.live[c.Type] >= maxCertificates {
		return badRequest("LimitExceededException", "The account has reached its limit of %d certificates.", maxCertificates)
	}
	return nil
}

func (q *request) importCertificate() (any, *apiError) {
	if q.params.has("CertificateArn") {
		return writesCertificate((*request).reimportCertificate)(q)
	}
	leaf, err := q.importedLeaf()
	if err != nil {
		return nil, err
	}
	seed := Certificate{Type: Imported}
	if seed.Tags, err = q.mergeCertificateTags(nil); err != nil {
		return nil, err
	}
	if err := q.checkCertificateQuota(&seed); err != nil {
		return nil, err
	}
	c := q.storeCertificate(seed)
	q.takeImport(c, leaf)
	c.lag.keep(nil, q.effect.staleReads, q.now)
	c.progress.begin(CertificateVisibility, q.now, func(time.Time) {})
	return q.created(c), nil
}

func (q *request) reimportCertificate(c *certificate) (any, *apiError) {
	leaf, err := q.importedLeaf()
	switch {
	case err != nil:
		return nil, err
	case c.Type != Imported:
		return nil, badRequest(codeValidation, "Certificate %s was not imported and cannot be replaced.", c.ARN)
	case q.params.has("Tags") || q.params.has("Tags.1.Key"):
		return nil, badRequest(codeValidation, "Tagging is not permitted on re-import.")
	case c.Status == statusExpired && q.s.behavior.ACM.RefuseReimportOfExpired:
		return nil, badRequest(codeValidation, "Certificate %s has expired and cannot be replaced.", c.ARN)
	case keyAlgorithm(leaf) != c.KeyAlgorithm:
		return nil, badRequest(codeValidation, "New certificate has a key of %s which is different from %s in the current certificate.", keyAlgorithm(leaf), c.KeyAlgorithm)
	case len(c.Names) > 0 && len(distinctNames(leaf.Subject.CommonName, leaf.DNSNames)) == 0:
		return nil, badRequest(codeValidation, "New certificate has no domain names.")
	case c.dropsUsage(leaf):
		return nil, badRequest(codeValidation, "New certificate is missing one or more key usages or extended key usages of the current certificate.")
	}
	q.takeImport(c, leaf)
	return q.created(c), nil
}

func (c *certificate) dropsUsage(leaf *x509.Certificate) bool {
	usage, extended := c.usages()
	if _, elliptic := curves[c.KeyAlgorithm]; elliptic {
		usage &^= x509.KeyUsageKeyEncipherment
	}
	return usage&^leaf.KeyUsage != 0 || slices.ContainsFunc(extended, func(u x509.ExtKeyUsage) bool {
		return u != x509.ExtKeyUsageClientAuth && !slices.Contains(leaf.ExtKeyUsage, u)
	})
}

func (q *request) takeImport(c *certificate, leaf *x509.Certificate) {
	c.describeImport(leaf)
	c.Status, c.IssuedAt, c.material = statusIssued, q.now, importedMaterial(leaf)
	c.CertificatePEM, c.ChainPEM = string(q.blob("Certificate")), string(q.blob("CertificateChain"))
}

func (q *request) importedLeaf() (*x509.Certificate, *apiError) {
	body, key, chain := q.blob("Certificate"), q.blob("PrivateKey"), q.blob("CertificateChain")
	if len(body) > 32<<10 || len(key) > 5120 || len(chain) > 2<<20 {
		return nil, badRequest(codeValidation, "The certificate, private key or chain is too long.")
	}
	if q.params.has("CertificateChain") && len(chain) == 0 {
		return nil, violation("certificateChain", "have length greater than or equal to 1")
	}
	leaf, err := parseLeaf(body)
	if err != nil {
		return nil, badRequest(codeValidation, "The certificate field is not valid: %v.", err)
	}
	if err := checkKey(key, leaf); err != nil {
		return nil, badRequest(codeValidation, "The private key is not valid: %v.", err)
	}
	if q.now.Before(leaf.NotBefore) || q.now.After(leaf.NotAfter) {
		return nil, badRequest(codeValidation, "The certificate has expired or is not yet valid.")
	}
	return leaf, checkChain(leaf, chain)
}

// checkChain demands what ACM documents: each certificate certifies the one before.
func checkChain(signed *x509.Certificate, chain []byte) *apiError {
	issuers, err := parseCertificates(chain)
	if err != nil {
		return badRequest(codeValidation, "The certificate chain is not valid: %v.", err)
	}
	for _, ca := range issuers {
		if ca.CheckSignature(signed.SignatureAlgorithm, signed.RawTBSCertificate, signed.Signature) != nil {
			return badRequest(codeValidation, "Could not validate the certificate with the certificate chain.")
		}
		signed = ca
	}
	return nil
}
