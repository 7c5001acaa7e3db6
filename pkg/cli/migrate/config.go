package migrate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// peerConfig has the fields of both peers' configs.
type peerConfig struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Status          json.RawMessage   `json:"status"`
	Spec            struct {
		Credentials     v1alpha1.Credentials  `json:"credentials"`
		Endpoint        *peerEndpoint         `json:"endpoint"`
		AssumeRoleChain []v1alpha1.AssumeRole `json:"assumeRoleChain"`

		// The community provider has one role, in either of two spellings.
		AssumeRole                *v1alpha1.AssumeRole      `json:"assumeRole"`
		AssumeRoleARN             v1alpha1.RoleARN          `json:"assumeRoleARN"`
		ExternalID                string                    `json:"externalID"`
		AssumeRoleWithWebIdentity *v1alpha1.WebIdentityRole `json:"assumeRoleWithWebIdentity"`
	} `json:"spec"`
}

type peerEndpoint struct {
	URL struct {
		Type   string `json:"type"`
		Static string `json:"static"`
	} `json:"url"`
	// Services limits it to some of upjet's kinds.
	Services []string `json:"services"`
}

// harmless are the fields whose loss gives a config no further reach.
var harmless = []string{
	"spec.skip_", "spec.s3_use_path_style", "spec.reconciliationPolicy",
	"spec.credentials.env", "spec.credentials.fs", "spec.credentials.upbound", "spec.endpoint.",
}

// convertConfig skips a config that it could convert only by leaving out a part of who it is,
// or where it calls.
func (c *conversion) convertConfig(from peer) (client.Object, error) {
	var theirs peerConfig
	unknown, err := manifest.Decode(c.source.Object, &theirs)
	if err != nil {
		return nil, err
	}
	config, err := c.configFor(&theirs, from, unknown)
	var refusals []string
	if err == nil {
		refusals, err = refusalsOf(config)
	}
	if len(refusals) > 0 {
		err = errors.New("here " + strings.Join(refusals, ", and "))
	}
	if err != nil {
		c.notes = nil
		c.note("not converted: %v", err)
		return nil, nil
	}
	c.carryMetadata(config, &theirs.Metadata)
	return config, nil
}

func (c *conversion) configFor(theirs *peerConfig, from peer, unknown []string) (_ client.Object, err error) {
	for _, path := range unknown {
		if !slices.ContainsFunc(harmless, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			return nil, fmt.Errorf("%s has no equal, and may be a restriction", path)
		}
		c.note("%s is dropped: this provider has no such field", path)
	}
	spec := v1alpha1.ClusterProviderConfigSpec{AccountSettings: v1alpha1.AccountSettings{AssumeRoleChain: rolesOf(theirs)}}
	if spec.Credentials, err = c.credentialsOf(theirs, len(spec.AssumeRoleChain) > 0); err != nil {
		return nil, err
	}
	if spec.Endpoint, err = c.endpointOf(theirs.Spec.Endpoint); err != nil {
		return nil, err
	}

	switch {
	case from == upjetNamespaced && theirs.Kind == v1alpha1.ProviderConfigGroupVersionKind.Kind:
		return localConfig(spec, theirs.Metadata.Namespace)
	case from == upjetNamespaced:
	case c.Namespace == "":
		return nil, errors.New("only cluster-scoped resources can use it, and every namespace could use a ClusterProviderConfig; give --namespace, which alone is then allowed")
	default:
		spec.AllowedNamespaces = []string{c.Namespace}
		c.note("whoever can create resources in the namespace %s can use it; add any other to spec.allowedNamespaces", c.Namespace)
	}
	config := &v1alpha1.ClusterProviderConfig{Spec: spec}
	config.SetGroupVersionKind(v1alpha1.ClusterProviderConfigGroupVersionKind)
	return config, nil
}

func rolesOf(theirs *peerConfig) []v1alpha1.AssumeRole {
	spec := &theirs.Spec
	if spec.AssumeRole == nil && spec.AssumeRoleARN == "" {
		return spec.AssumeRoleChain
	}
	role := *cmp.Or(spec.AssumeRole, &v1alpha1.AssumeRole{})
	role.RoleARN, role.ExternalID = cmp.Or(role.RoleARN, spec.AssumeRoleARN), cmp.Or(role.ExternalID, spec.ExternalID)
	return append(spec.AssumeRoleChain, role)
}

// credentialsOf keeps only what the source reads.
func (c *conversion) credentialsOf(theirs *peerConfig, assumesRole bool) (v1alpha1.Credentials, error) {
	const injected = "InjectedIdentity"
	from, web := theirs.Spec.Credentials, theirs.Spec.AssumeRoleWithWebIdentity
	if from.Source == injected && web != nil && !assumesRole {
		from = v1alpha1.Credentials{Source: v1alpha1.SourceWebIdentity, WebIdentity: &v1alpha1.WebIdentity{WebIdentityRole: *web}}
	} else if web != nil {
		c.note("spec.assumeRoleWithWebIdentity is dropped, as the old provider does not use it here")
	}
	if from.Source == injected {
		from.Source = v1alpha1.SourceIRSA
		c.note("spec.credentials.source becomes IRSA; make it PodIdentity if that is how the pod gets its role")
	}

	ours := v1alpha1.Credentials{Source: from.Source}
	switch from.Source {
	case v1alpha1.SourceSecret:
		if ours.SecretRef = from.SecretRef; ours.SecretRef == nil {
			return ours, errors.New("spec.credentials.secretRef is missing")
		}
		return ours, nil
	case v1alpha1.SourceWebIdentity:
		if ours.WebIdentity = from.WebIdentity; ours.WebIdentity == nil {
			return ours, errors.New("spec.credentials.webIdentity is missing")
		}
		if t := ours.WebIdentity.TokenConfig; t != nil && (t.Source == v1alpha1.TokenSourceSecret && t.SecretRef == nil || t.Source == v1alpha1.TokenSourceFilesystem && t.Fs == nil) {
			return ours, errors.New("spec.credentials.webIdentity.tokenConfig does not say where the token is")
		} else if t != nil && t.Source == v1alpha1.TokenSourceSecret {
			return ours, nil
		}
	case v1alpha1.SourceIRSA, v1alpha1.SourcePodIdentity:
	default:
		return ours, fmt.Errorf("spec.credentials.source %.32q has no equal", from.Source)
	}
	c.note("it acts as this provider's pod, and no longer as the old one's; give that the same role or token, and no more")
	return ours, nil
}

func (c *conversion) endpointOf(theirs *peerEndpoint) (*v1alpha1.Endpoint, error) {
	if theirs == nil {
		return nil, nil
	}
	ourServices := []string{"acm", "ec2", "eks"}
	others := slices.DeleteFunc(slices.Clone(ourServices), func(s string) bool { return len(theirs.Services) == 0 || slices.Contains(theirs.Services, s) })
	switch {
	case theirs.URL.Type == "Auto" || len(others) == len(ourServices):
		c.note("spec.endpoint is dropped: it leaves the calls of these kinds to AWS's own endpoints")
		return nil, nil
	case theirs.URL.Type != "Static":
		return nil, fmt.Errorf("spec.endpoint.url.type %.32q has no equal", theirs.URL.Type)
	case len(others) > 0:
		return nil, errors.New("spec.endpoint.services leaves out " + explain.List(others) + ", and here an endpoint takes every call")
	case strings.ContainsAny(theirs.URL.Static, "@?"):
		return nil, errors.New("spec.endpoint.url.static has a user or a query, which may be a credential")
	}
	c.note("spec.endpoint takes every call here, those to STS and Route 53 too")
	return &v1alpha1.Endpoint{URL: theirs.URL.Static}, nil
}

// localConfig confines each Secret to the config's namespace, as upjet does whatever it names.
func localConfig(spec v1alpha1.ClusterProviderConfigSpec, namespace string) (client.Object, error) {
	const wayOut = "; make a ClusterProviderConfig that allows only its namespace, and name that in its resources"
	from, config := spec.Credentials, &v1alpha1.ProviderConfig{}
	ours := v1alpha1.LocalCredentials{Source: from.Source}
	switch web := from.WebIdentity; {
	case spec.Endpoint != nil:
		return nil, errors.New("a ProviderConfig cannot have spec.endpoint here" + wayOut)
	case from.SecretRef != nil:
		ours.SecretRef = &v1alpha1.LocalSecretKey{Name: from.SecretRef.Name, Key: from.SecretRef.Key}
	case web != nil && web.TokenConfig != nil && web.TokenConfig.Source == v1alpha1.TokenSourceSecret:
		token := v1alpha1.LocalSecretKey{Name: web.TokenConfig.SecretRef.Name, Key: web.TokenConfig.SecretRef.Key}
		ours.WebIdentity = &v1alpha1.LocalWebIdentity{WebIdentityRole: web.WebIdentityRole, TokenConfig: v1alpha1.LocalTokenConfig{Source: v1alpha1.TokenSourceSecret, SecretRef: token}}
	default:
		return nil, errors.New("spec.credentials uses the pod's identity or files, which a ProviderConfig cannot here" + wayOut)
	}
	config.Namespace, config.Spec = namespace, v1alpha1.ProviderConfigSpec{AccountSettings: spec.AccountSettings, Credentials: ours}
	config.SetGroupVersionKind(v1alpha1.ProviderConfigGroupVersionKind)
	return config, nil
}
