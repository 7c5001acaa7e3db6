package e2e

import (
	"net/http"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

// editJustBefore runs edit while the provider's next patch of a resource is on its way.
// That is as late as an edit can come and still keep a call from AWS.
func (s *story[T]) editJustBefore(resource string, nth int64, begin, edit func()) {
	s.t.Helper()
	s.UseManager()
	var patches atomic.Int64
	edited := make(chan struct{})
	defer close(edited)
	s.Intercept(func(r harness.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if r.Verb == "patch" && r.Resource == resource && patches.Add(1) == nth {
			<-edited
		}
		return send()
	})
	begin()
	s.Eventually(func() error { return equal("patches", nth, patches.Load()) })
	edit()
}

func TestEditJustBeforeACreateCounts(t *testing.T) {
	t.Parallel()
	for patch, at := range map[string]struct {
		resource string
		nth      int64
	}{"Finalizer": {"certificates", 1}, "Mirror": {"certificates/status", 1}, "Intent": {"certificates", 2}} {
		t.Run(patch, func(t *testing.T) {
			c := newCertificateStory(t)
			c.editJustBefore(at.resource, at.nth, func() { c.apply() }, func() { c.edit("domainName: other.example.org") })
			c.ExpectAWSWrites("RequestCertificate") // At once: no pending create is left to wait out.
			expectEqual(t, "the domain", "other.example.org", c.settle().Status.AtProvider.DomainName)
		})
	}
}

func TestRevertJustBeforeARenewalCounts(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	c.export()
	c.editJustBefore("certificates", 1, func() { c.edit("renewCertificate: true") }, func() { c.edit("renewCertificate: false") })
	c.expectWaiting(acmv1alpha1.ReasonNotRequested)
	for _, e := range c.mg.Events() {
		expectEqual(t, "the type of "+e.Reason, corev1.EventTypeNormal, e.Type)
	}
}
