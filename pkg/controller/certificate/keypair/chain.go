package keypair

import (
	"bytes"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
)

// findLeaf returns the one certificate that is for the key.
func findLeaf(certs []*x509.Certificate, key publicKey) (*x509.Certificate, error) {
	if len(certs) == 0 {
		return nil, errors.New("cannot read the certificates: there is no CERTIFICATE block")
	}
	matches := filter(certs, func(c *x509.Certificate) bool { return key.Equal(c.PublicKey) })
	// A home-made CA sometimes shares its key with the certificate it signs.
	if leaves := filter(matches, func(c *x509.Certificate) bool { return !c.IsCA }); len(leaves) > 0 {
		matches = leaves
	}
	switch len(matches) {
	case 0:
		return nil, errors.New("the private key does not match any of the certificates")
	case 1:
		return matches[0], nil
	default:
		return nil, fmt.Errorf("the private key matches more than one certificate, such as serials %s and %s; keep only one", Serial(matches[0]), Serial(matches[1]))
	}
}

// orderChain follows issuers from the leaf, and puts roots last. A certificate
// that is not on that path is kept: it may be cross-signed, and whether a chain
// is valid is for ACM to say.
func orderChain(leaf *x509.Certificate, certs []*x509.Certificate) []*x509.Certificate {
	rest := filter(certs, func(c *x509.Certificate) bool { return c != leaf && !issued(c, c) })
	roots := filter(certs, func(c *x509.Certificate) bool { return c != leaf && issued(c, c) })

	var chain []*x509.Certificate
	last := leaf
	for _, group := range [][]*x509.Certificate{rest, roots} {
		for len(group) > 0 {
			i := max(0, slices.IndexFunc(group, func(c *x509.Certificate) bool { return issued(c, last) }))
			last = group[i]
			chain, group = append(chain, last), slices.Delete(group, i, i+1)
		}
	}
	return chain
}

// CompletedFrom returns the pair with those of the authorities that its chain leads up to
// and lacks. The others are left out, as they may be a whole trust store.
func (p *Pair) CompletedFrom(authorities []*x509.Certificate) *Pair {
	all, path := slices.Clone(p.Chain), []*x509.Certificate{p.Leaf}
	for last := p.Leaf; !issued(last, last); path = append(path, last) {
		issuers := filter(p.Chain, func(c *x509.Certificate) bool { return issued(c, last) })
		if len(issuers) == 0 {
			issuers = filter(authorities, func(c *x509.Certificate) bool { return issued(c, last) && last.CheckSignatureFrom(c) == nil })
		}
		if len(issuers) == 0 || slices.ContainsFunc(path, issuers[0].Equal) {
			break
		}
		last, all = issuers[0], append(all, issuers[0])
	}
	completed := *p
	completed.Chain = orderChain(p.Leaf, distinct(all))
	return &completed
}

// issued reports whether c names issuer as its issuer. Key identifiers tell
// apart the generations of a CA that kept its name.
func issued(issuer, c *x509.Certificate) bool {
	if !bytes.Equal(c.RawIssuer, issuer.RawSubject) {
		return false
	}
	return len(c.AuthorityKeyId) == 0 || len(issuer.SubjectKeyId) == 0 || bytes.Equal(c.AuthorityKeyId, issuer.SubjectKeyId)
}

func filter(certs []*x509.Certificate, keep func(*x509.Certificate) bool) []*x509.Certificate {
	return slices.DeleteFunc(slices.Clone(certs), func(c *x509.Certificate) bool { return !keep(c) })
}
