package awssim

import (
	"fmt"
	"slices"
	"strings"
)

// DefaultKubernetesVersion is the version of a cluster that is seeded without one.
const DefaultKubernetesVersion = "1.31"

// An AddonOffer is an add-on in EKS's catalogue.
type AddonOffer struct {
	Name string
	// Namespace is where it is installed by default. Empty means kube-system.
	Namespace string
	// ServiceAccounts can have pod identity associations. None means no support.
	ServiceAccounts []string
	// Marketplace means that a vendor sells it through AWS Marketplace.
	Marketplace bool
	// Versions are listed in this order.
	Versions []AddonVersion
	// Schema, if set, checks a configuration that is a well-formed object. Its error
	// is the detail of EKS's "Json schema validation failed". It is not published.
	Schema func(version, configuration string) error
}

// An AddonVersion is one version of an add-on.
type AddonVersion struct {
	Version string
	// Kubernetes lists the cluster versions that it runs on, DefaultFor those on
	// which it is the default.
	Kubernetes, DefaultFor []string
	// LeastPlatform is the lowest platform version that it runs on, such as 4 for eks.4.
	LeastPlatform int
	// Broken means that a create or an update with it succeeds, and leaves the add-on DEGRADED.
	Broken bool
	// Schema is the JSON Schema that EKS publishes and enforces. Empty allows any object,
	// and one that does not compile is only published.
	Schema string
}

// DefaultCatalogue returns the catalogue that a Server starts with. A star marks the default
// for a Kubernetes version. Only eks-pod-identity-agent and metrics-server have schemas,
// which know a few of the real keys.
func DefaultCatalogue() []AddonOffer {
	return []AddonOffer{
		{Name: vpcCNI, ServiceAccounts: []string{"aws-node"}, Versions: []AddonVersion{
			offered("v1.21.1-eksbuild.1", "1.31 1.32 1.33"),
			offered("v1.20.4-eksbuild.14", "1.30 1.31 1.32 1.33*"),
			offered("v1.20.4-eksbuild.9", "1.30 1.31 1.32* 1.33"),
			offered("v1.19.2-eksbuild.1", "1.30 1.31 1.32 1.33"),
			offered("v1.19.0-eksbuild.1", "1.30 1.31* 1.32 1.33"),
			offered("v1.18.6-eksbuild.1", "1.30* 1.31 1.32"),
			offered("v1.17.1-eksbuild.1", "1.30 1.31"),
		}},
		{Name: "coredns", Versions: []AddonVersion{
			offered("v1.12.1-eksbuild.2", "1.33*"),
			offered("v1.11.4-eksbuild.2", "1.30 1.31 1.32* 1.33"),
			offered("v1.11.3-eksbuild.1", "1.30 1.31* 1.32"),
			offered("v1.11.1-eksbuild.9", "1.30* 1.31"),
		}},
		{Name: "kube-proxy", Versions: []AddonVersion{
			offered("v1.33.0-eksbuild.2", "1.33*"),
			offered("v1.32.0-eksbuild.2", "1.32* 1.33"),
			offered("v1.31.2-eksbuild.3", "1.31* 1.32 1.33"),
			offered("v1.30.6-eksbuild.3", "1.30* 1.31 1.32"),
		}},
		{Name: "aws-ebs-csi-driver", ServiceAccounts: []string{"ebs-csi-controller-sa"}, Versions: []AddonVersion{
			offered("v1.38.1-eksbuild.1", "1.30 1.31 1.32* 1.33*"),
			offered("v1.37.0-eksbuild.1", "1.30* 1.31* 1.32 1.33"),
		}},
		{Name: podIdentityAgent, Versions: withSchema(podIdentityAgentSchema,
			offered("v1.3.4-eksbuild.1", "1.30* 1.31* 1.32* 1.33*"),
			offered("v1.2.0-eksbuild.1", "1.30 1.31 1.32 1.33"),
			offered("v1.1.0-eksbuild.1", "1.30 1.31 1.32 1.33"),
			offered("v1.0.0-eksbuild.1", "1.30 1.31 1.32"),
		)},
		{Name: "metrics-server", Versions: withSchema(metricsServerSchema,
			offered("v0.8.0-eksbuild.1", "1.31 1.32* 1.33*"),
			offered("v0.7.2-eksbuild.1", "1.30* 1.31* 1.32 1.33"),
		)},
		{Name: "aws-efs-csi-driver", ServiceAccounts: []string{"efs-csi-controller-sa"}, Versions: []AddonVersion{
			offered("v2.1.4-eksbuild.1", "1.30* 1.31* 1.32* 1.33*"),
		}},
		{Name: "aws-mountpoint-s3-csi-driver", Versions: []AddonVersion{
			broken(offered("v2.2.0-eksbuild.1", "1.30 1.31 1.32 1.33")),
			offered("v2.1.0-eksbuild.1", "1.30 1.31 1.32 1.33"),
			offered("v2.0.0-eksbuild.1", "1.30* 1.31* 1.32* 1.33*"),
		}},
		{Name: "snapshot-controller", Versions: []AddonVersion{
			offered("v8.2.0-eksbuild.1", "1.30* 1.31* 1.32* 1.33*"),
		}},
		{Name: "amazon-cloudwatch-observability", Namespace: "amazon-cloudwatch", ServiceAccounts: []string{"cloudwatch-agent"}, Versions: []AddonVersion{
			offered("v4.0.0-eksbuild.1", "1.30* 1.31* 1.32* 1.33*"),
		}},
	}
}

const (
	vpcCNI           = "vpc-cni"
	podIdentityAgent = "eks-pod-identity-agent"
)

func offered(version, kubernetes string) AddonVersion {
	v := AddonVersion{Version: version}
	for field := range strings.FieldsSeq(kubernetes) {
		minor, isDefault := strings.CutSuffix(field, "*")
		v.Kubernetes = append(v.Kubernetes, minor)
		if isDefault {
			v.DefaultFor = append(v.DefaultFor, minor)
		}
	}
	return v
}

func broken(v AddonVersion) AddonVersion {
	v.Broken = true
	return v
}

// SetCatalogue replaces the catalogue of all regions. Do not change it afterwards.
func (s *Server) SetCatalogue(offers []AddonOffer) {
	defer s.lock()()
	s.catalogue = slices.Clone(offers)
}

// offer returns an offer with no versions for an unknown name.
func (s *Server) offer(name string) AddonOffer {
	for _, o := range s.catalogue {
		if o.Name == name {
			return o
		}
	}
	return AddonOffer{Name: name}
}

func (o AddonOffer) namespace() string { return choose(o.Namespace == "", "kube-system", o.Namespace) }

func (o AddonOffer) versionsFor(kubernetes string) []AddonVersion {
	return slices.DeleteFunc(slices.Clone(o.Versions), func(v AddonVersion) bool {
		return kubernetes != "" && !slices.Contains(v.Kubernetes, kubernetes)
	})
}

// version returns the zero value for one that is not in the catalogue.
func (o AddonOffer) version(name string) AddonVersion {
	if i := slices.IndexFunc(o.Versions, func(v AddonVersion) bool { return v.Version == name }); i >= 0 {
		return o.Versions[i]
	}
	return AddonVersion{}
}

func (o AddonOffer) defaultFor(kubernetes string) string {
	for _, v := range o.Versions {
		if slices.Contains(v.DefaultFor, kubernetes) {
			return v.Version
		}
	}
	return ""
}

var catalogueListing = listing{"maxResults", "nextToken", 1, 100, codeInvalidParam, codeInvalidParam}

func (q *request) describeAddonVersions() (any, *apiError) {
	name, kubernetes := q.params["addonName"], q.params["kubernetesVersion"]
	offers := slices.SortedFunc(slices.Values(q.s.catalogue), func(a, b AddonOffer) int { return strings.Compare(a.Name, b.Name) })
	offers = slices.DeleteFunc(offers, func(o AddonOffer) bool { return name != "" && o.Name != name })
	page, next, err := paginate(q, catalogueListing, offers, false, func(o AddonOffer) string { return o.Name }, func(o AddonOffer) object {
		versions := o.versionsFor(kubernetes)
		if len(versions) == 0 {
			return nil
		}
		if q.s.behavior.EKS.ReverseVersions {
			slices.Reverse(versions)
		}
		info := object{
			"addonName": o.Name, "defaultNamespace": o.namespace(), "owner": "aws", "publisher": EKS,
			"addonVersions": listOf(versions, func(v AddonVersion) object { return v.describe(kubernetes) }),
		}
		if o.Marketplace {
			info["publisher"], _, _ = strings.Cut(o.Name, "_")
			info["owner"], info["marketplaceInformation"] = "aws-marketplace", object{"productId": "prod-" + o.Name}
		}
		return info
	})
	return object{"addons": page, "nextToken": next}, err
}

func (v AddonVersion) describe(kubernetes string) object {
	return object{
		"addonVersion": v.Version, "architecture": []string{"amd64", "arm64"},
		"compatibilities": listOf(choose(kubernetes == "", v.Kubernetes, []string{kubernetes}), func(k string) object {
			return object{"clusterVersion": k, "platformVersions": []string{choose(v.LeastPlatform == 0, "*", fmt.Sprintf("eks.%d+", v.LeastPlatform))}, "defaultVersion": slices.Contains(v.DefaultFor, k)}
		}),
	}
}
