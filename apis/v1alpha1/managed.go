package v1alpha1

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

const (
	// AnnotationKeyMemory is the annotation in which the provider keeps what must
	// outlive status, as JSON.
	AnnotationKeyMemory = "steady.crossplane.io/memory"

	// AnnotationKeyTakeOverFrom lets an object take a resource over from an owner that is
	// not in this cluster. Its value is the resource's current TagKeyUID tag.
	AnnotationKeyTakeOverFrom = "steady.crossplane.io/take-over-from"

	// TagKeyUID is the AWS tag that names the object which manages a resource.
	TagKeyUID = "steady.crossplane.io/uid"

	// SecondUsageSuffix follows a resource's UID in the name of its second config's usage.
	SecondUsageSuffix = "-second"
)

// Managed is what the provider's managed kinds have in common.
//
// +kubebuilder:object:generate=false
type Managed interface {
	resource.ModernManaged

	GetRegion() string
	GetTags() map[string]string
	GetObservedID() string
	GetManagedStatus() *ManagedStatus
}

// A SecondConfigUser is a managed resource that may act in a second account.
//
// +kubebuilder:object:generate=false
type SecondConfigUser interface {
	// GetSecondConfigReference returns nil if the resource uses its own config alone.
	GetSecondConfigReference() *xpv2.ProviderConfigReference
}

// A DNSConfigUser is a SecondConfigUser that uses its second config only for Route 53, which has no regions.
//
// +kubebuilder:object:generate=false
type DNSConfigUser interface {
	SecondConfigUser

	// UsesSecondConfigForDNS only marks the type.
	UsesSecondConfigForDNS()
}

// A ConfigReference names a second config, under the same rules as spec.providerConfigRef.
type ConfigReference struct {
	// ClusterProviderConfig, or ProviderConfig for one in this resource's namespace.
	// +optional
	// +kubebuilder:default=ClusterProviderConfig
	// +kubebuilder:validation:Enum=ClusterProviderConfig;ProviderConfig
	Kind string `json:"kind,omitempty"`

	// The config's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// SecondConfigOf returns the reference to a resource's second config, or nil.
func SecondConfigOf(mg Managed) *xpv2.ProviderConfigReference {
	if user, ok := mg.(SecondConfigUser); ok {
		return user.GetSecondConfigReference()
	}
	return nil
}

// Uses reports whether a resource names a config, as its own or as its second.
func Uses(mg Managed, config xpv2.ProviderConfigReference) bool {
	return ptr.Equal(mg.GetProviderConfigReference(), &config) || ptr.Equal(SecondConfigOf(mg), &config)
}

// A Region is an AWS region. It becomes part of a host name, hence the strict
// pattern.
//
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Pattern=`^[a-z]{2,4}(-[a-z]+)+-\d{1,2}$`
// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="region cannot be changed"
type Region string

// A RoleARN is the ARN of an IAM role.
//
// +kubebuilder:validation:MaxLength=2048
// +kubebuilder:validation:Pattern=`^arn:aws[a-z-]*:iam::\d{12}:role/\S+$`
type RoleARN string

// Tags are AWS tags. AWS allows 50, and the provider needs one.
//
// +kubebuilder:validation:MaxProperties=49
// +kubebuilder:validation:XValidation:rule="self.all(k, size(k) > 0 && !k.startsWith('aws:') && k != 'steady.crossplane.io/uid')",message="a tag key cannot be empty, start with aws: or be steady.crossplane.io/uid"
type Tags map[string]string

// ManagedStatus is the part of the status that all managed kinds share.
type ManagedStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`

	// Whether the resource in atProvider is this object's: Owner if it is, None if it is
	// another's or is only observed, and OtherAccount for an attachment of another
	// account's VPC.
	// +optional
	Ownership Ownership `json:"ownership,omitempty"`

	// The fields in which AWS differs from the spec, under every management
	// policy. A resource that does not exist yet shows as spec.forProvider.
	// +optional
	// +listType=atomic
	PendingChanges []string `json:"pendingChanges,omitempty"`

	// What each reference and selector resolved to.
	// +optional
	// +listType=atomic
	References []ResolvedReference `json:"references,omitempty"`

	// Problems that need attention but block no change. Each is also reported as an event.
	// +optional
	// +listType=atomic
	Warnings []Warning `json:"warnings,omitempty"`

	// The provider's latest write to AWS for each operation. The provider uses it to space out retries.
	// +optional
	// +listType=atomic
	Writes []Write `json:"writes,omitempty"`

	// A copy of the steady.crossplane.io/memory annotation, from which the
	// provider restores it after a kubectl replace.
	// +optional
	Memory string `json:"memory,omitempty"`
}

// Ownership says whether an object owns the resource that its status shows.
type Ownership string

// The values of Ownership.
const (
	// OwnershipOwner means that the object owns the resource.
	OwnershipOwner Ownership = "Owner"
	// OwnershipNone means that the resource is another's, or that the object only observes it.
	OwnershipNone Ownership = "None"
	// OwnershipOtherAccount means that the resource belongs to another AWS account.
	OwnershipOtherAccount Ownership = "OtherAccount"
)

// A Warning is something that deserves attention.
type Warning struct {
	// The kind of warning, as in its event.
	Reason xpv2.ConditionReason `json:"reason"`

	// The problem, and what to do about it.
	Message string `json:"message"`
}

// A WriteResult is what became of a write.
type WriteResult string

// What can become of a write.
const (
	// WriteAccepted means that AWS took the request, and does not show it yet.
	WriteAccepted WriteResult = "Accepted"
	// WriteApplied means that AWS was seen to match afterwards.
	WriteApplied WriteResult = "Applied"
	// WriteDeferred means that AWS was not ready for the request.
	WriteDeferred WriteResult = "Deferred"
	// WriteFailed means a failure that passes by itself, such as throttling.
	WriteFailed WriteResult = "Failed"
	// WriteRefused means that AWS said no.
	WriteRefused WriteResult = "Refused"
)

// A Write records a request to AWS.
type Write struct {
	// The AWS operation. What follows a slash keeps its uses apart, as /uid does for the provider's own tag.
	Operation string `json:"operation"`

	// The result: Accepted, Applied, Deferred, Failed or Refused.
	Result WriteResult `json:"result"`

	// When it was last sent.
	Time metav1.Time `json:"time"`

	// When AWS began to defer it.
	// +optional
	Since *metav1.Time `json:"since,omitempty"`

	// How often in a row the same request was sent, with the same result.
	Attempts int32 `json:"attempts"`

	// The reason that Synced gives for the error.
	// +optional
	Reason xpv2.ConditionReason `json:"reason,omitempty"`

	// The error, if there was one.
	// +optional
	Message string `json:"message,omitempty"`

	// A digest of the request.
	Request string `json:"request"`

	// A digest of the spec's generation, the credentials' version and the last
	// reconcile request. When it changes, a failed request is sent again at once.
	Circumstances string `json:"circumstances"`
}
