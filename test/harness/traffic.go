package harness

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// ourGroups ends the name of each of the provider's API groups.
	ourGroups = ".steady.crossplane.io"

	// labelWorld marks an object that lies outside its world's namespace.
	labelWorld = "test.steady.crossplane.io/world"
)

// A Request is one that the provider sent to the API server, whatever came of it.
type Request struct {
	// Verb is get, list, watch, create, update, patch or delete.
	Verb string
	// Group and Resource are as in RBAC, such as "" and "secrets", or
	// "acm.steady.crossplane.io" and "certificates/status". Both are empty for discovery.
	Group, Resource string
	// Namespace and Name are empty if the request names none.
	Namespace, Name string
	// Body is set for a create, whose path has no name.
	Body string
	// MetadataOnly means that the request asks for no spec, status or data.
	MetadataOnly bool
}

// IsWrite reports whether the request asks for a change.
func (r Request) IsWrite() bool {
	return r.Verb != "get" && r.Verb != "list" && r.Verb != "watch"
}

// objectName also finds the name in the body of a create, if that is JSON.
func (r Request) objectName() string {
	var created metav1.PartialObjectMetadata
	if r.Name == "" && json.Unmarshal([]byte(r.Body), &created) == nil {
		return created.Name
	}
	return r.Name
}

func (r Request) String() string {
	return strings.TrimSpace(r.Verb + " " + r.Resource + " " + r.Name)
}

// An Interceptor stands between the provider and the API server. It may call
// send, or not, and may return an error in place of the answer. It runs on the
// provider's goroutines.
type Interceptor func(r Request, send func() (*http.Response, error)) (*http.Response, error)

// Requests returns all that the provider has sent to the API server, in order
// and across restarts.
func (w *World) Requests() []Request {
	w.traffic.mu.Lock()
	defer w.traffic.mu.Unlock()
	return slices.Clone(w.traffic.requests)
}

// Writes returns the Requests that ask for a change, events included, but not
// those for leader election.
func (w *World) Writes() []Request {
	return slices.DeleteFunc(w.Requests(), func(r Request) bool { return !breaksSilence(r) })
}

// Intercept passes the provider's further requests to i, or with nil to nothing.
func (w *World) Intercept(i Interceptor) {
	w.traffic.mu.Lock()
	defer w.traffic.mu.Unlock()
	w.traffic.interceptor = i
}

func breaksSilence(r Request) bool { return r.IsWrite() && r.Resource != "leases" }

// traffic records a provider's requests, and confines its caches to its world.
// Doing that in the transport leaves the cache settings as they are shipped, and
// works for the real binary too.
type traffic struct {
	world      string
	unconfined bool
	// written, if set, is called after each write.
	written func(Request)

	mu          sync.Mutex
	requests    []Request
	writing     int
	interceptor Interceptor
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (t *traffic) wrap(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(req *http.Request) (*http.Response, error) {
		r := parseRequest(req)
		if r.Verb == "create" {
			body, err := io.ReadAll(req.Body)
			if err = errors.Join(err, req.Body.Close()); err != nil {
				return nil, err
			}
			r.Body, req = string(body), req.Clone(req.Context())
			req.Body = io.NopCloser(strings.NewReader(r.Body))
		}
		interceptor := t.record(r)
		if r.IsWrite() && t.written != nil {
			defer t.written(r)
		}
		if breaksSilence(r) {
			t.addWriting(1)
			defer t.addWriting(-1)
		}
		send := func() (*http.Response, error) { return next.RoundTrip(t.confine(r, req)) }
		if interceptor != nil {
			return interceptor(r, send)
		}
		return send()
	})
}

// record notes a request, and returns the interceptor that it is to pass through.
func (t *traffic) record(r Request) Interceptor {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests = append(t.requests, r)
	return t.interceptor
}

func (t *traffic) addWriting(n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.writing += n
}

func (t *traffic) isWriting() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.writing > 0
}

// confine narrows a list or watch of the whole cluster: to the world's namespace
// for our namespaced kinds and Secrets, and to its label for cluster configs and
// other providers' kinds.
func (t *traffic) confine(r Request, req *http.Request) *http.Request {
	if (r.Verb != "list" && r.Verb != "watch") || r.Namespace != "" || t.unconfined {
		return req
	}
	req = req.Clone(req.Context())
	ours := strings.HasSuffix(r.Group, ourGroups)
	builtIn := !strings.Contains(r.Group, ".") || strings.HasSuffix(r.Group, ".k8s.io")
	switch {
	case r.Resource == "clusterproviderconfigs", !ours && !builtIn:
		query := req.URL.Query()
		query.Set("labelSelector", strings.TrimPrefix(query.Get("labelSelector")+","+labelWorld+"="+t.world, ","))
		req.URL.RawQuery = query.Encode()
	case ours, r.Resource == "secrets":
		req.URL.Path = strings.TrimSuffix(req.URL.Path, r.Resource) + "namespaces/" + t.world + "/" + r.Resource
	}
	return req
}

// parseRequest reads /api/VERSION or /apis/GROUP/VERSION, followed by
// [/namespaces/NAMESPACE]/RESOURCE[/NAME[/SUBRESOURCE]].
func parseRequest(req *http.Request) Request {
	r := Request{Verb: strings.ToLower(req.Method), MetadataOnly: strings.Contains(req.Header.Get("Accept"), "as=PartialObjectMetadata")}
	parts := strings.Split(strings.Trim(req.URL.Path, "/"), "/")
	switch {
	case parts[0] == "api" && len(parts) > 2:
		parts = parts[2:]
	case parts[0] == "apis" && len(parts) > 3:
		r.Group, parts = parts[1], parts[3:]
	default:
		return r
	}
	if parts[0] == "namespaces" && len(parts) > 2 {
		r.Namespace, parts = parts[1], parts[2:]
	}
	r.Resource = parts[0]
	if len(parts) > 1 {
		r.Name = parts[1]
	}
	if len(parts) > 2 {
		r.Resource += "/" + parts[2]
	}
	switch {
	case req.Method == http.MethodPost:
		r.Verb = "create"
	case req.Method == http.MethodPut:
		r.Verb = "update"
	case req.URL.Query().Get("watch") == "true":
		r.Verb = "watch"
	case req.Method == http.MethodGet && r.Name == "":
		r.Verb = "list"
	}
	return r
}
