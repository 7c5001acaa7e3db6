package harness

import (
	"context"
	"errors"
	"flag"
	"os"
	goruntime "runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/controlplane"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/process"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/sandbox"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

// The groups that the providers' roles are bound to.
const (
	groupProviders     = "providers"
	groupTargetReaders = "target-readers"
)

const minParallel = 8

// A cluster is the control plane that the worlds of a test package share.
type cluster struct {
	plane  *controlplane.ControlPlane
	client client.Client
	// names maps each clusterName in use to its *World.
	names sync.Map
}

// A clusterName identifies a cluster-scoped object.
type clusterName struct {
	kind schema.GroupVersionKind
	name string
}

func (n clusterName) object() *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(n.kind)
	u.SetName(n.name)
	return u
}

var errNoMain = errors.New("the package's TestMain must call harness.Main")

// Main sets these. Each does its work when the first test calls it.
var (
	sharedCluster = func() (*cluster, error) { return nil, errNoMain }
	sharedBinary  = func() (string, error) { return "", errNoMain }
)

// Main runs a package's tests. Call it from TestMain.
func Main(m *testing.M) {
	// Each world captures its own provider's log.
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())

	// A world mostly waits, so more of them than there are cores can run at once.
	// This is only a default: m.Run reads the command line afterwards.
	if parallel := flag.Lookup("test.parallel"); !flag.Parsed() && goruntime.GOMAXPROCS(0) < minParallel {
		_ = parallel.Value.Set(strconv.Itoa(minParallel)) // Any number is valid.
	}

	var plane *controlplane.ControlPlane
	sharedCluster = sync.OnceValues(func() (c *cluster, err error) {
		if plane, err = controlplane.Start(context.Background()); err != nil {
			return nil, err
		}
		return newCluster(context.Background(), plane)
	})
	removeBinary := func() {}
	sharedBinary = sync.OnceValues(func() (string, error) {
		dir, remove, err := process.TempDir("provider-")
		if err != nil {
			return "", err
		}
		removeBinary = remove
		return binary.Build(context.Background(), dir)
	})
	code := m.Run()
	if plane != nil {
		plane.Stop()
	}
	removeBinary()
	os.Exit(code)
}

// BinaryPath returns the real provider binary, which is built once for the test
// package. Its version is binary.Version.
func BinaryPath(t testing.TB) string {
	t.Helper()
	path, err := sharedBinary()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func newCluster(ctx context.Context, plane *controlplane.ControlPlane) (*cluster, error) {
	if err := sandbox.InstallKinds(plane); err != nil {
		return nil, err
	}
	kube, err := plane.Client()
	if err != nil {
		return nil, err
	}
	for _, o := range roles() {
		if err := kube.Create(ctx, o); err != nil {
			return nil, err
		}
	}
	return &cluster{plane: plane, client: kube}, nil
}

// roles are what Crossplane grants a provider, which does not include deleting
// its own kinds, and the role that an operator adds for references.
func roles() []client.Object {
	provider := []rbacv1.PolicyRule{
		{APIGroups: fixtures.Groups(), Resources: []string{"*"}, Verbs: []string{"get", "list", "watch", "create", "update", "patch"}},
		{APIGroups: []string{"", "coordination.k8s.io"}, Resources: []string{"secrets", "configmaps", "events", "leases"}, Verbs: []string{"*"}},
	}
	return []client.Object{
		&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: groupProviders}, Rules: provider},
		&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: groupTargetReaders}, Rules: targets.Rules()},
		binding(groupProviders, rbacv1.GroupKind, groupProviders),
		binding(groupTargetReaders, rbacv1.GroupKind, groupTargetReaders),
	}
}

func binding(role, subjectKind, subject string) *rbacv1.ClusterRoleBinding {
	return &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: subject},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: subjectKind, Name: subject}},
	}
}
