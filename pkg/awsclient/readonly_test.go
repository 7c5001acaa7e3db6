package awsclient

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// readOnlySession takes a config that has no Secret, and an endpoint that must not be called.
func readOnlySession(t *testing.T, others *atomic.Int32) *Session {
	t.Helper()
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("Action") != "GetCallerIdentity" {
			others.Add(1)
			return
		}
		fmt.Fprint(w, "<GetCallerIdentityResponse><GetCallerIdentityResult><Account>111122223333</Account></GetCallerIdentityResult></GetCallerIdentityResponse>")
	})
	w := newWorld(server.URL)
	w.secrets, w.cluster.Spec.Endpoint = nil, &v1alpha1.Endpoint{URL: unreachable(t)}
	f, err := NewReadOnlyFactory(w.options(), aws.Config{Credentials: credentials.NewStaticCredentialsProvider("AKIACALLER", "secret", "")}, "")
	if err != nil {
		t.Fatal(err)
	}
	s, err := f.SessionOf(t.Context(), w.mg, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// operations returns every operation of a session's clients, by name.
func operations(s *Session) map[string]reflect.Value {
	all := map[string]reflect.Value{}
	for _, client := range []any{s.ACM, s.EKS, s.EC2, s.Route53} {
		for method, call := range reflect.ValueOf(client).Methods() {
			if call.Type().IsVariadic() {
				all[method.Name] = call
			}
		}
	}
	for field, call := range reflect.ValueOf(*s.EC2).Fields() {
		if field.IsExported() {
			all[field.Name] = call
		}
	}
	return all
}

func TestReadOnlySessionSendsNoWrite(t *testing.T) {
	var sent atomic.Int32
	s := readOnlySession(t, &sent)
	rejected := map[string]bool{}
	for name, call := range operations(s) {
		if strings.HasPrefix(name, "Describe") || strings.HasPrefix(name, "List") || strings.HasPrefix(name, "Get") {
			continue
		}
		out := call.Call([]reflect.Value{reflect.ValueOf(t.Context()), reflect.New(call.Type().In(1).Elem())})
		err, _ := out[1].Interface().(error)
		if rejected[name] = err != nil && strings.Contains(err.Error(), "only reads"); !rejected[name] {
			t.Errorf("%s is not rejected: %v", name, err)
		}
	}
	if !rejected["ExportCertificate"] || !rejected["CreateTags"] || sent.Load() > 0 {
		t.Errorf("want no request, got %d after trying %v", sent.Load(), rejected)
	}

	_ = read(t.Context(), s) // Only the request matters.
	if sent.Load() != 1 {
		t.Errorf("want one read, got %d", sent.Load())
	}
}
