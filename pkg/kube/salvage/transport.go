package salvage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// Config returns a copy of a config whose clients can decode every object of the
// scheme's named API groups: in lists, watches, reads and the replies to writes.
func Config(config *rest.Config, scheme *runtime.Scheme) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return transport{next: next, scheme: scheme} })
	return config
}

type transport struct {
	next   http.RoundTripper
	scheme *runtime.Scheme
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(r)
	if err != nil || !t.hasObjects(r, response) {
		return response, err
	}
	response.Body = &body{Closer: response.Body, documents: json.NewDecoder(&shallowReader{text: response.Body}), scheme: t.scheme}
	response.ContentLength = -1
	return response, nil
}

// WrappedRoundTripper lets client-go reach the connections beneath.
func (t transport) WrappedRoundTripper() http.RoundTripper { return t.next }

func (t transport) hasObjects(r *http.Request, response *http.Response) bool {
	_, path, named := strings.Cut(r.URL.Path, "/apis/")
	group, _, _ := strings.Cut(path, "/")
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")) // What cannot be parsed is not JSON.
	return named && t.scheme.IsGroupRegistered(group) && mediaType == runtime.ContentTypeJSON && response.StatusCode < http.StatusMultipleChoices
}

// A body salvages an answer as it is read. The answer to a watch is a stream of documents.
type body struct {
	io.Closer

	documents *json.Decoder
	scheme    *runtime.Scheme
	unread    bytes.Reader
}

func (b *body) Read(p []byte) (int, error) {
	if b.unread.Len() == 0 {
		var raw json.RawMessage
		if err := b.documents.Decode(&raw); err != nil {
			return 0, err
		}
		raw, err := document(raw, b.scheme)
		if err != nil {
			return 0, fmt.Errorf("cannot salvage the API server's answer: %w", err)
		}
		b.unread.Reset(raw)
	}
	return b.unread.Read(p)
}

// An envelope is all of a list or of a watch event, and the type of an object.
type envelope struct {
	APIVersion string `json:"apiVersion,omitzero"`
	Kind       string `json:"kind,omitzero"`

	Metadata json.RawMessage   `json:"metadata,omitzero"`
	Items    []json.RawMessage `json:"items,omitzero"`

	Type   string          `json:"type,omitzero"`
	Object json.RawMessage `json:"object,omitzero"`
}

// document salvages an object, the object of a watch event, or each object of a list.
func document(raw json.RawMessage, scheme *runtime.Scheme) (_ json.RawMessage, err error) {
	var e envelope
	if err := json.Unmarshal(raw, &e); err != nil {
		return nil, err
	}
	switch t, known := scheme.AllKnownTypes()[schema.FromAPIVersionAndKind(e.APIVersion, e.Kind)]; {
	case e.Object != nil:
		if e.Object, err = document(e.Object, scheme); err != nil {
			return nil, err
		}
	case e.Items != nil:
		for i, item := range e.Items {
			if e.Items[i], err = document(item, scheme); err != nil {
				return nil, err
			}
		}
	case known:
		return object(raw, t)
	default:
		return raw, nil
	}
	return json.Marshal(e)
}
