package main

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

func stories(w *world) []story {
	return []story{renewalFlag(w), steeredRenewal(), addonConfiguration(), liveSelector(), selfValidation(), spoke(), rollout()}
}

func renewalFlag(w *world) story {
	const file = "examples/certificate/private.yaml"
	cert := &acmv1alpha1.Certificate{ObjectMeta: metav1.ObjectMeta{Name: "poc"}}
	return story{
		title: "A renewal flag that never rests",
		problem: "Users saw renewCertificate: true reconcile a certificate several times a second.\n" +
			"Here it renews once for each change from false to true.",
		service: awssim.ACM, kind: "acmcert", resource: cert,
		steps: []step{{
			text:    "Create a certificate with the flag on. ACM says that it is not eligible for renewal.",
			kubectl: apply(file),
			writes:  []string{"RequestCertificate"},
		}, {
			text: "Someone exports it, which makes it eligible. The flag has not changed, so nothing happens.",
			inAWS: func() error {
				return w.AWS.Region(fixtures.CertificateRegion).ExportCertificate(cert.Status.AtProvider.ARN)
			},
			reached: func() bool { return cert.Status.AtProvider.RenewalEligibility == "ELIGIBLE" },
		}, {
			text:    "Turn the flag off.",
			kubectl: patch("acmcert", cert.Name, "renewCertificate: false"),
		}, {
			text:    "Turn it on again: one renewal.",
			kubectl: apply(file),
			reached: renewed(cert),
			writes:  []string{"RenewCertificate"},
		}, {
			text:    "Apply the same spec again, as a Composition does.",
			kubectl: apply(file),
		}},
	}
}

func steeredRenewal() story {
	const file = "examples/certificate/renewal.yaml"
	cert := &acmv1alpha1.Certificate{ObjectMeta: metav1.ObjectMeta{Name: "internal"}}
	return story{
		title: "Renewal that the user cannot steer",
		problem: "Users saw a renewal window as long as the certificate's life fail every plan, and asked\n" +
			"for a trigger of their own. Here the window is capped, and renewal.trigger is theirs.",
		service: awssim.ACM, kind: "acmcert", resource: cert,
		steps: []step{{
			text:    "Create a certificate that is exported to a Secret.",
			kubectl: apply(file),
			writes:  []string{"RequestCertificate", "ExportCertificate"},
		}, {
			text:    "Make the window as long as its whole life, 395 days. That does not loop.",
			kubectl: patch("acmcert", cert.Name, "renewal: {renewBefore: 9480h}"),
		}, {
			text:    "Raise the trigger: one renewal, and one export to bring the Secret up to date.",
			kubectl: patch("acmcert", cert.Name, "renewal: {trigger: 2}"),
			reached: renewed(cert),
			writes:  []string{"RenewCertificate", "ExportCertificate"},
		}, {
			text:    "Revert to the file, as git would. That buys no renewal.",
			kubectl: apply(file),
		}},
	}
}

func addonConfiguration() story {
	addon := &eksv1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{Name: "vpc-cni"}}
	configure := func(mode string) [][]string {
		return patch("eksaddon", addon.Name, `configurationValues: "env:\n  POD_SECURITY_GROUP_ENFORCING_MODE: `+mode+`\n  ENABLE_POD_ENI: \"true\"\n"`)
	}
	return story{
		title: "An add-on updated on every poll",
		problem: "EKS stores a configuration without its last newline, so users saw an update on every poll.\n" +
			"Here the two are compared as documents.",
		service: awssim.EKS, kind: "eksaddon", resource: addon,
		steps: []step{{
			text:    "Create an add-on whose configuration starts and ends with a newline.",
			kubectl: apply("examples/addon/vpc-cni.yaml"),
			writes:  []string{"CreateAddon"},
		}, {
			text:    "Write the same document as YAML, in another order: no update.",
			kubectl: configure("standard"),
		}, {
			text:    "Change a value: one update.",
			kubectl: configure("strict"),
			reached: func() bool { return addon.Status.AtProvider.Status == "ACTIVE" },
			writes:  []string{"UpdateAddon"},
		}},
	}
}

func liveSelector() story {
	attachment := &ec2v1alpha1.TransitGatewayVPCAttachment{ObjectMeta: metav1.ObjectMeta{Name: "testing"}}
	attached := func(subnets ...string) func() bool {
		return func() bool {
			return attachment.Status.AtProvider.State == "available" && slices.Equal(attachment.Status.AtProvider.SubnetIDs, subnets)
		}
	}
	subnets := []string{"get", "subnets", "-o", `custom-columns=NAME:.metadata.name,TGWA:.metadata.labels.tgwa,ID:.metadata.annotations.crossplane\.io/external-name`}
	return story{
		title: "A selector that is read only once",
		problem: "Users changed a subnet selector, saw nothing happen, and were still told Synced.\n" +
			"Here a selector is resolved on every pass, and never written to the spec.",
		service: awssim.EC2, kind: "tgwattach", resource: attachment,
		steps: []step{{
			text:    "Attach a VPC through the subnets that another provider has labelled test1.",
			kubectl: append([][]string{subnets}, apply("examples/attachment/selector.yaml")...),
			reached: attached(fixtures.Subnet1, fixtures.Subnet2),
			writes:  []string{"CreateTransitGatewayVpcAttachment"},
		}, {
			text:    "Select test2 instead: one call moves the same attachment to subnets 3 and 4.",
			kubectl: patch("tgwattach", attachment.Name, "subnetIdSelector: {matchLabels: {tgwa: test2}}"),
			reached: attached(fixtures.Subnet3, fixtures.Subnet4),
			writes:  []string{"ModifyTransitGatewayVpcAttachment"},
		}, {
			text: "Swap the labels of subnets 3 and 1. The attachment follows once that has stood for 10 seconds.",
			kubectl: [][]string{
				{"label", "subnet", "subnet-3", "tgwa=test1", "--overwrite"},
				{"label", "subnet", "subnet-1", "tgwa=test2", "--overwrite"},
			},
			reached: attached(fixtures.Subnet1, fixtures.Subnet4),
			writes:  []string{"ModifyTransitGatewayVpcAttachment"},
		}},
	}
}

func selfValidation() story {
	cert := &acmv1alpha1.Certificate{ObjectMeta: metav1.ObjectMeta{Name: "shop"}}
	return story{
		title: "A certificate that nobody validates",
		problem: "Users needed a second provider for the validation records, and another Certificate for\n" +
			"another name. Here one manifest does both.",
		service: awssim.ACM, kind: "acmcert", resource: cert,
		steps: []step{{
			text:    "Request a public certificate. The provider creates its record, and AWS issues it.",
			kubectl: apply("examples/certificate/route53.yaml"),
			writes:  []string{"RequestCertificate", "ChangeResourceRecordSets"},
		}, {
			text:    "Add a name. The old certificate is deleted after its successor is issued: here at once, and by default a day later.",
			kubectl: patch("acmcert", cert.Name, `subjectAlternativeNames: ["*.example.net", api.eu.example.net], replacementGracePeriod: 0s`),
			reached: func() bool {
				return slices.Contains(cert.Status.AtProvider.SubjectAlternativeNames, "api.eu.example.net") && len(cert.Status.Predecessors) == 0
			},
			writes: []string{"RequestCertificate", "ChangeResourceRecordSets", "DeleteCertificate"},
		}},
	}
}

func spoke() story {
	attachment := &ec2v1alpha1.TransitGatewayVPCAttachment{ObjectMeta: metav1.ObjectMeta{Name: "spoke"}}
	return story{
		title: "A spoke that is in no route table",
		problem: "On a shared gateway, users needed three more kinds to accept an attachment and put it in route tables.\n" +
			"Here the attachment does that itself, with the config of the gateway's owner. For traffic to flow,\n" +
			"the VPC's own route tables also need routes to the gateway, which another provider manages.",
		service: awssim.EC2, kind: "tgwattach", resource: attachment,
		steps: []step{{
			text:    "Attach a VPC to the network account's gateway. It is Ready once it is in the gateway's route tables.",
			kubectl: apply("examples/attachment/shared-gateway.yaml"),
			writes: []string{
				"CreateTransitGatewayVpcAttachment", "AcceptTransitGatewayVpcAttachment",
				"EnableTransitGatewayRouteTablePropagation", "AssociateTransitGatewayRouteTable", "CreateTags",
			},
		}, {
			text:    "Name another table: the provider checks that one, leaves the old, and joins the new.",
			kubectl: patch("tgwattach", attachment.Name, "associationRouteTableId: "+fixtures.StagingRouteTable),
			writes:  []string{"DisassociateTransitGatewayRouteTable", "AssociateTransitGatewayRouteTable"},
		}},
	}
}

func rollout() story {
	const good, broken = "v2.1.0-eksbuild.1", "v2.2.0-eksbuild.1"
	production := &eksv1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{Name: "s3-production"}}
	pinAll := func(version string) [][]string {
		return [][]string{{"patch", "eksaddon", "s3-production", "s3-staging", "s3-dev", "--type=merge", "-p", "spec: {forProvider: {addonVersion: " + version + "}}"}}
	}
	return story{
		title: "A broken release that reaches every cluster",
		problem: "Users saw a new version of an add-on reach a whole fleet within an hour, broken or not.\n" +
			"Here each cluster waits until the one before has proven the version.",
		service: awssim.EKS, kind: "eksaddon", resource: production, selector: "wave",
		steps: []step{{
			text: "Install an add-on in three clusters. For the demo, shorten the soak and drop the window.",
			kubectl: slices.Concat(apply("examples/addon/rollout.yaml"),
				patch("eksaddon", "s3-staging", "rollout: {soak: 2s}"), patch("eksaddon", "s3-production", "rollout: {soak: 2s, window: null}")),
			writes: []string{"CreateAddon", "CreateAddon", "CreateAddon"},
		}, {
			text:    "Pin a new version everywhere. It reaches dev, then staging, then production.",
			kubectl: pinAll(good),
			reached: func() bool { return production.Status.AtProvider.AddonVersion == good },
			writes:  []string{"UpdateAddon", "UpdateAddon", "UpdateAddon"},
		}, {
			text: "Pin a release that turns out broken. It stops at dev, and the other two stay healthy.",
			kubectl: slices.Concat(pinAll(broken), [][]string{
				{"wait", "eksaddon", "s3-staging", "--for=jsonpath={.status.rollout.waitingFor}=CanaryFailed"},
			}),
			waiting: true,
			writes:  []string{"UpdateAddon"},
		}, {
			text:    "Revert the commit. Nothing delays a downgrade, so dev recovers at once.",
			kubectl: slices.Concat(pinAll(good), [][]string{{"wait", "eksaddon", "s3-dev", "--for=condition=Ready"}}),
			writes:  []string{"UpdateAddon"},
		}},
	}
}

func renewed(cert *acmv1alpha1.Certificate) func() bool {
	return func() bool { return cert.GetCondition(acmv1alpha1.TypeRenewed).Reason == acmv1alpha1.ReasonRenewed }
}

func apply(file string) [][]string { return [][]string{{"apply", "-f", file}} }

func patch(kind, name, fields string) [][]string {
	return [][]string{{"patch", kind, name, "--type=merge", "-p", "spec: {forProvider: {" + fields + "}}"}}
}
