package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// A Certificate is a certificate in AWS Certificate Manager: public, private or
// imported. Its external name is its ARN.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=acmcert,categories={crossplane,managed,steady}
// +kubebuilder:printcolumn:name="SYNCED",type=string,JSONPath=".status.conditions[?(@.type=='Synced')].status"
// +kubebuilder:printcolumn:name="READY",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="DOMAIN",type=string,JSONPath=".status.atProvider.domainName"
// +kubebuilder:printcolumn:name="STATE",type=string,JSONPath=".status.atProvider.status"
// +kubebuilder:printcolumn:name="EXPIRES",type=string,JSONPath=".status.atProvider.notAfter"
// +kubebuilder:printcolumn:name="AUTO-RENEWAL",type=string,JSONPath=".status.conditions[?(@.type=='AutoRenewable')].reason",priority=1
// +kubebuilder:printcolumn:name="RENEWAL",type=string,JSONPath=".status.conditions[?(@.type=='Renewed')].reason",priority=1
// +kubebuilder:printcolumn:name="EXTERNAL-NAME",type=string,JSONPath=".status.atProvider.id",priority=1
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue('Never') == 'CreateBeforeDelete' && oldSelf.status.atProvider.?type.orValue('none') != 'IMPORTED') || has(self.spec.forProvider.importFrom) || !self.spec.forProvider.?domainName.hasValue() || (oldSelf.spec.forProvider.?domainName.hasValue() && self.spec.forProvider.domainName == oldSelf.spec.forProvider.domainName) || (has(oldSelf.status.atProvider.domainName) && self.spec.forProvider.domainName.lowerAscii() == oldSelf.status.atProvider.domainName)",fieldPath=".spec.forProvider.domainName",message="AWS cannot change this once the certificate exists: use the value in status.atProvider, create another certificate, or, unless it is imported, set replacementPolicy to CreateBeforeDelete"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue('Never') == 'CreateBeforeDelete' && oldSelf.status.atProvider.?type.orValue('none') != 'IMPORTED') || has(self.spec.forProvider.importFrom) || !self.spec.forProvider.?subjectAlternativeNames.hasValue() || (oldSelf.spec.forProvider.?subjectAlternativeNames.hasValue() && self.spec.forProvider.subjectAlternativeNames == oldSelf.spec.forProvider.subjectAlternativeNames) || (has(oldSelf.status.atProvider.subjectAlternativeNames) && self.spec.forProvider.subjectAlternativeNames.all(n, n.lowerAscii() in oldSelf.status.atProvider.subjectAlternativeNames) && oldSelf.status.atProvider.subjectAlternativeNames.all(n, n == oldSelf.status.atProvider.domainName || self.spec.forProvider.subjectAlternativeNames.exists(m, m.lowerAscii() == n)))",fieldPath=".spec.forProvider.subjectAlternativeNames",message="AWS cannot change this once the certificate exists: use the value in status.atProvider, create another certificate, or, unless it is imported, set replacementPolicy to CreateBeforeDelete"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue('Never') == 'CreateBeforeDelete' && oldSelf.status.atProvider.?type.orValue('none') != 'IMPORTED') || !self.spec.forProvider.?keyAlgorithm.hasValue() || (oldSelf.spec.forProvider.?keyAlgorithm.hasValue() && self.spec.forProvider.keyAlgorithm == oldSelf.spec.forProvider.keyAlgorithm) || (has(oldSelf.status.atProvider.keyAlgorithm) && self.spec.forProvider.keyAlgorithm.replace('-', '_') == oldSelf.status.atProvider.keyAlgorithm)",fieldPath=".spec.forProvider.keyAlgorithm",message="AWS cannot change this once the certificate exists: use the value in status.atProvider, create another certificate, or, unless it is imported, set replacementPolicy to CreateBeforeDelete"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?validationMethod.hasValue() || (oldSelf.spec.forProvider.?validationMethod.hasValue() && self.spec.forProvider.validationMethod == oldSelf.spec.forProvider.validationMethod) || self.spec.forProvider.validationMethod == 'DNS' || oldSelf.status.atProvider.?validationMethod.orValue('none') != 'DNS'",fieldPath=".spec.forProvider.validationMethod",message="AWS can move a certificate from EMAIL to DNS validation, but not back"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue('Never') == 'CreateBeforeDelete' && oldSelf.status.atProvider.?type.orValue('none') != 'IMPORTED') || !self.spec.forProvider.?validationOption.hasValue() || (oldSelf.spec.forProvider.?validationOption.hasValue() && self.spec.forProvider.validationOption == oldSelf.spec.forProvider.validationOption) || (has(oldSelf.status.atProvider.validationOption) && self.spec.forProvider.validationOption.all(a, oldSelf.status.atProvider.validationOption.exists(b, a.domainName.lowerAscii() == b.domainName && a.validationDomain.lowerAscii() == b.validationDomain)))",fieldPath=".spec.forProvider.validationOption",message="AWS cannot change this once the certificate exists: use the value in status.atProvider, create another certificate, or, unless it is imported, set replacementPolicy to CreateBeforeDelete"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue('Never') == 'CreateBeforeDelete' && oldSelf.status.atProvider.?type.orValue('none') != 'IMPORTED') || !self.spec.forProvider.?options.?export.hasValue() || (oldSelf.spec.forProvider.?options.?export.hasValue() && self.spec.forProvider.options.export == oldSelf.spec.forProvider.options.export) || (self.spec.forProvider.options.export == 'ENABLED') == (oldSelf.status.atProvider.?options.?export.orValue('DISABLED') == 'ENABLED')",fieldPath=".spec.forProvider.options.export",message="AWS cannot change this once the certificate exists: use the value in status.atProvider, create another certificate, or, unless it is imported, set replacementPolicy to CreateBeforeDelete"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue('Never') == 'CreateBeforeDelete' && oldSelf.status.atProvider.?type.orValue('none') != 'IMPORTED') || !self.spec.forProvider.?certificateAuthorityArn.hasValue() || (oldSelf.spec.forProvider.?certificateAuthorityArn.hasValue() && self.spec.forProvider.certificateAuthorityArn == oldSelf.spec.forProvider.certificateAuthorityArn) || (has(oldSelf.status.atProvider.certificateAuthorityArn) && self.spec.forProvider.certificateAuthorityArn == oldSelf.status.atProvider.certificateAuthorityArn)",fieldPath=".spec.forProvider.certificateAuthorityArn",message="AWS cannot change this once the certificate exists: use the value in status.atProvider, create another certificate, or, unless it is imported, set replacementPolicy to CreateBeforeDelete"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?rootHierarchyType.hasValue() || (oldSelf.spec.forProvider.?rootHierarchyType.hasValue() && self.spec.forProvider.rootHierarchyType == oldSelf.spec.forProvider.rootHierarchyType) || (has(oldSelf.status.atProvider.rootHierarchyType) && self.spec.forProvider.rootHierarchyType == oldSelf.status.atProvider.rootHierarchyType)",fieldPath=".spec.forProvider.rootHierarchyType",message="AWS cannot change this once the certificate exists: use the value in status.atProvider, or create another certificate"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?certificateUsage.hasValue() || (oldSelf.spec.forProvider.?certificateUsage.hasValue() && self.spec.forProvider.certificateUsage == oldSelf.spec.forProvider.certificateUsage) || (has(oldSelf.status.atProvider.certificateUsage) && self.spec.forProvider.certificateUsage == oldSelf.status.atProvider.certificateUsage)",fieldPath=".spec.forProvider.certificateUsage",message="AWS cannot change this once the certificate exists: use the value in status.atProvider, or create another certificate"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?importFrom.hasValue() || (oldSelf.spec.forProvider.?importFrom.hasValue() && self.spec.forProvider.importFrom.secretName == oldSelf.spec.forProvider.importFrom.secretName) || oldSelf.status.atProvider.?type.orValue('none') == 'IMPORTED'",fieldPath=".spec.forProvider.importFrom",message="only a certificate that was imported can be imported again: create another certificate"
type Certificate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state. The provider never writes it.
	Spec CertificateSpec `json:"spec"`

	// The observed state. Until the first reconcile, observedGeneration is -1,
	// so that no tool reports the resource as ready.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status CertificateStatus `json:"status,omitzero"`
}

// CertificateSpec is the desired state of a Certificate.
type CertificateSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`

	// The certificate in AWS. A field that is unset is not managed.
	ForProvider CertificateParameters `json:"forProvider"`

	// Orphan keeps the resource in AWS when the object is deleted, whatever managementPolicies say.
	// With Delete, or if this is unset, managementPolicies decide.
	// +optional
	DeletionPolicy xpv2.DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// CertificateParameters describe a certificate in AWS.
//
// +kubebuilder:validation:XValidation:rule="!has(self.importFrom) || !(has(self.keyAlgorithm) || has(self.validationMethod) || has(self.validationOption) || has(self.rootHierarchyType) || has(self.options) || has(self.certificateAuthorityArn) || has(self.certificateAuthorityArnRef) || has(self.certificateAuthorityArnSelector))",message="importFrom takes everything from the Secret: remove the fields that request a certificate, such as keyAlgorithm"
// +kubebuilder:validation:XValidation:rule="!(has(self.importFrom) && has(self.exportTo))",message="exportTo cannot be used with importFrom: AWS does not export imported certificates"
// +kubebuilder:validation:XValidation:rule="!has(self.rootHierarchyType) || !(has(self.certificateAuthorityArn) || has(self.certificateAuthorityArnRef) || has(self.certificateAuthorityArnSelector))",message="rootHierarchyType cannot be used with a certificate authority"
// +kubebuilder:validation:XValidation:rule="!has(self.rootHierarchyType) || self.?validationMethod.orValue('DNS') == 'DNS'",message="rootHierarchyType needs validationMethod DNS"
// +kubebuilder:validation:XValidation:rule="!has(self.certificateUsage) || has(self.rootHierarchyType)",message="certificateUsage needs rootHierarchyType"
// +kubebuilder:validation:XValidation:rule="self.?certificateUsage.orValue('none') != 'CLIENT_AUTH_ONLY' || self.?rootHierarchyType.orValue('none') == 'N2_AMAZON_MANAGED'",message="certificateUsage CLIENT_AUTH_ONLY needs rootHierarchyType N2_AMAZON_MANAGED"
// +kubebuilder:validation:XValidation:rule="!has(self.dnsValidation) || !(has(self.importFrom) || has(self.certificateAuthorityArn) || has(self.certificateAuthorityArnRef) || has(self.certificateAuthorityArnSelector))",message="dnsValidation is for public certificates: AWS validates neither a private nor an imported one"
// +kubebuilder:validation:XValidation:rule="!has(self.dnsValidation) || self.?validationMethod.orValue('DNS') == 'DNS'",message="dnsValidation needs validationMethod DNS"
type CertificateParameters struct {
	// The AWS region, such as eu-central-1. It cannot be changed.
	Region v1alpha1.Region `json:"region"`

	// The certificate's first name, such as www.example.org or *.example.org, with no dot at the end.
	// It is needed to request a certificate. With importFrom, it is a name that every
	// imported certificate must cover.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^(\*\.)?([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?\.)+[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$`
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Za-z0-9*][A-Za-z0-9.-]*[A-Za-z0-9]$')",message="must be a DNS name such as www.example.org or *.example.org, with no dot at the end"
	DomainName string `json:"domainName,omitempty"`

	// Further names. Order, letter case and repeating domainName do not matter. An empty
	// list means that there are none. With importFrom, every imported certificate must
	// cover these names.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:Pattern=`^(\*\.)?([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?\.)+[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$`
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[A-Za-z0-9*][A-Za-z0-9.-]*[A-Za-z0-9]$')",message="must be a DNS name such as www.example.org or *.example.org, with no dot at the end"
	SubjectAlternativeNames []string `json:"subjectAlternativeNames,omitzero"`

	// The key's algorithm. AWS issues RSA_2048 (its default), EC_prime256v1 and
	// EC_secp384r1. A hyphen may stand for the underscore.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:Pattern=`^(RSA[_-](1024|2048|3072|4096)|EC[_-](prime256v1|secp384r1|secp521r1))$`
	KeyAlgorithm string `json:"keyAlgorithm,omitempty"`

	// How you prove that the names of a public certificate are yours. Unset means DNS
	// for a new certificate or a successor. DNS also moves an existing one from EMAIL, in
	// place. ACM ends email validation in 2027.
	// +optional
	// +kubebuilder:validation:Enum=DNS;EMAIL
	ValidationMethod string `json:"validationMethod,omitempty"`

	// Where validation emails go. Used only in the request.
	// +optional
	// +listType=map
	// +listMapKey=domainName
	// +kubebuilder:validation:MaxItems=100
	ValidationOption []ValidationOption `json:"validationOption,omitempty"`

	// Has the provider create the DNS records that validate the names.
	// +optional
	DNSValidation *DNSValidation `json:"dnsValidation,omitempty"`

	// Options of the request.
	// +optional
	Options *CertificateOptions `json:"options,omitempty"`

	// Issues the certificate from one of Amazon's N2 root hierarchies, in place of ACM's usual roots.
	// +optional
	// +kubebuilder:validation:Enum=N2_AMAZON_MANAGED;N2_SFG2_AMAZON_MANAGED
	RootHierarchyType string `json:"rootHierarchyType,omitempty"`

	// What an N2 certificate authenticates. AWS's default is both sides.
	// +optional
	// +kubebuilder:validation:Enum=CLIENT_AND_SERVER_AUTH;CLIENT_AUTH_ONLY
	CertificateUsage string `json:"certificateUsage,omitempty"`

	// The private CA that issues the certificate. With no CA it is public.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:Pattern=`^arn:aws[a-z-]*:acm-pca:[a-z0-9-]+:\d{12}:certificate-authority/[\w-]+$`
	CertificateAuthorityARN string `json:"certificateAuthorityArn,omitempty"`

	// Names another provider's CertificateAuthority. It takes precedence over the ARN.
	// +optional
	CertificateAuthorityARNRef *v1alpha1.Reference `json:"certificateAuthorityArnRef,omitempty"`

	// Selects another provider's CertificateAuthority. It takes precedence over the ref.
	// +optional
	CertificateAuthorityARNSelector *v1alpha1.Selector `json:"certificateAuthorityArnSelector,omitempty"`

	// Imports the certificate from a Secret instead of requesting one, and again,
	// to the same ARN, whenever the Secret holds another.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!has(self.labels) && !has(self.annotations)",message="labels and annotations are for exportTo: the provider only reads this Secret"
	ImportFrom *TLSSecret `json:"importFrom,omitempty"`

	// Keeps the certificate and its private key in a Secret, which the provider
	// creates. An export makes AWS renew the certificate; public renewals are billed.
	// +optional
	ExportTo *TLSSecret `json:"exportTo,omitempty"`

	// Whether the provider may replace the certificate, which changes its ARN. Under
	// CreateBeforeDelete the names, key algorithm, CA and export option can be edited,
	// and a certificate that has failed or expired is requested again. Default: Never.
	// +optional
	ReplacementPolicy ReplacementPolicy `json:"replacementPolicy,omitempty"`

	// How long a replaced certificate is kept after its successor has taken its place, for
	// those who have copied its ARN. Deleting the object does not wait for that. Default: 24h.
	// It may be 0s.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('0s')",message="must be a duration in h, m or s, such as 168h for a week, or 0s"
	ReplacementGracePeriod *metav1.Duration `json:"replacementGracePeriod,omitempty"`

	// Renews the certificate once for each change from false or unset to true.
	// The value that it has when the certificate is created or adopted causes no renewal.
	// +optional
	RenewCertificate bool `json:"renewCertificate,omitempty"`

	// More ways to request a renewal, and the least time between two renewals.
	// +optional
	Renewal *Renewal `json:"renewal,omitempty"`

	// AWS tags. Tags that others set are left alone.
	// +optional
	Tags v1alpha1.Tags `json:"tags,omitempty"`
}

// A ReplacementPolicy says whether a certificate may be replaced by another.
//
// +kubebuilder:validation:Enum=Never;CreateBeforeDelete
type ReplacementPolicy string

// The replacement policies.
const (
	// ReplacementNever keeps a certificate once it has been issued.
	ReplacementNever ReplacementPolicy = "Never"
	// ReplacementCreateBeforeDelete moves to a successor once that is issued, and deletes
	// the predecessor once nothing uses it.
	ReplacementCreateBeforeDelete ReplacementPolicy = "CreateBeforeDelete"
)

// DNSValidation says where the validation records go.
type DNSValidation struct {
	// Creates the records in Route 53, and never changes or deletes one.
	Route53 Route53Validation `json:"route53"`
}

// Route53Validation puts each record into the public hosted zone with the longest
// matching name.
type Route53Validation struct {
	// The zones to choose from. Default: all public zones of the account.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=32
	// +kubebuilder:validation:items:Pattern=`^[A-Z0-9]+$`
	HostedZoneIDs []string `json:"hostedZoneIds,omitempty"`

	// The config of the account that has the zones. Default: the certificate's own.
	// +optional
	ProviderConfigRef *v1alpha1.ConfigReference `json:"providerConfigRef,omitempty"`
}

// A ValidationOption says where the validation email for a name goes.
type ValidationOption struct {
	// One of the certificate's names.
	// +kubebuilder:validation:MaxLength=253
	DomainName string `json:"domainName"`

	// The domain that gets the email: the name itself, or a domain above it.
	// +kubebuilder:validation:MaxLength=253
	ValidationDomain string `json:"validationDomain"`
}

// CertificateOptions are the options of a certificate.
type CertificateOptions struct {
	// Whether a public certificate can be exported, which AWS bills. AWS cannot change it
	// afterwards. Default: DISABLED, but ENABLED under rootHierarchyType.
	// +optional
	// +kubebuilder:validation:Enum=ENABLED;DISABLED
	Export string `json:"export,omitempty"`

	// Accepted so that other providers' manifests apply, and without effect: AWS
	// no longer lets a certificate opt out of the transparency logs.
	// +optional
	// +kubebuilder:validation:Enum=ENABLED;DISABLED
	CertificateTransparencyLoggingPreference string `json:"certificateTransparencyLoggingPreference,omitempty"`
}

// A TLSSecret is a kubernetes.io/tls Secret in the Certificate's namespace.
type TLSSecret struct {
	// The Secret's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	SecretName string `json:"secretName"`

	// A pointer, so that a TLSSecret can be compared. Metadata reads it.
	*SecretMetadata `json:",inline"`
}

// SecretMetadata is what an exported Secret is marked with. What others set is left alone.
type SecretMetadata struct {
	// Labels for the Secret of exportTo.
	// +optional
	// +kubebuilder:validation:MaxProperties=64
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations for the Secret of exportTo.
	// +optional
	// +kubebuilder:validation:MaxProperties=64
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Metadata returns the labels and annotations, of which there may be none.
func (s TLSSecret) Metadata() SecretMetadata { return ptr.Deref(s.SecretMetadata, SecretMetadata{}) }

// Renewal steers the renewals that the provider starts. AWS's own go on regardless.
type Renewal struct {
	// Renews once when it rises above the highest value handled so far. The value
	// that it has when the certificate is created or adopted causes no renewal. A whole number.
	// ---
	// The API server takes 1798260000.5 for an integer, and a rule on an integer would
	// refuse 5.0 too. From 2^53 on, multipleOf admits only what an int64 holds.
	// +optional
	// +kubebuilder:validation:Type=number
	// +kubebuilder:validation:Format=""
	// +kubebuilder:validation:MultipleOf=1
	// +kubebuilder:validation:XValidation:rule="self >= 9007199254740992.0 || self == double(int(self))",message="must be a whole number"
	// +kubebuilder:validation:Minimum=0
	Trigger int64 `json:"trigger,omitempty"`

	// Renews this long before expiry, such as 720h, once for each serial number.
	// It is capped at half the certificate's life.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) > duration('0s')",message="must be a duration above zero in h, m or s, such as 720h for 30 days"
	RenewBefore *metav1.Duration `json:"renewBefore,omitempty"`

	// The least time between two renewals that the provider starts. Requests made
	// meanwhile merge into one. Default: 24h. It may be 0s.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('0s')",message="must be a duration in h, m or s, such as 24h or 0s"
	MinInterval *metav1.Duration `json:"minInterval,omitempty"`
}

// CertificateList is a list of Certificate objects.
//
// +kubebuilder:object:root=true
type CertificateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Certificate `json:"items"`
}
