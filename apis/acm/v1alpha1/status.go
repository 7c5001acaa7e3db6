package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// CertificateStatus is the observed state of a Certificate.
type CertificateStatus struct {
	v1alpha1.ManagedStatus `json:",inline"`

	// The certificate as AWS shows it.
	// +optional
	// +structType=atomic
	AtProvider CertificateObservation `json:"atProvider,omitzero"`

	// When the next renewal is due, and which requests have been handled.
	// +optional
	Renewal *RenewalStatus `json:"renewal,omitempty"`

	// What the provider last found of the validation records in Route 53.
	// +optional
	DNSValidation *DNSValidationStatus `json:"dnsValidation,omitempty"`

	// The certificate that takes the place of the one in atProvider once it is issued.
	// +optional
	Successor *Successor `json:"successor,omitempty"`

	// The certificates that were replaced or dropped, and are not deleted yet.
	// +optional
	// +listType=atomic
	Predecessors []Predecessor `json:"predecessors,omitempty"`
}

// A Successor is a certificate that was requested to replace another.
type Successor struct {
	// Its ARN.
	ARN string `json:"arn"`

	// AWS's state, such as PENDING_VALIDATION or FAILED.
	// +optional
	Status string `json:"status,omitempty"`

	// Why the request failed, such as CAA_ERROR.
	// +optional
	FailureReason string `json:"failureReason,omitempty"`

	// All of its names, sorted, in lower case.
	// +optional
	// +listType=atomic
	SubjectAlternativeNames []string `json:"subjectAlternativeNames,omitempty"`

	// The DNS records that validate its names.
	// +optional
	// +listType=atomic
	DomainValidationOptions []ValidationRecord `json:"domainValidationOptions,omitempty"`

	// The addresses that get its validation emails: the first 500.
	// +optional
	// +listType=atomic
	ValidationEmails []string `json:"validationEmails,omitempty"`
}

// A Predecessor is a certificate that the object no longer stands for.
type Predecessor struct {
	// Its ARN.
	ARN string `json:"arn"`

	// When its replacementGracePeriod ends. It is not deleted before that.
	// +optional
	KeptUntil *metav1.Time `json:"keptUntil,omitempty"`

	// The ARNs of the AWS resources that still use it: the first 500.
	// +optional
	// +listType=atomic
	InUseBy []string `json:"inUseBy,omitempty"`
}

// DNSValidationStatus is what the provider last found in Route 53.
type DNSValidationStatus struct {
	// A digest of the spec's generation and the last reconcile request. When it
	// changes, all records are checked again.
	Inputs string `json:"inputs"`

	// The records that have been checked.
	// +optional
	// +listType=atomic
	Records []DNSRecord `json:"records,omitempty"`
}

// A DNSRecordState is what was found of a validation record.
type DNSRecordState string

// What can be found of a validation record.
const (
	// DNSRecordPresent means that the zone has the record.
	DNSRecordPresent DNSRecordState = "Present"
	// DNSRecordMissing means that it is yet to be created.
	DNSRecordMissing DNSRecordState = "Missing"
	// DNSRecordConflict means that the zone has another record of that name.
	DNSRecordConflict DNSRecordState = "Conflict"
	// DNSRecordDelegated means that the zone delegates the name to other name servers.
	DNSRecordDelegated DNSRecordState = "Delegated"
	// DNSRecordNoZone means that no public zone matches the name.
	DNSRecordNoZone DNSRecordState = "NoZone"
	// DNSRecordAmbiguousZone means that several match it equally well.
	DNSRecordAmbiguousZone DNSRecordState = "AmbiguousZone"
	// DNSRecordUnreadable means that Route 53 has refused a read.
	DNSRecordUnreadable DNSRecordState = "Unreadable"
)

// A DNSRecord is a validation record as Route 53 has it.
type DNSRecord struct {
	// The record's name, as in domainValidationOptions.
	Name string `json:"name"`

	// Present, Missing, Conflict, Delegated, NoZone, AmbiguousZone or Unreadable.
	State DNSRecordState `json:"state"`

	// The ID of the zone that it belongs in.
	// +optional
	HostedZoneID string `json:"hostedZoneId,omitempty"`

	// The name of that zone.
	// +optional
	HostedZoneName string `json:"hostedZoneName,omitempty"`

	// Why the record cannot be created.
	// +optional
	Message string `json:"message,omitempty"`

	// The name's validationStatus at the time of the check.
	// +optional
	ValidationStatus string `json:"validationStatus,omitempty"`
}

// CertificateObservation is a certificate as AWS shows it.
type CertificateObservation struct {
	// The certificate's ARN, as its external name.
	// +optional
	ID string `json:"id,omitempty"`

	// The certificate's ARN.
	// +optional
	ARN string `json:"arn,omitempty"`

	// AMAZON_ISSUED, PRIVATE or IMPORTED.
	// +optional
	Type string `json:"type,omitempty"`

	// CloudFront or ACME, if one of those manages the certificate. The provider then only
	// observes it.
	// +optional
	ManagedBy string `json:"managedBy,omitempty"`

	// AWS's state, such as PENDING_VALIDATION, ISSUED, EXPIRED or FAILED.
	// +optional
	Status string `json:"status,omitempty"`

	// Why the request failed, such as CAA_ERROR.
	// +optional
	FailureReason string `json:"failureReason,omitempty"`

	// The certificate's first name.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	DomainName string `json:"domainName,omitempty"`

	// All of its names, sorted, in lower case. An imported certificate with more
	// than 100 shows the first 100.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=253
	SubjectAlternativeNames []string `json:"subjectAlternativeNames,omitempty"`

	// The key's algorithm, spelled as in the spec: RSA_2048.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	KeyAlgorithm string `json:"keyAlgorithm,omitempty"`

	// The options that AWS reports.
	// +optional
	Options *CertificateOptions `json:"options,omitempty"`

	// The private CA that issued it.
	// +optional
	CertificateAuthorityARN string `json:"certificateAuthorityArn,omitempty"`

	// The N2 hierarchy that issued it.
	// +optional
	RootHierarchyType string `json:"rootHierarchyType,omitempty"`

	// What an N2 certificate authenticates.
	// +optional
	CertificateUsage string `json:"certificateUsage,omitempty"`

	// How a public certificate is validated: DNS, EMAIL or HTTP.
	// +optional
	ValidationMethod string `json:"validationMethod,omitempty"`

	// The state of a move from EMAIL to DNS validation: PENDING_DOMAIN_VALIDATION,
	// SUCCESS or FAILED.
	// +optional
	ValidationMethodUpdate string `json:"validationMethodUpdate,omitempty"`

	// The DNS records that validate the names: sorted, without duplicates, shown
	// once AWS has all of them, and never removed afterwards.
	// +optional
	// +listType=atomic
	DomainValidationOptions []ValidationRecord `json:"domainValidationOptions,omitempty"`

	// The names that AWS waits to validate, by DNS or by email: for issuance, for a
	// renewal, or for a move to DNS.
	// +optional
	// +listType=atomic
	PendingNames []string `json:"pendingNames,omitempty"`

	// Where validation emails go, for each name.
	// +optional
	// +listType=map
	// +listMapKey=domainName
	// +kubebuilder:validation:MaxItems=100
	ValidationOption []ValidationOption `json:"validationOption,omitempty"`

	// The addresses that get validation emails: the first 500.
	// +optional
	// +listType=atomic
	ValidationEmails []string `json:"validationEmails,omitempty"`

	// The serial number. Each renewal changes it.
	// +optional
	Serial string `json:"serial,omitempty"`

	// The SHA-256 fingerprint of the certificate. Read only under importFrom.
	// +optional
	Fingerprint string `json:"fingerprint,omitempty"`

	// A SHA-256 digest of its chain. Read only under importFrom.
	// +optional
	ChainFingerprint string `json:"chainFingerprint,omitempty"`

	// When it becomes valid.
	// +optional
	NotBefore *metav1.Time `json:"notBefore,omitempty"`

	// When it expires.
	// +optional
	NotAfter *metav1.Time `json:"notAfter,omitempty"`

	// The ARNs of the AWS resources that use it: the first 500.
	// +optional
	// +listType=atomic
	InUseBy []string `json:"inUseBy,omitempty"`

	// ELIGIBLE while it is in use, or has been exported since it was last issued.
	// +optional
	RenewalEligibility string `json:"renewalEligibility,omitempty"`

	// AWS's latest renewal: at most one item.
	// +optional
	// +listType=atomic
	RenewalSummary []RenewalSummary `json:"renewalSummary,omitempty"`

	// Whether it is inside its renewal window: renewal.renewBefore, or else AWS's.
	// It is information, and never causes a renewal.
	// +optional
	ReadyForRenewal *bool `json:"readyForRenewal,omitempty"`

	// All of its tags.
	// +optional
	Tags map[string]string `json:"tags,omitempty"`
}

// A ValidationRecord is a DNS record that proves that a name is yours.
type ValidationRecord struct {
	// The name that the record validates. It serves that name's wildcard too.
	DomainName string `json:"domainName"`

	// The record's name.
	ResourceRecordName string `json:"resourceRecordName"`

	// The record's type: CNAME.
	ResourceRecordType string `json:"resourceRecordType"`

	// The record's value.
	ResourceRecordValue string `json:"resourceRecordValue"`

	// PENDING_VALIDATION, SUCCESS or FAILED. During a renewal or a move from email
	// it is that of the renewal or the move. It is absent while AWS does not show the record.
	// +optional
	ValidationStatus string `json:"validationStatus,omitempty"`
}

// A RenewalSummary is AWS's account of a renewal.
type RenewalSummary struct {
	// PENDING_AUTO_RENEWAL, PENDING_VALIDATION, SUCCESS or FAILED.
	// +optional
	RenewalStatus string `json:"renewalStatus,omitempty"`

	// Why the renewal cannot proceed, such as PCA_ACCESS_DENIED.
	// +optional
	RenewalStatusReason string `json:"renewalStatusReason,omitempty"`

	// When AWS last changed this summary.
	// +optional
	UpdatedAt *metav1.Time `json:"updatedAt,omitempty"`
}

// RenewalStatus shows which renewal requests have been handled. The record
// itself is in the steady.crossplane.io/memory annotation.
type RenewalStatus struct {
	// When the next renewal is due: by renewal.renewBefore, or at the start of AWS's own
	// renewal window, whichever comes first. It is absent if neither will renew the certificate.
	// +optional
	RenewalTime *metav1.Time `json:"renewalTime,omitempty"`

	// Whether renewCertificate: true has been handled. Setting it to false clears this.
	HandledRenewCertificate bool `json:"handledRenewCertificate"`

	// The highest renewal.trigger that has been handled.
	HandledTrigger int64 `json:"handledTrigger"`

	// When the provider last asked AWS for a renewal.
	// +optional
	LastRequestedAt *metav1.Time `json:"lastRequestedAt,omitempty"`

	// The serial number that the certificate had then.
	// +optional
	LastRequestedSerial string `json:"lastRequestedSerial,omitempty"`
}
