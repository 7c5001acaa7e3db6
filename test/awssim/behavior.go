package awssim

import (
	"maps"
	"time"
)

// Behavior chooses between readings of AWS. The zero value is the likeliest one.
type Behavior struct {
	// Duration, if set, makes every transition last this long by the clock,
	// however often it is read.
	Duration time.Duration
	// Timings overrides the timing of single transitions.
	Timings map[Transition]Timing
	// Latency delays every call.
	Latency Latency
	// Quotas throttles calls at AWS's published rates, per account, region and
	// operation; Route 53 has one bucket for each account. Buckets refill by the
	// clock. EKS and STS publish no rates.
	Quotas bool
	// PageSize is the size of a page when the caller names none. The default is
	// the operation's maximum.
	PageSize int

	ACM     ACMBehavior
	EKS     EKSBehavior
	EC2     EC2Behavior
	Route53 Route53Behavior
}

// Latency is the time that a call spends in transit. It passes on the real clock, whatever
// Options.Now is. A call keeps the latency that was set when it arrived.
type Latency struct {
	// Request passes between the Before hooks and the call's effect. The call takes
	// effect even if its caller has gone by then.
	Request time.Duration
	// Answer passes between the After hooks and the answer, which is as old as that.
	Answer time.Duration
}

func (b Behavior) clone() Behavior {
	timings := map[Transition]Timing{}
	maps.Copy(timings, b.Timings)
	b.Timings = timings
	return b
}

// ACMBehavior holds the switches of ACM.
type ACMBehavior struct {
	// AutoValidate issues public certificates without ValidateCertificate.
	AutoValidate bool
	// AutoRenew lets AWS renew eligible certificates by the clock: public ones 45
	// days before expiry, private and N2 ones 60, N2_SFG2 ones 30. See also StartManagedRenewal.
	AutoRenew bool
	// ExactTokens makes a reused idempotency token create a new certificate if the
	// domain differs or the first one was deleted. By default it returns the old ARN.
	ExactTokens bool
	// OptionsImplyExport makes a request with Options but no Export exportable.
	OptionsImplyExport bool
	// RecordsAtOnce shows all validation records together. By default one comes first.
	RecordsAtOnce bool
	// HideMigrationRecords leaves the records of a move to DNS out of DescribeCertificate
	// until the move is complete.
	HideMigrationRecords bool
	// EmailShownAfterMove has DescribeCertificate go on showing the validation by email, after a
	// move to DNS has succeeded.
	EmailShownAfterMove bool
	// IssuedPastExpiry keeps the status ISSUED after NotAfter.
	IssuedPastExpiry bool
	// RefuseReimportOfExpired refuses to import over an expired certificate.
	RefuseReimportOfExpired bool
	// RespellChain makes GetCertificate return an imported chain with other line ends.
	RespellChain bool
	// ListingOmitsExported leaves Exported out of ListCertificates.
	ListingOmitsExported bool

	// RenewUnissuedIsInvalid answers RenewCertificate on a pending certificate with
	// ValidationException instead of RequestInProgressException.
	RenewUnissuedIsInvalid bool
	// RefuseRenewWhileRenewing answers RequestInProgressException. By default the
	// call is accepted, and counted in Certificate.RenewCalls.
	RefuseRenewWhileRenewing bool
	// RenewWithoutNewExport accepts RenewCertificate after any earlier export. By
	// default the current serial must have been exported.
	RenewWithoutNewExport bool
	// RenewalResetsExported clears the listing's Exported when a renewal completes.
	RenewalResetsExported bool
	// OldSummaryLingers leaves the renewal summary as it was until the renewal ends.
	OldSummaryLingers bool
	// RenewalKeepsIssuedAt leaves IssuedAt alone.
	RenewalKeepsIssuedAt bool
	// SerialLeadsRenewal changes the serial one CertificateRenewal before the dates
	// and the summary follow.
	SerialLeadsRenewal bool
	// ExportFailsAfterRenewal refuses the first export after a renewal with
	// "relation of type EXPORT".
	ExportFailsAfterRenewal bool
	// DeniedRenewalStaysStuck keeps a renewal that lacked the CA's permission from
	// resuming when the permission returns.
	DeniedRenewalStaysStuck bool
}

// Route53Behavior holds the switches of Route 53.
type Route53Behavior struct {
	// ListBatchErrors sends InvalidChangeBatch in its other form, for which the SDK
	// fills Messages. By default the text is in Message, in brackets.
	ListBatchErrors bool
}

// Trim is how EKS trims a configuration before it stores it.
type Trim int

// The trimming modes.
const (
	TrimFinalNewlines Trim = iota
	TrimNone
	TrimTrailingSpace
	TrimBothEnds
)

// EKSBehavior holds the switches of EKS.
type EKSBehavior struct {
	// Trim is applied to every configuration that arrives.
	Trim Trim
	// Respell, if set, rewrites a configuration after trimming, before it is stored.
	Respell func(configuration string) string
	// ParseAfterTrim validates the trimmed text instead of the text as sent.
	ParseAfterTrim bool
	// RevalidateStored validates the stored configuration on an update that sends none.
	RevalidateStored bool
	// EmptyConfigurationClears accepts "" on update. By default it is refused.
	EmptyConfigurationClears bool
	// KeepOmittedRole keeps the role on an update that sends none. By default it is dropped.
	KeepOmittedRole bool
	// OmittedVersionIsDefault moves to the default version on an update that sends none,
	// as a create does. By default the version is kept.
	OmittedVersionIsDefault bool
	// OldValuesWhileUpdating shows an update's values only when it has ended.
	OldValuesWhileUpdating bool
	// NewValuesAfterFailure keeps the values of an update that ended in
	// UPDATE_FAILED. By default the old ones return.
	NewValuesAfterFailure bool
	// LateStatus shows the add-on unchanged to the first read after an update or delete.
	LateStatus bool
	// IgnoreTokens treats a repeated clientRequestToken as a new request. By default
	// the first answer is repeated for 24 hours.
	IgnoreTokens bool
	// RefuseDeleteWhileBusy refuses DeleteAddon in CREATING and UPDATING.
	RefuseDeleteWhileBusy bool
	// RefuseUpdateAfterFailedCreate refuses UpdateAddon in CREATE_FAILED.
	RefuseUpdateAfterFailedCreate bool
	// RefuseCreateAfterFailedCreate refuses CreateAddon in CREATE_FAILED.
	RefuseCreateAfterFailedCreate bool
	// RefuseWhileClusterBusy refuses creates and updates unless the cluster is ACTIVE.
	RefuseWhileClusterBusy bool
	// RefusePreserveOnCreate refuses resolveConflicts PRESERVE on CreateAddon.
	RefusePreserveOnCreate bool
	// RefuseMinorSkips refuses to move vpc-cni or eks-pod-identity-agent by more than one minor version.
	RefuseMinorSkips bool
	// HideDefaultNamespace reports a namespace only if it is not the add-on's default.
	HideDefaultNamespace bool
	// ListDeletedPodIdentities keeps the ARN of a directly deleted association in DescribeAddon.
	ListDeletedPodIdentities bool
	// ReverseVersions lists an add-on's versions in the opposite order.
	ReverseVersions bool
}

// EC2Behavior holds the switches of EC2.
type EC2Behavior struct {
	// RefuseSameZoneSwap refuses a Modify that adds a subnet in a zone that has one,
	// even if it also removes that one.
	RefuseSameZoneSwap bool
	// FinalSubnetsWhileModifying hides removed subnets at once. By default a
	// modifying attachment lists the old and the new together.
	FinalSubnetsWhileModifying bool
	// LateState shows the attachment unchanged to the first read after a Modify, Accept or Delete.
	LateState bool
	// ModifyNeedsAcceptance sends a modified attachment of a shared gateway back to pendingAcceptance.
	ModifyNeedsAcceptance bool
	// DeadBlocksCreate counts failed and rejected attachments as duplicates.
	DeadBlocksCreate bool
	// CreateWhileDeleting does not count a deleting attachment as a duplicate.
	CreateWhileDeleting bool
	// DeleteWhileBusy accepts Delete in pending and modifying.
	DeleteWhileBusy bool
	// DeadVisibleFor is how long deleted, failed and rejected attachments stay
	// visible, by the clock. The default is two hours; a negative value hides them at once.
	DeadVisibleFor time.Duration

	// LateDefaultAssociation makes the default association and propagation appear
	// one RouteTableAssociation after available. By default they come with it.
	LateDefaultAssociation bool
	// SlowPropagation takes a propagation through enabling or disabling for one
	// RouteTableAssociation. By default it changes at once.
	SlowPropagation bool
	// ShowDisassociated keeps an ended association in the description, as disassociated.
	ShowDisassociated bool
	// RefuseSpokePropagations answers GetTransitGatewayAttachmentPropagations with
	// NotFound unless the caller owns the gateway. By default the list is empty.
	RefuseSpokePropagations bool
	// RefuseSpokeRouteTables answers DescribeTransitGatewayRouteTables with NotFound
	// for the ID of a shared gateway's table. By default the table is left out.
	RefuseSpokeRouteTables bool
}
