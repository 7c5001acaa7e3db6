package migrate

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

func TestConfigs(t *testing.T) {
	const (
		legacy  = "aws.upbound.io/v1beta1, kind: ProviderConfig"
		cluster = "aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig"
		tenant  = "aws.m.upbound.io/v1beta1, kind: ProviderConfig"
		old     = "aws.crossplane.io/v1beta1, kind: ProviderConfig"

		role     = "roleARN: 'arn:aws:iam::111122223333:role/a'"
		keys     = "credentials: {source: Secret, secretRef: {namespace: system, name: aws, key: ini}}"
		chain    = "assumeRoleChain: [{" + role + ", externalID: ours, tags: [{key: a, value: b}], transitiveTagKeys: [a]}]"
		confined = ", allowedNamespaces: [platform]"

		onePlace, newPod, refused = "in the namespace platform", "acts as this provider's pod", "not converted"
	)
	for name, tc := range map[string]struct {
		kind, in string
		// want is the spec, or empty if the config is not converted.
		want  string
		notes []string
	}{
		"Legacy":      {legacy, keys + ", " + chain, keys + ", " + chain + confined, []string{onePlace}},
		"IRSA":        {cluster, "credentials: {source: IRSA}, skip_region_validation: true", "credentials: {source: IRSA}", []string{"skip_region_validation", newPod}},
		"PodIdentity": {cluster, "credentials: {source: PodIdentity, secretRef: {name: unused}}", "credentials: {source: PodIdentity}", []string{newPod}},
		"WebIdentity": {cluster, "credentials: {source: WebIdentity, webIdentity: {" + role + ", tokenConfig: {source: Filesystem, fs: {path: /token}}}}",
			"credentials: {source: WebIdentity, webIdentity: {" + role + ", tokenConfig: {source: Filesystem, fs: {path: /token}}}}", []string{newPod}},
		"Upbound":      {cluster, "credentials: {source: Upbound}", "", []string{`"Upbound" has no equal`}},
		"UnknownField": {cluster, keys + ", assumeRoleChain: [{" + role + ", policy: narrow}]", "", []string{"assumeRoleChain[0].policy has no equal"}},
		"BadRole":      {cluster, keys + ", assumeRoleChain: [{}]", "", []string{"assumeRoleChain[0].roleARN"}},

		"Endpoint":        {cluster, keys + ", endpoint: {url: {type: Static, static: 'https://aws.example'}}", keys + ", endpoint: {url: 'https://aws.example'}", []string{"STS"}},
		"OtherServices":   {cluster, keys + ", endpoint: {services: [s3], url: {type: Static, static: 'https://s3.example'}}", keys, []string{"spec.endpoint is dropped"}},
		"SomeServices":    {cluster, keys + ", endpoint: {services: [acm], url: {type: Static, static: 'https://aws.example'}}", "", []string{"leaves out"}},
		"DynamicEndpoint": {cluster, keys + ", endpoint: {url: {type: Dynamic, dynamic: {host: example}}}", "", []string{refused}},
		"Password":        {cluster, keys + ", endpoint: {url: {type: Static, static: 'https://me:" + privateKey + "@aws.example'}}", "", []string{"may be a credential"}},

		"Tenant": {tenant, keys + ", " + chain, "credentials: {source: Secret, secretRef: {name: aws, key: ini}}, " + chain, nil},
		"TenantToken": {tenant, "credentials: {source: WebIdentity, webIdentity: {" + role + ", tokenConfig: {source: Secret, secretRef: {namespace: x, name: t, key: k}}}}",
			"credentials: {source: WebIdentity, webIdentity: {" + role + ", tokenConfig: {source: Secret, secretRef: {name: t, key: k}}}}", nil},
		"TenantAsThePod": {tenant, "credentials: {source: IRSA}", "", []string{"the pod's identity"}},
		"TenantEndpoint": {tenant, keys + ", endpoint: {url: {type: Static, static: 'https://aws.example'}}", "", []string{"cannot have spec.endpoint"}},

		"CommunityRole": {old, keys + ", assumeRole: {" + role + "}, assumeRoleARN: loses, externalID: ours",
			keys + ", assumeRoleChain: [{" + role + ", externalID: ours}]" + confined, []string{onePlace}},
		"CommunityPod": {old, "credentials: {source: InjectedIdentity}", "credentials: {source: IRSA}" + confined, []string{"becomes IRSA", newPod, onePlace}},
		"CommunityWeb": {old, "credentials: {source: InjectedIdentity}, assumeRoleWithWebIdentity: {" + role + ", roleSessionName: ci}",
			"credentials: {source: WebIdentity, webIdentity: {" + role + ", roleSessionName: ci}}" + confined, []string{newPod, onePlace}},
		"CommunityEnvironment": {old, "credentials: {source: Environment, env: {name: KEYS}}", "", []string{`"Environment" has no equal`}},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := convert("{apiVersion: "+tc.kind+", metadata: {name: x, namespace: team}, spec: {"+tc.in+"}}", Options{Namespace: "platform"})
			var got struct {
				Kind     string
				Metadata struct{ Namespace string }
				Spec     fields
			}
			var want fields
			if tc.want != "" {
				err = errors.Join(err, yaml.Unmarshal([]byte("{"+tc.want+"}"), &want))
			}
			if err := errors.Join(err, yaml.Unmarshal(result.YAML, &got)); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got.Spec); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
			if local := got.Kind == "ProviderConfig" && got.Metadata.Namespace == "team"; want != nil && local != (tc.kind == tenant) {
				t.Errorf("the scope has changed: %+v", got)
			}
			expectNotes(t, tc.notes, result.Notes)
			if strings.Contains(fmt.Sprint(result.Notes), privateKey) {
				t.Error("a credential is printed")
			}
		})
	}
}

func TestClusterScopedConfigIsNotOpenedToAllNamespaces(t *testing.T) {
	result, err := convert("{apiVersion: aws.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: x}, spec: {credentials: {source: IRSA}}}", Options{})
	if err != nil || result.YAML != nil {
		t.Errorf("want no output, got %q and %v", result.YAML, err)
	}
	expectNotes(t, []string{"give --namespace"}, result.Notes)
}
