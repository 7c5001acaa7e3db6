package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/migrate"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

// These describe the peers' schemas, which give nearly every field no more than a type.
type shape = *rapid.Generator[any]

func text(usual ...string) shape {
	return rapid.OneOf(rapid.SampledFrom(usual), rapid.SampledFrom(usual), rapid.SampledFrom([]string{"", "server", "aws:x", "Ünï code", strings.Repeat("a.", 1100)})).AsAny()
}

func listOf(item shape) shape { return rapid.SliceOfN(item, 0, 3).AsAny() }

func mapOf(value shape) shape {
	return rapid.MapOfN(rapid.SampledFrom([]string{"a", "", "aws:x", "steady.crossplane.io/uid"}), value, 0, 2).AsAny()
}

// object always has the members whose names end in *.
func object(members map[string]shape) shape {
	return rapid.Custom(func(t *rapid.T) any {
		o := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if field, required := strings.CutSuffix(name, "*"); rapid.Bool().Draw(t, name) || required {
				o[field] = members[name].Draw(t, field)
			}
		}
		return o
	})
}

func peerShapes() map[string]shape {
	type members = map[string]shape
	flag, region, domain, onOff := rapid.Bool().AsAny(), text("us-east-1"), text("example.org", "*.example.org"), text("enable")
	role, tags, tagList := text(cniRole), mapOf(text("b")), listOf(object(members{"key*": text("a"), "value*": text("b")}))
	policy := object(members{"resolve": rapid.Just[any]("Always"), "resolution": rapid.Just[any]("Optional")})
	ref := object(members{"name*": text("a"), "namespace": text("b"), "policy": policy})
	selector := object(members{"matchLabels": mapOf(text("b")), "matchControllerRef": flag, "namespace": text("b"), "policy": policy})
	validation := listOf(object(members{"domainName": domain, "validationDomain": domain}))
	network := func(more members) shape {
		maps.Copy(more, members{
			"region*": region, "subnetIds": listOf(text("subnet-0bbbbbbbbbbbbbbb1")), "subnetIdRefs": listOf(ref), "subnetIdSelector": selector,
			"vpcId": text("vpc-0aaaaaaaaaaaaaaa2"), "vpcIdRef": ref, "vpcIdSelector": selector, "transitGatewayId": text("tgw-0123456789abcdef0"), "transitGatewayIdSelector": selector,
		})
		return object(more)
	}
	return map[string]shape{
		"acm.aws.m.upbound.io/v1beta1 Certificate": object(members{
			"region*": region, "domainName": domain, "subjectAlternativeNames": listOf(domain), "keyAlgorithm": text("RSA_2048"), "validationMethod": text("DNS", "NONE"),
			"validationOption": validation, "options": object(members{"certificateTransparencyLoggingPreference": text("ENABLED"), "export": text("ENABLED")}),
			"certificateAuthorityArn": text(exampleCA), "certificateAuthorityArnRef": ref, "certificateAuthorityArnSelector": selector,
			"certificateBody": text("pem"), "earlyRenewalDuration": text("P30D", "1h"), "tags": tags,
		}),
		"acm.aws.crossplane.io/v1beta1 Certificate": object(members{
			"region*": region, "domainName*": domain, "subjectAlternativeNames": listOf(domain), "domainValidationOptions": validation,
			"certificateAuthorityARN": text(exampleCA), "certificateAuthorityARNSelector": selector, "tags*": tagList,
		}),
		"eks.aws.m.upbound.io/v1beta1 Addon": object(members{
			"region*": region, "addonName": text("vpc-cni"), "addonVersion": text("v1.0.0"), "clusterName": text("dev"), "clusterNameRef": ref, "clusterNameSelector": selector,
			"configurationValues": text("{}"), "namespaceConfig": object(members{"namespace": text("kube-system")}), "preserve": flag, "resolveConflictsOnUpdate": text("NONE"),
			"podIdentityAssociation": listOf(object(members{"roleArn": role, "serviceAccount": text("aws-node")})), "serviceAccountRoleArn": role, "tags": tags,
		}),
		"eks.aws.crossplane.io/v1alpha1 Addon": object(members{
			"region*": region, "addonName*": text("vpc-cni"), "clusterName": text("dev"), "resolveConflicts": text("NONE"), "serviceAccountRoleARN": role, "tags": tags,
		}),
		"ec2.aws.m.upbound.io/v1beta1 TransitGatewayVPCAttachment": network(members{
			"dnsSupport": onOff, "securityGroupReferencingSupport": onOff, "transitGatewayDefaultRouteTableAssociation": flag, "tags": tags,
		}),
		"ec2.aws.crossplane.io/v1alpha1 TransitGatewayVPCAttachment": network(members{
			"options": object(members{"dnsSupport": onOff, "ipv6Support": onOff}), "tags": tagList, "tagSpecifications": listOf(object(members{"tags": tagList})),
		}),
	}
}

func TestWhatAPeerAdmitsIsAdmittedOrNamed(t *testing.T) {
	t.Parallel()
	w, shapes := harness.New(t), peerShapes()
	topField := regexp.MustCompile(`^spec\.forProvider\.\w+`)
	admitted, named := 0, 0
	check := func(rt *rapid.T, kind string) {
		apiVersion, name, _ := strings.Cut(kind, " ")
		theirs, _ := json.Marshal(map[string]any{
			"apiVersion": apiVersion, "kind": name, "metadata": map[string]any{"name": "x"}, "spec": map[string]any{"forProvider": shapes[kind].Draw(rt, kind)},
		})
		result, err := migrate.Convert([]manifest.Input{{Text: theirs}}, migrate.Options{Manage: true})
		if err != nil {
			if !strings.Contains(err.Error(), "spec.forProvider.") {
				rt.Fatalf("the error names no field: %v", err)
			}
			return
		}
		ours := &unstructured.Unstructured{}
		if err := yaml.Unmarshal(result.YAML, ours); err != nil {
			rt.Fatal(err)
		}
		ours.SetNamespace(w.Namespace)
		err = w.Client.Create(t.Context(), ours, client.DryRunAll, client.FieldValidation("Strict"))
		said := fmt.Sprint(slices.DeleteFunc(result.Notes, func(note string) bool { return strings.Contains(note, "is dropped") }))
		refusal, refused := errors.AsType[*apierrors.StatusError](err)
		switch {
		case err == nil && !strings.Contains(said, "the API server refuses"):
			admitted++
			return
		case !refused || !apierrors.IsInvalid(err):
			rt.Fatalf("got the error %v, and the notes %s", err, said)
		}
		for _, cause := range refusal.ErrStatus.Details.Causes {
			if cause.Field != "<nil>" && !strings.Contains(said, topField.FindString(cause.Field)) {
				rt.Fatalf("%s: %.200s, and no note names that: %s", cause.Field, cause.Message, said)
			}
		}
		named++
	}
	rapid.Check(t, func(rt *rapid.T) {
		for _, kind := range slices.Sorted(maps.Keys(shapes)) {
			check(rt, kind)
		}
	})
	if admitted == 0 || named == 0 {
		t.Errorf("want some of each, got %d admitted and %d named", admitted, named)
	}
}
