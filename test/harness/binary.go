package harness

import (
	"crypto/rand"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"

	"k8s.io/client-go/rest"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/controlplane"
)

// StartBinary runs the real provider binary against the world, and waits until it
// is ready. Make the world WithoutProvider. End it with Kill or Terminate, or leave
// it running. Several may run at once.
//
// Requests, Intercept, Logs, Metric, Polls and the check for silence all work as
// they do in process. The binary runs on the real clock: Step moves only AWS's.
func (w *World) StartBinary(flags ...string) *binary.Provider {
	w.t.Helper()
	return w.StartBinaryAt(BinaryPath(w.t), flags...)
}

// StartBinaryAt is StartBinary for another build of the provider.
func (w *World) StartBinaryAt(path string, flags ...string) *binary.Provider {
	w.t.Helper()
	w.withManager = true
	env := []string{"POD_NAMESPACE=" + w.Namespace}
	for name, value := range w.env {
		env = append(env, name+"="+value)
	}
	p, err := w.sandbox.StartProvider(w.ctx, binary.Options{
		Path:       path,
		Kubeconfig: w.startProxy(),
		Args:       flags,
		Env:        env,
		Log:        w.logs,
	})
	w.must(err)
	return p
}

// startProxy serves the API through the world's transport, and returns the path of
// a kubeconfig for it.
func (w *World) startProxy() string {
	w.t.Helper()
	config := w.providerConfig()
	transport, err := rest.TransportFor(config)
	w.must(err)
	target, err := url.Parse(config.Host)
	w.must(err)

	token := rand.Text()
	quiet := log.New(io.Discard, "", 0) // Every kill breaks connections.
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Del("Authorization")
		},
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      quiet,
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			http.Error(rw, "wrong token", http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(rw, r)
	}))
	server.EnableHTTP2 = true
	server.Config.ErrorLog = quiet
	server.StartTLS()
	w.proxies = append(w.proxies, server)

	path := filepath.Join(w.ControlPlane.Dir(), "kubeconfig-"+rand.Text())
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	w.must(controlplane.WriteKubeconfig(path, &rest.Config{
		Host:            server.URL,
		BearerToken:     token,
		TLSClientConfig: rest.TLSClientConfig{CAData: ca},
	}, w.Namespace))
	return path
}
