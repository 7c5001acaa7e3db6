//go:build xpkg

package xpkg

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/go-containerregistry/pkg/registry"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness/process"
)

const system = "crossplane-system"

// tool returns the path of something that the Makefile has built.
func (c *cluster) tool(name string) string {
	c.t.Helper()
	path, err := filepath.Abs(filepath.Join(root, ".work", "bin", name))
	c.must(err)
	return path
}

// startRegistry returns the address of an empty registry.
func (c *cluster) startRegistry() string {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	c.t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// startCrossplane runs core and its RBAC manager, as the Helm chart would. No kind is
// active until a policy says so.
func (c *cluster) startCrossplane() {
	c.t.Helper()
	core, crds := c.tool("crossplane/crossplane"), c.tool("crossplane/crds")
	c.apply("{apiVersion: v1, kind: Namespace, metadata: {name: " + system + ", labels: {pod-security.kubernetes.io/enforce: restricted}}}")
	c.kubectl("create", "serviceaccount", "crossplane", "--namespace="+system)
	c.must(c.Plane.InstallCRDFiles(crds))

	env := []string{
		"POD_NAMESPACE=" + system, "POD_SERVICE_ACCOUNT=crossplane", "CRDS_PATH=" + crds,
		"TLS_CA_SECRET_NAME=crossplane-root-ca", "TLS_CLIENT_SECRET_NAME=crossplane-tls-client",
	}
	// The API server could not reach a webhook's Service, so init registers none. Core still serves them,
	// because it runs the controller of Usages only then.
	c.must(c.start("init", core, append(env, "ENABLE_WEBHOOKS=false"), "core", "init").Wait())
	certificates := c.mount(c.secret("crossplane-tls-client"))
	// The migration test goes through weeks' worth of Composition changes in two minutes. With the default
	// burst, the circuit breaker would take that for a loop, and reconcile each composite twice a minute.
	c.start("core", core, append(env,
		"TLS_CLIENT_CERTS_DIR="+certificates, "TLS_SERVER_CERTS_DIR="+certificates, "XPKG_CACHE_DIR="+c.t.TempDir(),
		"METRICS_PORT=0", "HEALTH_PROBE_PORT=0", "PACKAGE_RUNTIME=Provider=Deployment;Function=External",
	), "core", "start", "--poll-interval=1s", "--circuit-breaker-burst=1000")
	c.start("rbac", core, env, "rbac", "start", "--provider-clusterrole=crossplane:allowed-provider-permissions")
}

func (c *cluster) secret(name string) *corev1.Secret {
	c.t.Helper()
	secret := &corev1.Secret{}
	c.must(c.Client.Get(c.t.Context(), client.ObjectKey{Namespace: system, Name: name}, secret))
	return secret
}

// mount writes a Secret to a directory.
func (c *cluster) mount(secret *corev1.Secret) string {
	c.t.Helper()
	dir := c.t.TempDir()
	for name, data := range secret.Data {
		c.must(os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return dir
}

// startFunction installs the examples' function. Its package holds only metadata,
// and its program runs here.
func (c *cluster) startFunction(registry string) {
	c.t.Helper()
	const function = "function-patch-and-transform"
	dir, image := c.t.TempDir(), registry+"/"+function+":v0.0.1"
	c.must(os.WriteFile(filepath.Join(dir, "crossplane.yaml"), []byte("apiVersion: meta.pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: "+function+"}\n"), 0o600))
	c.run(dir, c.tool("crossplane-cli"), "xpkg", "build")
	c.run(dir, c.tool("crossplane-cli"), "xpkg", "push", image)
	c.apply(withPackage(c.file("examples/compositions/function.yaml"), image))

	address, err := process.FreeAddress(c.t.Context())
	c.must(err)
	secret := c.serverSecret(function)
	c.must(c.Client.Create(c.t.Context(), secret))
	c.start("function", c.tool("crossplane/"+function), []string{"TLS_SERVER_CERTS_DIR=" + c.mount(secret)}, "--address="+address)

	c.await("functionrevisions", ".items[*].metadata.name", function)
	revision := strings.TrimSpace(c.kubectl("get", "functionrevisions", "-o", "name"))
	c.kubectl("patch", revision, "--subresource=status", "--type=merge", "-p", fmt.Sprintf("status: {endpoint: %q, tlsServerSecretName: %s}", address, function))
}

func withPackage(manifest, image string) string {
	return regexp.MustCompile(`(?m)^  package: .*$`).ReplaceAllString(manifest, "  package: "+image)
}

// serverSecret returns a certificate for loopback that Crossplane trusts.
func (c *cluster) serverSecret(name string) *corev1.Secret {
	c.t.Helper()
	authority := c.secret("crossplane-root-ca").Data
	issuer, err := tls.X509KeyPair(authority[corev1.TLSCertKey], authority[corev1.TLSPrivateKeyKey])
	c.must(err)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	c.must(err)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotBefore: issuer.Leaf.NotBefore, NotAfter: issuer.Leaf.NotAfter,
	}, issuer.Leaf, key.Public(), issuer.PrivateKey)
	c.must(err)
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	c.must(err)
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: system, Name: name}, Data: map[string][]byte{
		corev1.TLSCertKey: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), corev1.TLSPrivateKeyKey: keyPEM, "ca.crt": authority[corev1.TLSCertKey],
	}}
}
