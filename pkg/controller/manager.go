package controller

import (
	"cmp"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/config"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/salvage"
)

// ManagerOptions returns the scheme and the cache settings that the controllers need. The
// shard is that of the Options.
func ManagerOptions(shard labels.Selector) (manager.Options, error) {
	scheme, err := NewScheme()
	if err != nil {
		return manager.Options{}, err
	}
	return manager.Options{
		Scheme:         scheme,
		MapperProvider: newMapper,
		NewClient:      newClient,
		Cache:          cacheOptions(shard),
		// One cached read of a Secret would cache them all.
		Client: client.Options{Cache: &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}}}},
	}, nil
}

// NewManager returns a manager, from ManagerOptions, whose cache and clients outlive
// an object that cannot be decoded.
func NewManager(cluster *rest.Config, o manager.Options) (manager.Manager, error) {
	return manager.New(salvage.Config(cluster, o.Scheme), o)
}

func newClient(cluster *rest.Config, o client.Options) (client.Client, error) {
	c, err := client.New(cluster, o)
	if err != nil {
		return nil, err
	}
	return config.WithLongNames(c), nil
}

// newMapper returns a mapper that learns only the groups that it is asked about.
// Given aggregated discovery, it would keep every kind in the cluster.
func newMapper(cluster *rest.Config, c *http.Client) (meta.RESTMapper, error) {
	byGroup := *c
	byGroup.Transport = plainJSON{cmp.Or(c.Transport, http.DefaultTransport)}
	return apiutil.NewDynamicRESTMapper(cluster, &byGroup)
}

// plainJSON declines the aggregated form of discovery.
type plainJSON struct{ next http.RoundTripper }

func (t plainJSON) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Accept", runtime.ContentTypeJSON)
	return t.next.RoundTrip(r)
}
