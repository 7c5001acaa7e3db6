package harness

import (
	"context"
	"fmt"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/controlplane"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/sandbox"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

// The Secret in each world's namespace that holds the simulator's default key.
const (
	SecretName = "aws-credentials"
	SecretKey  = sandbox.SecretKey
)

const defaultConfig = "default"

var worldCount atomic.Int64

// A World is all that one test has to itself. Its methods fail the test, so call
// them from the test's goroutine, and make a World for each subtest.
type World struct {
	// Namespace holds the world's objects.
	Namespace string
	// AWS is the world's simulator.
	AWS *awssim.Server
	// Clock is the time of AWS and the in-process provider. It is frozen at the
	// world's start. Step moves it and waits for the provider; Clock.Step does not wait.
	Clock *clocktesting.FakeClock
	// Config is the world's ClusterProviderConfig, and Secret its credentials.
	Config *Object[*v1alpha1.ClusterProviderConfig]
	Secret *Object[*corev1.Secret]
	// Client is an administrator's, with no cache.
	Client client.Client
	// ControlPlane is shared with other worlds, unless OwnControlPlane is given.
	ControlPlane *controlplane.ControlPlane

	settings

	t testing.TB
	// ctx lasts through the cleanup, unlike the test's own.
	ctx     context.Context
	sandbox sandbox.Sandbox
	cluster *cluster
	traffic *traffic
	logs    *logBuffer
	// snapshot and events serve a provider that runs without a manager.
	snapshot *snapshot
	events   eventLog

	providers []*inProcess
	proxies   []*httptest.Server

	awsWrites awsWrites
	// denials are the actions that the story expects a policy to deny.
	denials []string

	mu sync.Mutex
	// generations are those that the test's own edits have led to.
	generations map[types.UID]int64
}

type settings struct {
	configName      string
	groups          []string
	shards          []string
	env             map[string]string
	options         []func(*controller.Options)
	simulator       awssim.Options
	start           time.Time
	withManager     bool
	withoutProvider bool
	ownControlPlane bool
	unconfined      bool
}

// An Option changes how New makes a world.
type Option func(*settings)

// WithManager runs the provider as production does: under a manager, with watches, work queues
// and the controllers of configs. Without it, the harness calls Reconcile itself.
func WithManager() Option { return func(s *settings) { s.withManager = true } }

// WithoutProvider leaves starting the provider to StartProvider or StartBinary.
func WithoutProvider() Option { return func(s *settings) { s.withoutProvider = true } }

// WithoutTargetAccess forbids the provider to read other providers' kinds, until
// GrantTargetAccess.
func WithoutTargetAccess() Option {
	return func(s *settings) { s.groups, s.withManager = []string{groupProviders}, true }
}

// WithOptions changes the options of the in-process provider.
func WithOptions(change func(*controller.Options)) Option {
	return func(s *settings) { s.options = append(s.options, change) }
}

// WithShards runs one in-process provider for each label selector.
func WithShards(selectors ...string) Option {
	return func(s *settings) { s.shards, s.withManager = selectors, true }
}

// WithSimulator sets the simulator's options. If Now is unset, it is the world's clock.
func WithSimulator(o awssim.Options) Option { return func(s *settings) { s.simulator = o } }

// WithPoll gives the in-process provider another poll interval.
func WithPoll(interval time.Duration) Option {
	return WithOptions(func(o *controller.Options) { o.Poll = interval })
}

// StartingAt sets the world's clock, which otherwise starts at the present.
func StartingAt(t time.Time) Option { return func(s *settings) { s.start = t } }

// WithDefaultConfig names the world's config "default", and has Apply leave
// providerConfigRef alone. Such a test cannot run in parallel with another.
func WithDefaultConfig() Option { return func(s *settings) { s.configName = defaultConfig } }

// OwnControlPlane gives the world a control plane that it may stop, restart or
// remove CRDs from. That costs several seconds.
func OwnControlPlane() Option {
	return func(s *settings) { s.ownControlPlane, s.withManager = true, true }
}

// SeeingAllNamespaces is OwnControlPlane with a provider that is not confined to the world's
// namespace. Make objects in other namespaces with World.Client.
func SeeingAllNamespaces() Option {
	return func(s *settings) { s.ownControlPlane, s.withManager, s.unconfined = true, true, true }
}

// New makes a world with a running provider. When the test ends, the world checks
// for silence and is taken down.
func New(t testing.TB, options ...Option) *World {
	t.Helper()
	name := fmt.Sprintf("w%d", worldCount.Add(1))
	w := &World{
		Namespace:   name,
		settings:    settings{configName: name, start: time.Now(), groups: []string{groupProviders, groupTargetReaders}},
		t:           t,
		ctx:         context.WithoutCancel(t.Context()),
		traffic:     &traffic{world: name},
		logs:        &logBuffer{},
		generations: map[types.UID]int64{},
	}
	for _, option := range options {
		option(&w.settings)
	}
	w.snapshot, w.events.traffic = newSnapshot(w), w.traffic
	w.traffic.unconfined, w.traffic.written = w.unconfined, w.snapshot.written
	w.Clock = clocktesting.NewFakeClock(w.start.Truncate(time.Second))
	w.startSandbox()

	// Cleanups run last to first, each even if the one before has failed the test.
	t.Cleanup(w.takeDown)
	t.Cleanup(w.reportFailure)
	t.Cleanup(func() {
		if !t.Failed() {
			w.ExpectSilence()
			w.checkExpectedDenials()
		}
	})

	w.must(w.Client.Create(w.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
	w.Secret = Apply(w, CredentialsSecret(SecretName, awssim.DefaultCredentials()))
	w.Config = Apply(w, w.ClusterConfig(w.configName, SecretName))
	if !w.withoutProvider {
		w.StartProvider()
	}
	return w
}

func (w *World) startSandbox() {
	w.t.Helper()
	var err error
	if !w.ownControlPlane {
		w.cluster, err = sharedCluster()
		w.must(err)
		w.sandbox.Plane, w.sandbox.Client = w.cluster.plane, w.cluster.client
	}
	if w.simulator.Now == nil {
		w.simulator.Now = w.Clock.Now
	}
	w.t.Cleanup(w.sandbox.Stop)
	w.must(w.sandbox.Start(w.ctx, w.simulator))
	w.AWS, w.Client, w.ControlPlane = w.sandbox.AWS, w.sandbox.Client, w.sandbox.Plane
	if w.ownControlPlane {
		w.cluster, err = newCluster(w.ctx, w.ControlPlane)
		w.must(err)
	}
	// The world has a client of its own, so that the snapshot learns of the test's writes.
	config := w.ControlPlane.Config()
	config.Wrap((&traffic{unconfined: true, written: w.snapshot.written}).wrap)
	w.Client, err = client.New(config, client.Options{Scheme: w.Client.Scheme(), Mapper: w.Client.RESTMapper()})
	w.must(err)
	w.AWS.AddHook(awssim.Hook{Before: w.awsWrites.record})
	w.applyPolicies()
	// This also keeps a config that names no endpoint from reaching the real AWS.
	w.env = map[string]string{"AWS_ENDPOINT_URL": w.AWS.URL()}
}

// Setenv sets a variable of the provider's pod, from its next start on.
// AWS_ENDPOINT_URL is set to the simulator from the beginning.
func (w *World) Setenv(name, value string) { w.env[name] = value }

// Reconfigure applies an option of the in-process provider, from its next start on.
func (w *World) Reconfigure(option Option) { option(&w.settings) }

// Name returns a name for a cluster-scoped object that no other world has.
func (w *World) Name(name string) string { return name + "-" + w.Namespace }

// CredentialsSecret returns a Secret with an access key under SecretKey, to Apply.
func CredentialsSecret(name string, c awssim.Credentials) *corev1.Secret {
	return sandbox.CredentialsSecret("", name, c)
}

// ClusterConfig returns a config for the simulator that uses a Secret in the
// world's namespace, to Apply. Make its name with Name.
func (w *World) ClusterConfig(name, secret string) *v1alpha1.ClusterProviderConfig {
	return &v1alpha1.ClusterProviderConfig{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: v1alpha1.ClusterProviderConfigSpec{
			Credentials: v1alpha1.Credentials{
				Source:    v1alpha1.SourceSecret,
				SecretRef: &xpv2.SecretKeySelector{SecretReference: xpv2.SecretReference{Namespace: w.Namespace, Name: secret}, Key: SecretKey},
			},
			Endpoint: &v1alpha1.Endpoint{URL: w.AWS.URL()},
		},
	}
}

// A Target is an object of another provider.
type Target = Object[*unstructured.Unstructured]

// Target applies a cluster-scoped object of provider-upjet-aws, named w.Name(name).
// With an empty id, it is one that AWS does not have yet. It does not seed the
// simulator. For other peers, Apply a targets.Peer's Object.
//
//	subnet := w.Target(reference.Subnet, "a", map[string]string{"tier": "transit"}, id)
//	subnet.Merge(`metadata: {labels: {tier: public}}`)
//	subnet.Edit(func(u *unstructured.Unstructured) { targets.SetID(u, "") })
func (w *World) Target(kind reference.Target, name string, labels map[string]string, id string) *Target {
	w.t.Helper()
	return Apply(w, targets.Object(kind, w.Name(name), labels, id))
}

// takeDown stops the provider and frees the world's cluster-scoped names.
func (w *World) takeDown() {
	w.Intercept(nil)
	w.StopProvider()
	w.sandbox.KillProviders()
	for _, proxy := range w.proxies {
		proxy.CloseClientConnections()
		proxy.Close()
	}
	if w.ownControlPlane {
		return
	}
	release := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))
	for name, owner := range w.cluster.names.Range {
		if owner != w {
			continue
		}
		u := name.(clusterName).object()
		w.must(client.IgnoreNotFound(w.Client.Delete(w.ctx, u)))
		w.must(client.IgnoreNotFound(w.Client.Patch(w.ctx, u, release)))
		w.cluster.names.Delete(name)
	}
}

func (w *World) hasProvider() bool {
	return w.providers != nil || len(w.sandbox.Providers()) > 0
}

func (w *World) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}
