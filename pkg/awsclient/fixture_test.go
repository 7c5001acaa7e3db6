package awsclient

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/go-logr/logr/funcr"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// A world is a cluster with one config of each kind, both called default, and a
// resource in namespace team. Both configs start with the keys in team/aws.
type world struct {
	client.Reader

	cluster  *v1alpha1.ClusterProviderConfig
	local    *v1alpha1.ProviderConfig
	secrets  secrets
	mg       *acmv1alpha1.Certificate
	env      map[string]string
	share    float64
	clock    *clocktesting.FakeClock
	registry *prometheus.Registry

	mu   sync.Mutex
	logs []string
}

type secrets map[string]string

func (s secrets) Get(_ context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	data, ok := s[name.String()]
	if !ok {
		return nil, kerrors.NewNotFound(schema.GroupResource{}, name.Name)
	}
	return &corev1.Secret{Data: map[string][]byte{"key": []byte(data)}}, nil
}

func secretKey(name string) *xpv2.SecretKeySelector {
	return &xpv2.SecretKeySelector{SecretReference: xpv2.SecretReference{Namespace: "team", Name: name}, Key: "key"}
}

func localKey(name string) *v1alpha1.LocalSecretKey {
	k := &v1alpha1.LocalSecretKey{}
	k.Name, k.Key = name, "key"
	return k
}

func newWorld(endpoint string) *world {
	w := &world{
		cluster: &v1alpha1.ClusterProviderConfig{},
		local:   &v1alpha1.ProviderConfig{},
		secrets: secrets{"team/aws": plainINI},
		mg:      &acmv1alpha1.Certificate{},
		env:     map[string]string{envEndpoint: endpoint},
		clock:   clocktesting.NewFakeClock(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)),
	}
	w.cluster.Spec.Credentials = v1alpha1.Credentials{Source: v1alpha1.SourceSecret, SecretRef: secretKey("aws")}
	w.local.Spec.Credentials = v1alpha1.LocalCredentials{Source: v1alpha1.SourceSecret, SecretRef: localKey("aws")}
	w.mg.Namespace, w.mg.Spec.ForProvider.Region = "team", "us-east-1"
	return w
}

func (w *world) Get(_ context.Context, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	if pc, ok := obj.(*v1alpha1.ClusterProviderConfig); ok && key.String() == "/default" {
		w.cluster.DeepCopyInto(pc)
		return nil
	}
	if pc, ok := obj.(*v1alpha1.ProviderConfig); ok && key.String() == "team/default" {
		w.local.DeepCopyInto(pc)
		return nil
	}
	return kerrors.NewNotFound(schema.GroupResource{}, key.Name)
}

func (w *world) use(kind, name string) {
	w.mg.SetProviderConfigReference(&xpv2.ProviderConfigReference{Kind: kind, Name: name})
}

func (w *world) options() Options {
	w.registry = prometheus.NewRegistry()
	env := maps.Clone(w.env)
	log := funcr.New(func(_, line string) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.logs = append(w.logs, line)
	}, funcr.Options{Verbosity: 1})
	return Options{
		Configs: w, Secrets: w.secrets, Log: logging.NewLogrLogger(log), Metrics: w.registry, Clock: w.clock,
		Timers: clock.RealClock{}, QuotaShare: w.share, Version: "v1.2.3", Getenv: func(name string) string { return env[name] },
	}
}

func (w *world) factory(t *testing.T) *Factory {
	t.Helper()
	f, err := NewFactory(w.options())
	if err != nil {
		t.Fatal(err)
	}
	// A slow machine must not change which account a call is counted under.
	f.accountWait = time.Hour
	return f
}

func (w *world) session(t *testing.T, f *Factory) *Session {
	t.Helper()
	s, err := f.Session(t.Context(), w.mg)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func serve(t *testing.T, h http.HandlerFunc) *httptest.Server {
	t.Helper()
	s := httptest.NewServer(h)
	t.Cleanup(s.Close)
	return s
}

// unreachable returns an endpoint that no test case should call.
func unreachable(t *testing.T) string {
	t.Helper()
	return serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("unexpected request to %s", r.URL) }).URL
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func read(ctx context.Context, s *Session) error {
	_, err := s.ACM.ListCertificates(ctx, &acm.ListCertificatesInput{})
	return Clean(err)
}

func write(ctx context.Context, s *Session) error {
	_, err := s.ACM.DeleteCertificate(ctx, &acm.DeleteCertificateInput{CertificateArn: aws.String("arn")})
	return Clean(err)
}

// wantError checks that an error holds a text, or is nil if the text is empty.
func wantError(t *testing.T, err error, want, reason string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%s\n got: %v\nwant: %s", reason, err, want)
	}
}
