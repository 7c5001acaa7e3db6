package awsclient

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCallsAreMeasuredAndLogged(t *testing.T) {
	answers := make(chan http.HandlerFunc, 4)
	answers <- answer(200, "{}")
	answers <- refuse(400, "ThrottlingException", "Slow.")
	answers <- answer(200, "{}")
	answers <- refuse(400, "AccessDeniedException", "No.")
	w := newWorld(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.UserAgent(), "provider-aws-steady/v1.2.3") {
			t.Errorf("the user agent is %q", r.UserAgent())
		}
		(<-answers)(w, r)
	}).URL)
	s := w.session(t, w.factory(t))

	ctx, requestID := WithRequestID(t.Context())
	wantError(t, write(ctx, s), "", "The write succeeds.")
	if got := requestID(); got != "request-0001" {
		t.Errorf("the request ID is %q", got)
	}
	wantError(t, read(ctx, s), "", "The read succeeds at its second attempt.")
	wantError(t, read(ctx, s), "AccessDenied", "The next read fails.")

	families, err := w.registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]float64{}
	for _, family := range families {
		for _, m := range family.GetMetric() {
			series := []string{family.GetName()}
			for _, l := range m.GetLabel() {
				series = append(series, l.GetName()+"="+l.GetValue())
			}
			got[strings.Join(series, " ")] = m.GetCounter().GetValue() + float64(m.GetHistogram().GetSampleCount())
		}
	}
	if diff := cmp.Diff(map[string]float64{
		"steady_aws_calls_total operation=DeleteCertificate result=success service=acm":  1,
		"steady_aws_calls_total operation=ListCertificates result=success service=acm":   1,
		"steady_aws_calls_total operation=ListCertificates result=throttled service=acm": 1,
		"steady_aws_calls_total operation=ListCertificates result=error service=acm":     1,
		"steady_aws_throttles_total operation=DeleteCertificate service=acm":             0,
		"steady_aws_throttles_total operation=ListCertificates service=acm":              1,
		"steady_aws_call_duration_seconds operation=DeleteCertificate service=acm":       1,
		"steady_aws_call_duration_seconds operation=ListCertificates service=acm":        3,
	}, got); diff != "" {
		t.Errorf("metrics: -want +got:\n%s", diff)
	}
	if log := strings.Join(w.logs, "\n"); len(w.logs) != 3 || strings.Count(log, `"requestID"="request-0001"`) != 3 {
		t.Errorf("want the IDs of the write and the two failures, got:\n%s", log)
	}
}

func TestRequestIDPrefersTheWrite(t *testing.T) {
	ctx, requestID := WithRequestID(t.Context())
	for _, call := range []struct{ operation, id, want string }{
		{"DescribeAddon", "1", "1"},
		{"UpdateAddon", "2", "2"},
		{"DescribeAddon", "3", "2"},
		{"TagResource", "", ""},
	} {
		if recordRequestID(ctx, call.operation, call.id); requestID() != call.want {
			t.Errorf("after %s: got %q, want %q", call.operation, requestID(), call.want)
		}
	}
}
