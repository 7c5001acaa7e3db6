package migrate

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
)

const privateKey = "MIGHAgEAMBMGByqGSM49"

func convert(text string, o Options) (Result, error) {
	return Convert([]manifest.Input{{Name: "in.yaml", Text: []byte(text)}}, o)
}

func testdata(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var update = flag.Bool("update", false, "write the expected output in testdata")

// expectFile compares the output, followed by the notes, with a file.
func expectFile(t *testing.T, in, want string, o Options) {
	t.Helper()
	got, err := convert(testdata(t, in), o)
	for _, note := range got.Notes {
		got.YAML = fmt.Appendf(got.YAML, "# %s\n", note)
	}
	if err == nil && *update {
		err = os.WriteFile(filepath.Join("testdata", want), got.YAML, 0o600)
	}
	if diff := cmp.Diff(testdata(t, want), string(got.YAML)); diff != "" || err != nil {
		t.Errorf("error %v, and -want, +got:\n%s", err, diff)
	}
}

func TestPeers(t *testing.T) {
	for _, peer := range []string{"upjet", "upjet-namespaced", "community"} {
		t.Run(peer, func(t *testing.T) { expectFile(t, peer+".yaml", peer+".want.yaml", Options{Namespace: "platform"}) })
	}
}

// peerManifest returns an object with an external name, and further fields of its spec.
func peerManifest(apiVersion, kind, spec string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: x, annotations: {crossplane.io/external-name: id}}, spec: {%s}}", apiVersion, kind, spec)
}

func certificate(spec string) string {
	return peerManifest("acm.aws.upbound.io/v1beta2", "Certificate", spec)
}

func TestSpecs(t *testing.T) {
	const (
		bare   = "forProvider: {region: us-east-1}"
		orphan = "managementPolicies: [Observe, Create, Update], " + bare
	)
	cases := map[string]struct {
		in string
		// want is the spec under --manage, whose policies are full control unless it says otherwise.
		want  string
		notes []string
	}{
		"Orphan":        {in: certificate("deletionPolicy: Orphan, " + bare), want: orphan},
		"WithoutDelete": {in: certificate("managementPolicies: [Observe, LateInitialize], " + bare), want: orphan, notes: []string{"did not allow Update"}},
		"Window": {
			in:   certificate("forProvider: {region: us-east-1, earlyRenewalDuration: 36h}"),
			want: "forProvider: {region: us-east-1, renewal: {renewBefore: 36h0m0s}}",
		},
		"WindowInMonths": {in: certificate("forProvider: {region: us-east-1, earlyRenewalDuration: P2M}"), want: bare, notes: []string{"earlyRenewalDuration"}},
		"Imported": {
			in:   certificate("initProvider: {privateKeyWo: " + privateKey + "}, forProvider: {region: us-east-1, certificateBody: b, privateKeyWo: " + privateKey + "}"),
			want: bare, notes: []string{"spec.initProvider.privateKeyWo", "certificateBody", "spec.forProvider.privateKeyWo"},
		},
		"ImportedName": {
			in:   strings.TrimSuffix(certificate("forProvider: {region: us-east-1, domainName: server, keyAlgorithm: RSA_2048}"), "}") + ", status: {atProvider: {type: IMPORTED}}}",
			want: bare, notes: []string{"domainName is dropped", "keyAlgorithm is dropped"},
		},
		"Refused": {
			in:   certificate("forProvider: {region: us-east-1, domainName: server, tags: {'aws:a': b}}"),
			want: "forProvider: {region: us-east-1, domainName: server}", notes: []string{"tags[aws:a]", "spec.forProvider.domainName is not in the required form"},
		},
		"UnknownFields": {
			in:   certificate("publishConnectionDetailsTo: {name: s}, forProvider: {region: us-east-1, options: {export: ENABLED, future: 1}}"),
			want: "forProvider: {region: us-east-1, options: {export: ENABLED}}", notes: []string{"spec.publishConnectionDetailsTo", "spec.forProvider.options.future"},
		},
		"InitProvider": {
			in:   certificate("initProvider: {domainName: a.example, certificateAuthorityArnRef: {name: ca}, tags: {a: b}}, forProvider: {region: us-east-1, domainName: b.example}"),
			want: "forProvider: {region: us-east-1, domainName: b.example, certificateAuthorityArnRef: {name: ca}}", notes: []string{"initProvider.domainName", "initProvider.tags"},
		},
		"ConnectionSecret": {
			in:   certificate("writeConnectionSecretToRef: {namespace: other, name: s}, " + bare),
			want: "writeConnectionSecretToRef: {name: s}, " + bare, notes: []string{"writeConnectionSecretToRef.namespace"},
		},
		"CommunityCertificate": {
			in: peerManifest("acm.aws.crossplane.io/v1beta1", "Certificate", `forProvider: {region: us-east-1, tags: [{key: "on", value: "010"}],
				certificateAuthorityARNSelector: {matchLabels: {a: b}}, domainValidationOptions: [{domainName: a.example, validationDomain: b.example}]}`),
			want: `forProvider: {region: us-east-1, tags: {"on": "010"},
				certificateAuthorityArnSelector: {matchLabels: {a: b}}, validationOption: [{domainName: a.example, validationDomain: b.example}]}`,
		},
		"CommunityAddon": {
			in:   peerManifest("eks.aws.crossplane.io/v1alpha1", "Addon", "forProvider: {region: us-east-1, serviceAccountRoleARN: 'arn:aws:iam::111122223333:role/a', clusterNameRef: {name: c}}"),
			want: "forProvider: {region: us-east-1, serviceAccountRoleArn: 'arn:aws:iam::111122223333:role/a', clusterNameRef: {name: c}}",
		},
		"References": {
			in: peerManifest("ec2.aws.m.upbound.io/v1beta1", "TransitGatewayVPCAttachment",
				"forProvider: {region: us-east-1, subnetIdRefs: [{name: a, policy: {resolve: Always}}], vpcIdSelector: {matchControllerRef: true}}"),
			want:  "forProvider: {region: us-east-1, subnetIdRefs: [{name: a, policy: {resolve: Always}}], vpcIdSelector: {matchControllerRef: true}}",
			notes: []string{"vpcIdSelector needs attention"},
		},
		"Metadata": {
			in: `{apiVersion: acm.aws.upbound.io/v1beta2, kind: Certificate, spec: {` + bare + `}, metadata: {name: x, ownerReferences: [{kind: Site, name: shop, controller: true}],
				annotations: {crossplane.io/paused: "true", kubectl.kubernetes.io/last-applied-configuration: ` + privateKey + `}}}`,
			want: bare, notes: []string{"crossplane.io/paused", "Site shop controls it", "no crossplane.io/external-name"},
		},
		"CopyOfTheManifest": {
			in: strings.Replace(certificate(bare), "annotations: {",
				`annotations: {kapp.k14s.io/original: '{"privateKeyWo": "-----BEGIN PRIVATE KEY-----\n`+privateKey+`"}', `, 1),
			want: bare, notes: []string{"kapp.k14s.io/original"},
		},
		"FilledDefaults": {
			in: peerManifest("ec2.aws.upbound.io/v1beta1", "TransitGatewayVPCAttachment",
				"forProvider: {region: us-east-1, transitGatewayDefaultRouteTableAssociation: false, transitGatewayDefaultRouteTablePropagation: true}"),
			want: "forProvider: {region: us-east-1, transitGatewayDefaultRouteTableAssociation: false}", notes: []string{"Propagation: true is dropped"},
		},
		"AddonFromGit": {in: "{apiVersion: eks.aws.upbound.io/v1beta1, kind: Addon, metadata: {name: x}, spec: {" + bare + "}}", want: bare},
		"OtherKinds": {
			in:   "{apiVersion: cert-manager.io/v1, kind: Certificate}\n---\n{apiVersion: v1, kind: Secret, data: {key: " + privateKey + "}}\n---\n" + certificate(bare),
			want: bare, notes: []string{"document 1 (Certificate): skipped", "document 2 (Secret): skipped"},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			result, err := convert(tc.in, Options{Manage: true})
			if err != nil {
				t.Fatal(err)
			}
			var got struct{ Spec fields }
			want := fields{"managementPolicies": []any{"*"}}
			if err := errors.Join(yaml.Unmarshal(result.YAML, &got), yaml.Unmarshal([]byte("{"+tc.want+"}"), &want)); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got.Spec); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
			if !slices.EqualFunc(result.Notes, tc.notes, strings.Contains) {
				t.Errorf("want notes on %q, got %q", tc.notes, result.Notes)
			}
			if strings.Contains(string(result.YAML)+fmt.Sprint(result.Notes), privateKey) {
				t.Error("the private key is printed")
			}
		})
	}
}

func TestExternalNameIsTakenFromStatus(t *testing.T) {
	in := strings.Replace(certificate("forProvider: {region: us-east-1}"), "external-name: id}}", `external-name: ""}}, status: {atProvider: {arn: "arn:shown"}}`, 1)
	if result, err := convert(in, Options{}); err != nil || !strings.Contains(string(result.YAML), "external-name: arn:shown") {
		t.Errorf("want the ARN as the external name, got %v and:\n%s", err, result.YAML)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := testdata(t, "community.yaml")
	want, err := convert(clean, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var values []string
	for document := range strings.SplitSeq(clean, "---\n") {
		value, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, string(value))
	}
	list := `{"apiVersion": "v1", "kind": "List", "items": [` + strings.Join(values, ",\n\t") + "]}"
	yamlList, listErr := yaml.JSONToYAML([]byte(list))
	powerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err := errors.Join(listErr, err); err != nil {
		t.Fatal(err)
	}

	for name, text := range map[string]string{
		"Windows":          "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"OldMac":           strings.ReplaceAll(clean, "\n", "\r"),
		"UTF16":            powerShell,
		"Helm":             "---\n# Source: a\n---\n" + strings.ReplaceAll(clean, "---\n", "--- # next\n") + "---\n\n",
		"YAMLList":         string(yamlList),
		"JSONList":         strings.ReplaceAll(list, "/", `\/`),
		"JSONLines":        strings.Join(values, "\n"),
		"JSONBetweenRules": strings.Join(values, "\n---\n"),
	} {
		got, err := convert(text, Options{})
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: error %v, -want, +got:\n%s", name, err, diff)
		}
	}
}

func TestMalformedInput(t *testing.T) {
	good := certificate("forProvider: {region: r}") + "\n---\n"
	for want, text := range map[string]string{
		"there is no object in in.yaml":                                                 "# Nothing.\n",
		"in.yaml: the text is neither UTF-8":                                            "name: caf\xe9",
		"in.yaml, document 2: error converting YAML to JSON: yaml: mapping values":      good + "a: b: c",
		"in.yaml, document 2: it is not a Kubernetes object":                            good + privateKey,
		"document 1, item 1: it is not a Kubernetes object":                             "{apiVersion: v1, kind: List, items: [1]}",
		"it is Terraform's, and migrate":                                                `{"version": 4, "terraform_version": "1.9.0", "resources": []}`,
		"yaml: cannot decode !!str":                                                     "a: !!int " + privateKey,
		"yaml: unknown anchor":                                                          "a: *" + privateKey,
		"yaml: invalid map key":                                                         "c: {{a: " + privateKey + "}: b}",
		"spec.forProvider.region is missing":                                            certificate(""),
		"spec.forProvider.domainName cannot be of type array":                           certificate("forProvider: {region: r, domainName: [" + privateKey + "]}"),
		"spec.forProvider.tags[0] needs a key":                                          certificate("forProvider: {region: r, tags: [a]}"),
		"document 2 (Certificate x): it would get the same name as in.yaml, document 1": good + good,
	} {
		got, err := convert(text, Options{})
		if message := fmt.Sprint(err); !strings.Contains(message, want) || strings.Contains(message, privateKey[:7]) || got.YAML != nil {
			t.Errorf("want no output and an error with %q, got %q and %v", want, got.YAML, err)
		}
	}
}

// FuzzConvert checks that any input gives either an error or manifests that parse.
func FuzzConvert(f *testing.F) {
	f.Add(certificate("forProvider: {region: r, options: [], tags: [{key: a}]}"))
	f.Add(peerManifest("ec2.aws.crossplane.io/v1alpha1", "TransitGatewayVPCAttachment", "forProvider: {region: r, options: {}, tagSpecifications: [{tags: []}]}"))
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := convert(text, Options{}); err == nil && got.YAML != nil {
			if err := new(manifest.Set).Add(manifest.Input{Text: got.YAML}); err != nil {
				t.Errorf("the output does not parse: %v", err)
			}
		}
	})
}
