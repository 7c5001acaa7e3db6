package v1alpha1

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// A CredentialsSource is where an identity comes from.
type CredentialsSource string

// The sources of an identity.
const (
	SourceSecret      CredentialsSource = "Secret"
	SourceIRSA        CredentialsSource = "IRSA"
	SourcePodIdentity CredentialsSource = "PodIdentity"
	SourceWebIdentity CredentialsSource = "WebIdentity"
)

// A TokenSource is where a web identity token comes from.
type TokenSource string

// The sources of a web identity token.
const (
	TokenSourceSecret     TokenSource = "Secret"
	TokenSourceFilesystem TokenSource = "Filesystem"
)

// Credentials are the identity that a ClusterProviderConfig starts from.
//
// +kubebuilder:validation:XValidation:rule="self.source != 'Secret' || has(self.secretRef)",message="secretRef is required when source is Secret"
// +kubebuilder:validation:XValidation:rule="self.source != 'WebIdentity' || has(self.webIdentity)",message="webIdentity is required when source is WebIdentity"
type Credentials struct {
	// Where the identity comes from: access keys in a Secret, the provider pod's
	// IRSA or EKS Pod Identity, or a web identity token.
	// +kubebuilder:validation:Enum=Secret;IRSA;PodIdentity;WebIdentity
	Source CredentialsSource `json:"source"`

	// The Secret key that holds an AWS credentials (INI) file.
	// +optional
	SecretRef *xpv2.SecretKeySelector `json:"secretRef,omitempty"`

	// The role to assume with a web identity token.
	// +optional
	WebIdentity *WebIdentity `json:"webIdentity,omitempty"`
}

// WebIdentityRole is a role that trusts a web identity token.
type WebIdentityRole struct {
	// The role to assume.
	RoleARN RoleARN `json:"roleARN"`

	// The session's name, as CloudTrail shows it. Default: provider-aws-steady.
	// +optional
	// +kubebuilder:validation:Pattern=`^[\w+=,.@-]{2,64}$`
	RoleSessionName string `json:"roleSessionName,omitempty"`
}

// WebIdentity is a role and the token to assume it with.
type WebIdentity struct {
	WebIdentityRole `json:",inline"`

	// Where the token is. Default: the file that the provider pod's
	// AWS_WEB_IDENTITY_TOKEN_FILE names.
	// +optional
	TokenConfig *TokenConfig `json:"tokenConfig,omitempty"`
}

// TokenConfig says where a web identity token is.
//
// +kubebuilder:validation:XValidation:rule="self.source != 'Secret' || has(self.secretRef)",message="secretRef is required when source is Secret"
// +kubebuilder:validation:XValidation:rule="self.source != 'Filesystem' || has(self.fs)",message="fs is required when source is Filesystem"
type TokenConfig struct {
	// Whether the token is in a Secret or in a file of the provider's pod.
	// +kubebuilder:validation:Enum=Secret;Filesystem
	Source TokenSource `json:"source"`

	// The Secret key that holds the token.
	// +optional
	SecretRef *xpv2.SecretKeySelector `json:"secretRef,omitempty"`

	// The file that holds the token.
	// +optional
	Fs *xpv2.FsSelector `json:"fs,omitempty"`
}

// LocalCredentials are the identity that a ProviderConfig starts from.
//
// +kubebuilder:validation:XValidation:rule="self.source != 'Secret' || has(self.secretRef)",message="secretRef is required when source is Secret"
// +kubebuilder:validation:XValidation:rule="self.source != 'WebIdentity' || has(self.webIdentity)",message="webIdentity is required when source is WebIdentity"
type LocalCredentials struct {
	// Where the identity comes from: access keys or a web identity token, each
	// in a Secret of this namespace.
	// +kubebuilder:validation:Enum=Secret;WebIdentity
	Source CredentialsSource `json:"source"`

	// The Secret key that holds an AWS credentials (INI) file.
	// +optional
	SecretRef *LocalSecretKey `json:"secretRef,omitempty"`

	// The role to assume with a web identity token.
	// +optional
	WebIdentity *LocalWebIdentity `json:"webIdentity,omitempty"`
}

// LocalWebIdentity is a role and the Secret with the token to assume it with.
type LocalWebIdentity struct {
	WebIdentityRole `json:",inline"`

	// Where the token is.
	TokenConfig LocalTokenConfig `json:"tokenConfig"`
}

// LocalTokenConfig says which Secret holds a web identity token.
type LocalTokenConfig struct {
	// Always Secret.
	// +kubebuilder:validation:Enum=Secret
	Source TokenSource `json:"source"`

	// The Secret key that holds the token.
	SecretRef LocalSecretKey `json:"secretRef"`
}

// A LocalSecretKey is a key of a Secret in the config's own namespace.
type LocalSecretKey struct {
	// The Secret's name.
	Name string `json:"name"`

	// The key to read.
	Key string `json:"key"`

	// Accepted so that other providers' manifests apply. Any namespace but the
	// config's own is refused.
	// +optional
	Namespace string `json:"namespace,omitempty"`
}
