package salvage

import (
	"context"
	"io"
	"net/http"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// A Source feeds informers of custom resources, whatever their objects hold. It decodes
// each object once, as it arrives. Behind a Config, client-go would scan it a dozen times,
// and hold a fleet's whole list several times over.
type Source struct {
	Config     *rest.Config
	HTTPClient *http.Client
	Scheme     *runtime.Scheme
	Mapper     meta.RESTMapper
}

// ListWatch lists and watches the kind of an example, in all namespaces. Of a listed object
// it keeps only what trim returns, which should be the informer's transform too.
func (s Source) ListWatch(example runtime.Object, selector labels.Selector, trim func(runtime.Object) runtime.Object) *cache.ListWatch {
	open := func(ctx context.Context, o metav1.ListOptions) (decoder, error) {
		o.LabelSelector = selector.String()
		stream, err := s.stream(ctx, example, o)
		return newDecoder(stream, example), err
	}
	return &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			d, err := open(ctx, o)
			if err != nil {
				return nil, err
			}
			defer d.Close()
			return d.list(trim)
		},
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
			o.Watch = true
			d, err := open(ctx, o)
			if err != nil {
				return nil, err
			}
			return watch.NewStreamWatcher(d, kerrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")), nil
		},
	}
}

// sourceKey marks the context of a request whose answer a Config is to leave alone.
type sourceKey struct{}

func (s Source) stream(ctx context.Context, example runtime.Object, o metav1.ListOptions) (io.ReadCloser, error) {
	gvk, err := apiutil.GVKForObject(example, s.Scheme)
	if err != nil {
		return nil, err
	}
	mapping, err := s.Mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil {
		return nil, err
	}
	const isUnstructured, disableProtobuf = false, true
	group, err := apiutil.RESTClientForGVK(gvk, isUnstructured, disableProtobuf, s.Config, serializer.NewCodecFactory(s.Scheme), s.HTTPClient)
	if err != nil {
		return nil, err
	}
	request := group.Get().Resource(mapping.Resource.Resource).SpecificallyVersionedParams(&o, metav1.ParameterCodec, metav1.SchemeGroupVersion)
	return request.Stream(context.WithValue(ctx, sourceKey{}, true))
}
