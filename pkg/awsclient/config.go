package awsclient

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

var (
	kindConfig        = v1alpha1.ProviderConfigGroupVersionKind.Kind
	kindClusterConfig = v1alpha1.ClusterProviderConfigGroupVersionKind.Kind
)

// ErrSecretUnread marks a failure of Kubernetes, which says nothing of the Secret.
var ErrSecretUnread = errors.New("cannot read Secret")

// A config is either kind of config, in the shape of the cluster kind. It shares
// memory with the cache, so it is only read.
type config struct {
	v1alpha1.ClusterProviderConfigSpec

	name       types.NamespacedName
	uid        types.UID
	generation int64
	// account is the one in its status.
	account string
}

func (c *config) String() string {
	if c.name.Namespace == "" {
		return fmt.Sprintf("%s %q", kindClusterConfig, c.name.Name)
	}
	return fmt.Sprintf("%s %q", kindConfig, c.name)
}

// secretRef returns the Secret key that the source reads, if it reads one.
func (c *config) secretRef() *xpv2.SecretKeySelector {
	creds := c.Credentials
	if creds.Source == v1alpha1.SourceSecret {
		return creds.SecretRef
	}
	if w := creds.WebIdentity; creds.Source == v1alpha1.SourceWebIdentity && w != nil && w.TokenConfig != nil && w.TokenConfig.Source == v1alpha1.TokenSourceSecret {
		return w.TokenConfig.SecretRef
	}
	return nil
}

func (c *config) allowAccount(account string) error {
	if len(c.AllowedAccountIDs) > 0 && !slices.Contains(c.AllowedAccountIDs, account) {
		return fmt.Errorf("the credentials belong to account %s, which is not in spec.allowedAccountIds; correct the credentials or add the account", account)
	}
	return nil
}

// readConfig returns the config that a resource names, if the resource may use it.
func (f *Factory) readConfig(ctx context.Context, mg v1alpha1.Managed, ref *xpv2.ProviderConfigReference) (*config, error) {
	if ref == nil {
		ref = &xpv2.ProviderConfigReference{Kind: kindClusterConfig, Name: "default"}
	}
	switch ref.Kind {
	case kindClusterConfig:
		return f.readClusterConfig(ctx, ref.Name, mg)
	case kindConfig:
		return f.read(ctx, types.NamespacedName{Namespace: mg.GetNamespace(), Name: ref.Name}, &v1alpha1.ProviderConfig{})
	default:
		return nil, fmt.Errorf("spec.providerConfigRef.kind is %q; set it to %s or %s", ref.Kind, kindConfig, kindClusterConfig)
	}
}

func (f *Factory) readClusterConfig(ctx context.Context, name string, mg v1alpha1.Managed) (*config, error) {
	cfg, err := f.read(ctx, types.NamespacedName{Name: name}, &v1alpha1.ClusterProviderConfig{})
	if err != nil {
		return nil, err
	}
	// Deletion is no exception: anyone can point an object at a config and then delete it.
	if allowed := cfg.AllowedNamespaces; len(allowed) > 0 && !slices.Contains(allowed, mg.GetNamespace()) {
		return nil, fmt.Errorf("%s does not allow namespace %q; add it to the config's spec.allowedNamespaces, or use another config", cfg, mg.GetNamespace())
	}
	return cfg, nil
}

// read reads a config, by way of an empty object of its kind.
func (f *Factory) read(ctx context.Context, name types.NamespacedName, obj v1alpha1.Config) (*config, error) {
	err := f.opts.Configs.Get(ctx, name, obj, client.UnsafeDisableDeepCopy)
	if kerrors.IsNotFound(err) {
		return nil, missingError{fmt.Errorf("%s does not exist; create it, or name another in spec.providerConfigRef", &config{name: name})}
	}
	if err != nil {
		return nil, unreadError{fmt.Errorf("cannot read %s: %w", &config{name: name}, err)}
	}
	return configOf(name, obj)
}

func configOf(name types.NamespacedName, obj v1alpha1.Config) (_ *config, err error) {
	cfg := &config{name: name, uid: obj.GetUID(), generation: obj.GetGeneration()}
	switch pc := obj.(type) {
	case *v1alpha1.ClusterProviderConfig:
		cfg.ClusterProviderConfigSpec, cfg.account = pc.Spec, pc.Identity.Account
	case *v1alpha1.ProviderConfig:
		cfg.AccountSettings, cfg.account = pc.Spec.AccountSettings, pc.Identity.Account
		cfg.Credentials, err = confine(pc.Spec.Credentials, name.Namespace)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cfg, err)
	}
	return cfg, nil
}

// SecretOf returns the Secret that a config reads, if it reads one.
func SecretOf(obj v1alpha1.Config) (types.NamespacedName, bool) {
	cfg, err := configOf(client.ObjectKeyFromObject(obj), obj)
	if err != nil || cfg.secretRef() == nil {
		return types.NamespacedName{}, false
	}
	ref := cfg.secretRef()
	return types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}, true
}

// confine converts a tenant's credentials so that they can only name a Secret of
// its namespace. It repeats the schema's checks, as a CRD can be replaced.
func confine(local v1alpha1.LocalCredentials, namespace string) (v1alpha1.Credentials, error) {
	creds := v1alpha1.Credentials{Source: local.Source}
	var err error
	switch w := local.WebIdentity; {
	case local.Source == v1alpha1.SourceSecret && local.SecretRef != nil:
		creds.SecretRef, err = confineSecret(*local.SecretRef, namespace)
	case local.Source == v1alpha1.SourceWebIdentity && w != nil && w.TokenConfig.Source == v1alpha1.TokenSourceSecret:
		token := &v1alpha1.TokenConfig{Source: v1alpha1.TokenSourceSecret}
		token.SecretRef, err = confineSecret(w.TokenConfig.SecretRef, namespace)
		creds.WebIdentity = &v1alpha1.WebIdentity{WebIdentityRole: w.WebIdentityRole, TokenConfig: token}
	default:
		err = errors.New("spec.credentials must name a Secret with access keys or a web identity token; for the provider's own identity or a file, use a ClusterProviderConfig")
	}
	return creds, err
}

func confineSecret(ref v1alpha1.LocalSecretKey, namespace string) (*xpv2.SecretKeySelector, error) {
	if ref.Namespace != "" && ref.Namespace != namespace {
		return nil, fmt.Errorf("cannot use a Secret of namespace %q; put the Secret in %q and remove secretRef.namespace", ref.Namespace, namespace)
	}
	return &xpv2.SecretKeySelector{SecretReference: xpv2.SecretReference{Namespace: namespace, Name: ref.Name}, Key: ref.Key}, nil
}

// readSecret returns the content of a Secret's key, or nil for no reference.
func (f *Factory) readSecret(ctx context.Context, ref *xpv2.SecretKeySelector) ([]byte, error) {
	if ref == nil {
		return nil, nil
	}
	name := types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}
	secret, err := f.opts.Secrets.Get(ctx, name)
	if kerrors.IsNotFound(err) {
		return nil, missingError{fmt.Errorf("the Secret %q does not exist; create it, or correct secretRef", name)}
	}
	if err != nil {
		return nil, fmt.Errorf("%w %q: %w", ErrSecretUnread, name, err)
	}
	data, ok := secret.Data[ref.Key]
	if !ok {
		return nil, fmt.Errorf("the Secret %q has no key %q; add it, or correct secretRef.key", name, ref.Key)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, fmt.Errorf("%s is empty; put the credentials there", describeSecret(ref))
	}
	return data, nil
}

func describeSecret(ref *xpv2.SecretKeySelector) string {
	return fmt.Sprintf("key %q of Secret %q", ref.Key, ref.Namespace+"/"+ref.Name)
}
