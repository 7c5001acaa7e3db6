package awssim

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim/iam"
)

// Credentials are an access key.
type Credentials struct {
	AccessKeyID, SecretAccessKey string
	// SessionToken, if set, must come with every call.
	SessionToken string
	// Expires is the end of the key's life by the simulator's clock. Zero is never.
	Expires time.Time
}

// INI returns a credentials file that holds the key as its default profile.
func (c Credentials) INI() string {
	ini := "[default]\naws_access_key_id = " + c.AccessKeyID + "\naws_secret_access_key = " + c.SecretAccessKey + "\n"
	if c.SessionToken != "" {
		ini += "aws_session_token = " + c.SessionToken + "\n"
	}
	return ini
}

// DefaultCredentials returns the key of the default account.
func DefaultCredentials() Credentials {
	return Credentials{AccessKeyID: AccessKeyID, SecretAccessKey: SecretAccessKey}
}

// A Role is an IAM role that can be assumed. Its keys act in the account of its
// ARN and expire by the simulator's clock, while the SDK renews them by the real
// one: start a frozen clock at the present.
type Role struct {
	ARN string
	// Trusts lists the accounts and role ARNs that may call AssumeRole. Empty is everyone.
	Trusts []string
	// ExternalID, if set, must be sent to AssumeRole.
	ExternalID string
	// RequiredTags must be among the session tags of AssumeRole.
	RequiredTags map[string]string
	// WebIdentityTokens are the tokens that AssumeRoleWithWebIdentity takes.
	WebIdentityTokens []string
	// PodIdentityTokens are the authorization tokens for which PodIdentityURL
	// gives out this role.
	PodIdentityTokens []string
	// OptedIn are the opt-in regions that its account has enabled. STS in any other refuses the role.
	OptedIn []string
}

type accessKey struct {
	Credentials
	account       string
	role, session string // Empty for a user's key.
}

type identityState struct {
	keys     map[string]*accessKey
	roles    map[string]Role
	policies map[string]iam.Policy // By account.
}

func newIdentityState() identityState {
	return identityState{
		keys:     map[string]*accessKey{AccessKeyID: {Credentials: DefaultCredentials(), account: Account}},
		roles:    map[string]Role{},
		policies: map[string]iam.Policy{},
	}
}

// AddKey registers a key of any account, and returns it with an ID and a secret
// made up where it had none.
func (s *Server) AddKey(account string, c Credentials) Credentials {
	defer s.lock()()
	if c.AccessKeyID == "" {
		c.AccessKeyID = "AKIA" + strings.ToUpper(randomHex(16))
	}
	if c.SecretAccessKey == "" {
		c.SecretAccessKey = randomHex(40)
	}
	s.identity.keys[c.AccessKeyID] = &accessKey{Credentials: c, account: account}
	return c
}

// RemoveKey makes a key unknown.
func (s *Server) RemoveKey(accessKeyID string) {
	defer s.lock()()
	delete(s.identity.keys, accessKeyID)
}

// ExpireSessions makes every key that has a session token expire now.
func (s *Server) ExpireSessions() {
	defer s.lock()()
	for _, key := range s.identity.keys {
		if key.SessionToken != "" {
			key.Expires = s.now()
		}
	}
}

// AddRole registers a role, or replaces the one with that ARN.
func (s *Server) AddRole(r Role) error {
	if roleAccount(r.ARN) == "" {
		return fmt.Errorf("%q is not the ARN of a role", r.ARN)
	}
	defer s.lock()()
	r.Trusts, r.RequiredTags = slices.Clone(r.Trusts), copyTags(r.RequiredTags)
	r.WebIdentityTokens, r.PodIdentityTokens = slices.Clone(r.WebIdentityTokens), slices.Clone(r.PodIdentityTokens)
	s.identity.roles[r.ARN] = r
	return nil
}

type authFailure int

const (
	authenticated authFailure = iota
	unsigned
	unknownKey
	wrongSecret
	expiredKey
)

const (
	messageInvalidToken = "The security token included in the request is invalid."
	messageExpiredToken = "The security token included in the request is expired"
	messageWrongSecret  = "The request signature we calculated does not match the signature you provided. Check your AWS Secret Access Key and signing method."
)

// jsonAuthErrors are those of ACM and EKS, which differ in the HTTP status.
func jsonAuthErrors(status int) map[authFailure]*apiError {
	return map[authFailure]*apiError{
		unknownKey:  refusal(status, "UnrecognizedClientException", messageInvalidToken),
		wrongSecret: refusal(status, "InvalidSignatureException", messageWrongSecret),
		expiredKey:  refusal(status, "ExpiredTokenException", messageExpiredToken),
	}
}

func denied(code, format string, args ...any) *apiError {
	return refusal(http.StatusForbidden, code, format, args...)
}

func (s *Server) authenticate(sig signature) (*accessKey, authFailure) {
	key, ok := s.identity.keys[sig.accessKey]
	switch {
	case sig.service == "":
		return nil, unsigned
	case !ok || key.SessionToken != sig.sessionToken:
		return nil, unknownKey
	case key.role != "" && sig.region != "" && rolePartition(key.role) != partition(sig.region):
		return nil, unknownKey
	case !sig.madeWith(key.SecretAccessKey):
		return key, wrongSecret
	case !key.Expires.IsZero() && !s.now().Before(key.Expires):
		return key, expiredKey
	default:
		return key, authenticated
	}
}
