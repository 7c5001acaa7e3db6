package salvage

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

// A recent API server sends an informer its first objects in the watch, and an older one
// refuses that. Each control plane of the other tests does only one of the two.
func TestSourceFillsAnInformer(t *testing.T) {
	const odd = `{` + addon + `,"metadata":{"namespace":"n","name":"odd","resourceVersion":"5"},"spec":{"forProvider":{"addonName":1}}}`
	for name, streams := range map[string]bool{"Streamed": true, "Listed": false} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", runtime.ContentTypeJSON)
				query := r.URL.Query()
				switch initial := query.Has("sendInitialEvents"); {
				case r.URL.Path != ourPath || query.Get("labelSelector") != "shard=a" || streams && !query.Has("watch"):
					t.Errorf("unexpected request %s", r.URL)
				case initial && !streams:
					w.WriteHeader(http.StatusUnprocessableEntity)
					return
				case initial:
					fmt.Fprintln(w, `{"type":"ADDED","object":`+odd+`}`)
					fmt.Fprintln(w, `{"type":"BOOKMARK","object":{`+addon+`,"metadata":{"resourceVersion":"7","annotations":{"k8s.io/initial-events-end":"true"}}}}`)
				case !query.Has("watch"):
					fmt.Fprint(w, `{"items":[`+odd+`],"metadata":{"resourceVersion":"7"}}`)
					return
				}
				_ = http.NewResponseController(w).Flush() // The informer may have gone.
				<-r.Context().Done()
			}))
			t.Cleanup(server.Close)

			scheme, mapper := runtime.NewScheme(), meta.NewDefaultRESTMapper(nil)
			must(t, eksv1alpha1.AddToScheme(scheme))
			mapper.Add(eksv1alpha1.AddonGroupVersionKind, meta.RESTScopeNamespace)
			source := Source{Config: &rest.Config{Host: server.URL}, HTTPClient: server.Client(), Scheme: scheme, Mapper: mapper}
			example, shard := &eksv1alpha1.Addon{}, labels.SelectorFromSet(labels.Set{"shard": "a"})
			informer := cache.NewSharedInformer(source.ListWatch(example, shard, func(o runtime.Object) runtime.Object { return o }), example, 0)
			go informer.RunWithContext(t.Context())
			cache.WaitForCacheSync(t.Context().Done(), func() bool { return informer.HasSynced() || t.Failed() })

			if diff := cmp.Diff([]string{"n/odd"}, informer.GetStore().ListKeys()); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}
