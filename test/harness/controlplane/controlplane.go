// Package controlplane runs a real etcd and kube-apiserver on loopback, with RBAC,
// for tests and plain programs. Neither outlives the process that started it.
//
// There is no controller manager: nothing collects garbage, and a deleted
// namespace stays Terminating.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/discovery"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/provider-aws-steady/provider-aws-steady/apis"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/process"
)

// startTimeout is generous because it only ever delays a failure.
const startTimeout = 3 * time.Minute

// A ControlPlane is a running etcd and kube-apiserver.
type ControlPlane struct {
	dir       string
	removeDir func()
	authority *authority
	admin     *rest.Config

	etcdAddress, serverAddress string
	etcd, server               *process.Process
}

// Start starts a control plane with no CRDs, and waits until it is ready. The
// context bounds only the start.
func Start(ctx context.Context) (*ControlPlane, error) {
	dir, remove, err := process.TempDir("controlplane-")
	if err != nil {
		return nil, err
	}
	c := &ControlPlane{dir: dir, removeDir: remove}
	for _, step := range []func(context.Context) error{c.prepare, c.startEtcd, c.StartAPIServer} {
		if err := step(ctx); err != nil {
			c.Stop()
			return nil, fmt.Errorf("cannot start the control plane: %w", err)
		}
	}
	return c, nil
}

// Stop ends the processes and removes their data.
func (c *ControlPlane) Stop() {
	c.StopAPIServer()
	if c.etcd != nil {
		c.etcd.Kill()
	}
	c.removeDir()
}

// Dir returns a directory for the caller's files. It goes with the control plane.
func (c *ControlPlane) Dir() string { return c.dir }

// Config returns a new config for an administrator, with no client-side rate limit.
func (c *ControlPlane) Config() *rest.Config { return rest.CopyConfig(c.admin) }

// Client returns an administrator's client, with no cache. It has Go types for
// Kubernetes' own kinds and the provider's.
func (c *ControlPlane) Client() (client.Client, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme), apis.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	return client.New(c.Config(), client.Options{Scheme: scheme})
}

// User returns a config for a user who may do only what RBAC grants to that
// name and those groups.
func (c *ControlPlane) User(name string, groups ...string) (*rest.Config, error) {
	cert, key, err := c.authority.issue(name, groups...)
	if err != nil {
		return nil, fmt.Errorf("cannot make user %s: %w", name, err)
	}
	return &rest.Config{
		Host:            "https://" + c.serverAddress,
		TLSClientConfig: rest.TLSClientConfig{CAData: c.authority.pem, CertData: cert, KeyData: key},
		QPS:             -1,
	}, nil
}

// InstallCRDs creates or updates CRDs, and waits until they are served.
func (c *ControlPlane) InstallCRDs(crds ...*apiextensionsv1.CustomResourceDefinition) error {
	return c.install(envtest.CRDInstallOptions{CRDs: crds})
}

// InstallCRDFiles is InstallCRDs for files and directories.
func (c *ControlPlane) InstallCRDFiles(paths ...string) error {
	return c.install(envtest.CRDInstallOptions{Paths: paths, ErrorIfPathMissing: true})
}

func (c *ControlPlane) install(o envtest.CRDInstallOptions) error {
	o.MaxTime = startTimeout
	if _, err := envtest.InstallCRDs(c.Config(), o); err != nil {
		return fmt.Errorf("cannot install CRDs: %w", err)
	}
	return nil
}

// RestartAPIServer kills the API server and starts it again. Data, address and
// users stay as they are.
func (c *ControlPlane) RestartAPIServer(ctx context.Context) error {
	c.StopAPIServer()
	return c.StartAPIServer(ctx)
}

// StopAPIServer kills the API server, and leaves etcd running.
func (c *ControlPlane) StopAPIServer() {
	if c.server != nil {
		c.server.Kill()
	}
}

// StartAPIServer starts the API server after StopAPIServer, and waits until it is ready.
func (c *ControlPlane) StartAPIServer(ctx context.Context) error {
	host, port, err := net.SplitHostPort(c.serverAddress)
	if err != nil {
		return err
	}
	server, err := discovery.NewDiscoveryClientForConfig(c.admin)
	if err != nil {
		return err
	}
	ready := func(ctx context.Context) error {
		return server.RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error()
	}
	c.server, err = c.run(ctx, "kube-apiserver", ready,
		"--etcd-servers=http://"+c.etcdAddress,
		"--bind-address="+host,
		"--secure-port="+port,
		// Without these two it needs a default route.
		"--advertise-address="+host,
		"--endpoint-reconciler-type=none",
		"--authorization-mode=RBAC",
		"--client-ca-file=ca.crt",
		"--tls-cert-file=server.crt",
		"--tls-private-key-file=server.key",
		"--service-account-issuer=https://"+c.serverAddress,
		"--service-account-key-file=server.key",
		"--service-account-signing-key-file=server.key",
		"--service-cluster-ip-range=10.0.0.0/24",
		// No controller makes the default accounts that this plugin waits for.
		"--disable-admission-plugins=ServiceAccount",
		// OpenShift has this one, and it forbids more than the default ones do.
		"--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
	)
	return err
}

func (c *ControlPlane) prepare(ctx context.Context) (err error) {
	if c.etcdAddress, err = process.FreeAddress(ctx); err != nil {
		return err
	}
	if c.serverAddress, err = process.FreeAddress(ctx); err != nil {
		return err
	}
	if c.authority, err = newAuthority(); err != nil {
		return err
	}
	if c.admin, err = c.User("admin", "system:masters"); err != nil {
		return err
	}
	cert, key, err := c.authority.issue("kube-apiserver")
	if err != nil {
		return err
	}
	for name, data := range map[string][]byte{"ca.crt": c.authority.pem, "server.crt": cert, "server.key": key} {
		if err := os.WriteFile(filepath.Join(c.dir, name), data, 0o600); err != nil {
			return err
		}
	}
	return WriteKubeconfig(c.Kubeconfig(), c.admin, "default")
}

func (c *ControlPlane) startEtcd(ctx context.Context) error {
	peer, err := process.FreeAddress(ctx)
	if err != nil {
		return err
	}
	listening := func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", c.etcdAddress)
		if err != nil {
			return err
		}
		return conn.Close()
	}
	c.etcd, err = c.run(ctx, "etcd", listening,
		"--data-dir=etcd",
		"--listen-client-urls=http://"+c.etcdAddress,
		"--advertise-client-urls=http://"+c.etcdAddress,
		"--listen-peer-urls=http://"+peer,
		"--initial-advertise-peer-urls=http://"+peer,
		"--initial-cluster=default=http://"+peer,
		"--unsafe-no-fsync",
	)
	return err
}

// run starts a binary and waits until it is ready. An error ends with its log's last lines.
func (c *ControlPlane) run(ctx context.Context, name string, ready func(context.Context) error, args ...string) (*process.Process, error) {
	path, err := Binary(name)
	if err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(c.dir, name+".log"))
	if err != nil {
		return nil, err
	}
	defer log.Close() //nolint:errcheck // Only the child writes to it.

	cmd := exec.CommandContext(context.WithoutCancel(ctx), path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, log, log
	cmd.Env = []string{"GOGC=" + os.Getenv("GOGC")} // The caller's proxy and ETCD_ variables must not apply.
	p, err := process.Start(cmd)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err := p.WaitUntil(ctx, ready); err != nil {
		p.Kill()
		return nil, fmt.Errorf("%w\n%s", err, process.Tail(log.Name()))
	}
	return p, nil
}

// WriteKubeconfig saves a config as a kubeconfig file with a default namespace.
func WriteKubeconfig(path string, config *rest.Config, namespace string) error {
	const name = "local"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{name: {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{name: {
			ClientCertificateData: config.CertData,
			ClientKeyData:         config.KeyData,
			Token:                 config.BearerToken,
		}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name, Namespace: namespace}},
		CurrentContext: name,
	}, path)
}
