package reference

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
)

// A Target is a sort of AWS resource that other providers manage. Its value is
// the Kind that all of them give it.
type Target string

// The targets.
const (
	Subnet                   Target = "Subnet"
	VPC                      Target = "VPC"
	TransitGateway           Target = "TransitGateway"
	TransitGatewayRouteTable Target = "TransitGatewayRouteTable"
	Cluster                  Target = "Cluster"
	Role                     Target = "Role"
	CertificateAuthority     Target = "CertificateAuthority"
)

// A row says where the objects of a target are, and what their IDs look like.
type row struct {
	target            Target
	service, resource string
	shape             *regexp.Regexp
	crossplane, ack   idReader
}

// The table is fixed: a kind and field of the user's choice would let a tenant
// read any object through our status.
var table = []row{
	{Subnet, "ec2", "subnets", ec2ID("subnet"), externalName, field("status", "subnetID")},
	{VPC, "ec2", "vpcs", ec2ID("vpc"), externalName, field("status", "vpcID")},
	{TransitGateway, "ec2", "transitgateways", ec2ID("tgw"), externalName, field("status", "transitGatewayID")},
	{TransitGatewayRouteTable, "ec2", "transitgatewayroutetables", ec2ID("tgw-rtb"), externalName, idReader{}},
	{Cluster, "eks", "clusters", clusterName, onceCreated(externalName, crossplaneARN), onceCreated(field("spec", "name"), ackARN)},
	{Role, "iam", "roles", regexp.MustCompile(`^arn:[a-z-]+:iam::\d{12}:role/\S+$`), crossplaneARN, ackARN},
	{CertificateAuthority, "acmpca", "certificateauthorities", regexp.MustCompile(`^arn:[a-z-]+:acm-pca:[a-z0-9-]+:\d{12}:certificate-authority/[\w-]+$`), externalName, ackARN},
}

// A cluster may be given by its ARN, which ends with its name.
var clusterName = regexp.MustCompile(`^(arn:[a-z-]+:eks:[a-z0-9-]+:\d{12}:cluster/)?[0-9A-Za-z][\w-]{0,99}$`)

// maxID is the length of AWS's longest ARN. In a pattern, such a bound compiles large.
const maxID = 2048

func (r row) wellFormed(id string) bool { return len(id) <= maxID && r.shape.MatchString(id) }

// same reports whether two values identify the same AWS resource.
func (r row) same(a, b string) bool {
	return a == b || r.target == Cluster && (strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a))
}

func ec2ID(prefix string) *regexp.Regexp {
	return regexp.MustCompile(`^` + prefix + `-[0-9a-f]{8,17}$`)
}

// A kind is one provider's API for a target.
type kind struct {
	row
	group      string
	namespaced bool
	id         idReader
}

// kinds returns those of provider-upjet-aws in both scopes, the community
// provider-aws, and ACK if it has one.
func (r row) kinds() []kind {
	kinds := []kind{
		{r, r.service + ".aws.upbound.io", false, r.crossplane},
		{r, r.service + ".aws.m.upbound.io", true, r.crossplane},
		{r, r.service + ".aws.crossplane.io", false, r.crossplane},
	}
	if r.ack.value != nil {
		kinds = append(kinds, kind{r, r.service + ".services.k8s.aws", true, r.ack})
	}
	return kinds
}

// IsTarget reports whether a reference can lead to objects of a kind.
func IsTarget(gk schema.GroupKind) bool {
	return slices.ContainsFunc(table, func(r row) bool {
		return slices.ContainsFunc(r.kinds(), func(k kind) bool { return k.String() == gk.String() })
	})
}

func (k *kind) String() string { return string(k.target) + "." + k.group }

// needsBody reports whether more than metadata is read of the kind's objects.
func (k *kind) needsBody() bool { return k.id.needsBody || k.target == CertificateAuthority }

// activation returns a digest of the fields that change when a CA becomes active. Its
// provider calls it Ready before that.
func (k *kind) activation(o metav1.Object) string {
	if k.target != CertificateAuthority {
		return ""
	}
	shown := field("status", "atProvider", "certificate").value(o) + field("status", "atProvider", "status").value(o) + field("status", "status").value(o)
	if shown == "" {
		return ""
	}
	return digest.Of(shown)
}

// An idReader finds an object's ID in AWS.
type idReader struct {
	// needsBody is false when metadata is enough.
	needsBody bool
	value     func(metav1.Object) string
	// created is set where the ID is chosen before the AWS resource exists.
	created func(metav1.Object) bool
}

var (
	externalName  = idReader{value: meta.GetExternalName}
	crossplaneARN = field("status", "atProvider", "arn")
	ackARN        = field("status", "ackResourceMetadata", "arn")
)

func field(path ...string) idReader {
	return idReader{needsBody: true, value: func(o metav1.Object) string {
		s, _ := nested(o, path...).(string)
		return s
	}}
}

func onceCreated(name, arn idReader) idReader {
	return idReader{needsBody: true, value: name.value, created: func(o metav1.Object) bool {
		return arn.value(o) != "" || isReady(o)
	}}
}

func isReady(o metav1.Object) bool {
	conditions, _ := nested(o, "status", "conditions").([]any)
	for _, c := range conditions {
		if c, ok := c.(map[string]any); ok && c["type"] == "Ready" {
			return c["status"] == "True"
		}
	}
	return false
}

// nested returns nil for a field that is absent or under one of the wrong type.
func nested(o metav1.Object, path ...string) any {
	u, ok := o.(*unstructured.Unstructured)
	if !ok {
		return nil
	}
	v, _, _ := unstructured.NestedFieldNoCopy(u.Object, path...)
	return v
}
