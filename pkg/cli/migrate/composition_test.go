package migrate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/yaml"
)

func TestStagesOfAComposition(t *testing.T) {
	for stage, o := range map[string]Options{"observe": {}, "manage": {Manage: true}, "drop": {Manage: true, DropTwins: true, Namespace: "platform"}} {
		t.Run(stage, func(t *testing.T) { expectFile(t, "composition.yaml", "composition."+stage+".yaml", o) })
	}
}

func composition(steps ...string) string {
	return "{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, metadata: {name: x}, spec: {pipeline: [" + strings.Join(steps, ", ") + "]}}"
}

func patchAndTransform(resources string) string {
	return "{step: pt, functionRef: {name: pt}, input: {apiVersion: pt.fn.crossplane.io/v1beta1, kind: Resources, resources: [" + resources + "]}}"
}

func expectNotes(t *testing.T, want, got []string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("want notes on %q, got %q", want, got)
	}
}

func TestPatchPaths(t *testing.T) {
	const (
		oldCertificate = "apiVersion: acm.aws.upbound.io/v1beta1, kind: Certificate"
		attachment     = "apiVersion: ec2.aws.crossplane.io/v1alpha1, kind: TransitGatewayVPCAttachment"
		addon          = "apiVersion: eks.aws.crossplane.io/v1alpha1, kind: Addon"
		third          = `{type: ToCompositeFieldPath, fromFieldPath: "status.atProvider.domainValidationOptions[2].resourceRecordName", toFieldPath: status.a}`
	)
	to := func(path string) string { return `{fromFieldPath: a, toFieldPath: "` + path + `"}` }
	for name, tc := range map[string]struct{ base, patch, want, note string }{
		"Same":     {oldCertificate, to("spec.forProvider.subjectAlternativeNames[0]"), to("spec.forProvider.subjectAlternativeNames[0]"), ""},
		"Metadata": {oldCertificate, "{fromFieldPath: metadata.labels}", "{fromFieldPath: metadata.labels}", ""},
		"TagMap":   {oldCertificate, to("spec.forProvider.tags"), to("spec.forProvider.tags"), ""},
		"List":     {oldCertificate, to("spec.forProvider.options[0].export"), to("spec.forProvider.options.export"), ""},
		"Initial":  {oldCertificate, to("spec.initProvider.domainName"), to("spec.forProvider.domainName"), ""},
		"Brackets": {addon, to("spec[forProvider][serviceAccountRoleARN]"), to("spec.forProvider.serviceAccountRoleArn"), ""},
		"Implicit": {attachment, "{fromFieldPath: spec.forProvider.options.dnsSupport}", "{fromFieldPath: spec.forProvider.options.dnsSupport, toFieldPath: spec.forProvider.dnsSupport}", ""},
		"ImplicitOut": {addon, "{type: ToCompositeFieldPath, fromFieldPath: status.atProvider.addonARN}",
			"{type: ToCompositeFieldPath, fromFieldPath: status.atProvider.arn, toFieldPath: status.atProvider.addonARN}", ""},
		"Combine": {attachment, "{type: CombineToComposite, toFieldPath: status.a, combine: {variables: [{fromFieldPath: status.atProvider.vpcID}]}}",
			"{type: CombineToComposite, toFieldPath: status.a, combine: {variables: [{fromFieldPath: status.atProvider.vpcId}]}}", ""},
		"AddonTags":   {addon, to("spec.forProvider.tags"), to("spec.forProvider.tags"), ""},
		"ThirdRecord": {oldCertificate, third, third, "one entry for each DNS record"},
		"NoEqual":     {oldCertificate, to("spec.forProvider.earlyRenewalDuration"), "", "earlyRenewalDuration needs a hand"},
		"TagList":     {attachment, to("spec.forProvider.tags"), "", "tags needs a hand"},
		"UnknownTag":  {attachment, to("spec.forProvider.tags[3].value"), "", "tags[3].value needs a hand"},
		"Whole":       {addon, to("spec.forProvider"), to("spec.forProvider"), "patched as a whole"},
	} {
		t.Run(name, func(t *testing.T) {
			in := composition(patchAndTransform(fmt.Sprintf("{name: r, base: {%s, spec: {forProvider: {region: us-east-1}}}, patches: [%s]}", tc.base, tc.patch)))
			result, err := convert(in, Options{Manage: true, DropTwins: true, Namespace: "platform"})
			var got struct {
				Spec struct {
					Pipeline []struct {
						Input struct{ Resources []struct{ Patches []fields } }
					}
				}
			}
			var want []fields
			if err != nil || yaml.Unmarshal(result.YAML, &got) != nil || tc.want != "" && yaml.Unmarshal([]byte("["+tc.want+"]"), &want) != nil {
				t.Fatal(err)
			}
			// The first two keep the external name.
			if diff := cmp.Diff(want, got.Spec.Pipeline[0].Input.Resources[0].Patches[2:], cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
			expectNotes(t, slices.DeleteFunc([]string{tc.note, "first check that every twin"}, func(note string) bool { return note == "" }), result.Notes)
		})
	}
}

func TestPlacesThatNeedAHand(t *testing.T) {
	const (
		skipped     = "skipped"
		certificate = "{apiVersion: acm.aws.m.upbound.io/v1beta1, kind: Certificate, spec: {forProvider: {region: us-east-1}}}"
	)
	moved := patchAndTransform("{name: cert, base: " + certificate + "}")
	for name, tc := range map[string]struct {
		in    string
		notes []string
	}{
		"Template": {composition(`{step: go, input: {inline: {template: "---\napiVersion: eks.aws.upbound.io/v1beta1\nkind: Addon\n"}}}`),
			[]string{"step go: input.inline.template, line 3, needs a hand, as it has the kind Addon", skipped}},
		"KCL": {composition(`{step: kcl, input: {spec: {source: "import models.io.upbound.aws.v1beta1 as acm\n_c = acm.Certificate{}"}}}`),
			[]string{"input.spec.source, line 2, needs a hand", skipped}},
		"CertManager": {composition(`{step: go, input: {inline: {template: "apiVersion: cert-manager.io/v1\nkind: Certificate"}}}`), []string{skipped}},
		"Program":     {composition("{step: own, functionRef: {name: acme-network}}"), []string{"what acme-network composes", skipped}},
		"Wrapped": {composition(patchAndTransform("{name: o, base: {apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object, spec: {forProvider: {manifest: " + certificate + "}}}}")),
			[]string{"input.resources[0].base.spec.forProvider.manifest needs a hand", skipped}},
		"NamedLater": {composition(moved, "{step: order, functionRef: {name: function-sequencer}, input: {rules: [{sequence: [cert, listener]}]}}"),
			[]string{"input.rules[0].sequence[0], line 1, may mean the resource cert"}},
		"PatchedLater": {composition(moved, patchAndTransform("{name: cert, patches: []}")), []string{"may mean the resource cert"}},
		"PatchedDependant": {composition(moved, patchAndTransform("{name: route, base: {apiVersion: ec2.aws.m.upbound.io/v1beta1, kind: TransitGatewayRoute}, "+
			"patches: [{toFieldPath: spec.forProvider.transitGatewayAttachmentIdRef.name}]}")), []string{"resource route: spec.forProvider.transitGatewayAttachmentIdRef refers to an attachment"}},
		"Config": {composition(moved, patchAndTransform("{name: c, base: {apiVersion: aws.upbound.io/v1beta1, kind: ProviderConfig}}")), []string{"resource c: it needs a hand"}},
		"EmptySelector": {composition(patchAndTransform("{name: a, base: {apiVersion: ec2.aws.m.upbound.io/v1beta1, kind: TransitGatewayVPCAttachment, spec: {forProvider: " +
			"{region: us-east-1, vpcIdSelector: {matchControllerRef: true}, subnetIdSelector: {}, transitGatewayIdSelector: {}}}}, " +
			"patches: [{toFieldPath: spec.forProvider.subnetIdSelector.matchLabels.tier}]}")), []string{"transitGatewayIdSelector needs a hand"}},
		"Classic":            {"{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, spec: {resources: [{base: " + certificate + "}]}}", []string{"Set spec.mode to Pipeline"}},
		"ClassicWithoutOurs": {"{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, spec: {resources: []}}", []string{"none of the three kinds"}},
		"Pattern": {composition(moved, "{step: order, functionRef: {name: function-sequencer}, input: {rules: [{sequence: ['(cert|key)', 'cer.*']}]}}"),
			[]string{"sequence[0], line 1, may mean the resource cert"}},
		"Usage":    {"{apiVersion: protection.crossplane.io/v1beta1, kind: Usage, spec: {of: {apiVersion: eks.aws.upbound.io/v1beta1, kind: Addon}}}", []string{"spec.of needs a hand"}},
		"Role":     {"{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: [{apiGroups: [acm.aws.upbound.io], resources: [certificates]}]}", []string{"rules[0] needs a hand"}},
		"Accepter": {"{apiVersion: ec2.aws.upbound.io/v1beta1, kind: TransitGatewayVPCAttachmentAccepter}", []string{"gatewayOwner"}},
		"ACK":      {"{apiVersion: eks.services.k8s.aws/v1alpha1, kind: Addon}", []string{"provider import"}},
		"Eksctl":   {"{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig}", []string{"provider import"}},
		"Packaged": {strings.Replace(composition(moved), "name: x", "name: x, ownerReferences: [{kind: ConfigurationRevision, name: platform, controller: true}]", 1),
			[]string{"ConfigurationRevision platform controls it"}},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := convert(tc.in, Options{})
			if err != nil {
				t.Fatal(err)
			}
			// A Composition that is converted also gets a note that nothing may delete, which the stages' files have.
			expectNotes(t, tc.notes, slices.DeleteFunc(result.Notes, func(note string) bool { return strings.Contains(note, "until --drop-twins") }))
		})
	}
}

func TestNoPatchGivesDeleteBeforeTheTwinsAreDropped(t *testing.T) {
	// The counts are those of the three stages. In the second, deletionPolicy: Orphan outweighs the patch.
	for path, want := range map[string][3]int{
		"spec.managementPolicies": {0, 1, 1}, "spec[managementPolicies]": {0, 1, 1}, "spec[managementPolicies][0]": {0, 1, 1}, "spec[deletionPolicy]": {0, 0, 1},
	} {
		in := composition(patchAndTransform(`{name: r, base: {apiVersion: acm.aws.upbound.io/v1beta1, kind: Certificate}, patches: [{fromFieldPath: spec.wish, toFieldPath: "` + path + `"}]}`))
		for stage, o := range []Options{{}, {Manage: true}, {Manage: true, DropTwins: true}} {
			if result, err := convert(in, o); err != nil || strings.Count(string(result.YAML), "spec.wish") != want[stage] {
				t.Errorf("%s with %+v: want the patch %d times, got %v and:\n%s", path, o, want[stage], err, result.YAML)
			}
		}
	}
}

func TestSequenceFollowsTheResourceOnceItsTwinIsGone(t *testing.T) {
	in := composition(patchAndTransform("{name: cert, base: {apiVersion: acm.aws.m.upbound.io/v1beta1, kind: Certificate, spec: {forProvider: {region: us-east-1}}}}"),
		"{step: order, functionRef: {name: function-sequencer}, input: {apiVersion: sequencer.fn.crossplane.io/v1beta1, kind: Input, rules: [{sequence: [cert, listener]}]}}")
	result, err := convert(in, Options{Manage: true, DropTwins: true})
	if err != nil || !strings.Contains(string(result.YAML), "- cert-steady\n        - listener") {
		t.Errorf("want the sequence converted, got %v and:\n%s", err, result.YAML)
	}
	expectNotes(t, []string{"first check that every twin"}, result.Notes)
}

func TestCompositionIsNotConvertedTwice(t *testing.T) {
	if _, err := convert(testdata(t, "composition.observe.yaml"), Options{Manage: true}); !strings.Contains(fmt.Sprint(err), "convert the original") {
		t.Errorf("want a refusal, got %v", err)
	}
}

func TestDependants(t *testing.T) {
	for in, want := range map[[3]string]string{
		{"elbv2.aws.upbound.io", "LBListenerCertificate", "certificateArnRef: {name: www}"}:                     "spec.forProvider.certificateArnRef (www) refers to a Certificate",
		{"cloudfront.aws.m.upbound.io", "Distribution", "viewerCertificate: [{acmCertificateArnSelector: {}}]"}: "viewerCertificate[0].acmCertificateArnSelector refers",
		{"transfer.aws.upbound.io", "Server", "certificateRef: {name: ftp}"}:                                    "certificateRef (ftp)",
		{"ec2.aws.upbound.io", "TransitGatewayConnect", "transportAttachmentIdRef: {name: a}"}:                  "refers to an attachment",
		{"ec2.aws.upbound.io", "TransitGatewayRoute", "transitGatewayAttachmentIdSelector: {}"}:                 "refers to an attachment",
		{"ec2.aws.upbound.io", "TransitGatewayPeeringAttachmentAccepter", "transitGatewayAttachmentIdRef: {}"}:  "skipped",
		{"dms.aws.upbound.io", "Endpoint", "certificateArnRef: {name: own}"}:                                    "skipped",
		{"elbv2.aws.upbound.io", "LBListener", "certificateArn: arn"}:                                           "skipped",
	} {
		result, err := convert(peerManifest(in[0]+"/v1beta1", in[1], "forProvider: {"+in[2]+"}"), Options{})
		if err != nil || result.YAML != nil {
			t.Errorf("%s: want no output, got %q and %v", in[1], result.YAML, err)
		}
		expectNotes(t, []string{want}, result.Notes)
	}
}

func TestPatchOfTheWholeSpecIsRefused(t *testing.T) {
	in := composition(patchAndTransform("{name: r, base: {apiVersion: eks.aws.upbound.io/v1beta1, kind: Addon, spec: {forProvider: {region: us-east-1}}}, " +
		"patches: [{fromFieldPath: spec.all, toFieldPath: spec}]}"))
	if _, err := convert(in, Options{Manage: true, Namespace: "platform"}); err == nil || !strings.Contains(err.Error(), "patch of the whole spec") {
		t.Errorf("want a refusal, got %v", err)
	}
}
