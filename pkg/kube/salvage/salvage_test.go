package salvage

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-aws-steady/provider-aws-steady/apis"
)

const (
	certificate = `"apiVersion":"acm.steady.crossplane.io/v1alpha1","kind":"Certificate"`
	addon       = `"apiVersion":"eks.steady.crossplane.io/v1alpha1","kind":"Addon"`
	attachment  = `"apiVersion":"ec2.steady.crossplane.io/v1alpha1","kind":"TransitGatewayVPCAttachment"`
	config      = `"apiVersion":"aws.steady.crossplane.io/v1alpha1","kind":"ProviderConfig"`

	ourPath = "/apis/eks.steady.crossplane.io/v1alpha1/addons"
)

// A server gives one answer to any request.
type server struct {
	status      int
	contentType string
	body        io.Reader
}

func (s server) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: s.status, Header: http.Header{"Content-Type": {s.contentType}}, Body: io.NopCloser(s.body)}, nil
}

func answering(body io.Reader) server { return server{http.StatusOK, runtime.ContentTypeJSON, body} }

func (s server) get(t *testing.T, path string) io.Reader {
	t.Helper()
	scheme := runtime.NewScheme()
	must(t, apis.AddToScheme(scheme))
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, path, http.NoBody)
	must(t, err)
	response, err := transport{next: s, scheme: scheme}.RoundTrip(request)
	must(t, err)
	t.Cleanup(func() { must(t, response.Body.Close()) })
	return response.Body
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// parse keeps numbers as they are spelled.
func parse(t *testing.T, text io.Reader) (value any) {
	t.Helper()
	decoder := json.NewDecoder(text)
	decoder.UseNumber()
	must(t, decoder.Decode(&value))
	return value
}

func forProvider(fields string) string {
	return `"spec":{"managementPolicies":["Observe"],"forProvider":{"region":"eu-west-1"` + fields + `}}`
}

func nested(depth int) string {
	return forProvider(`,"configuration":` + strings.Repeat(`{"key":`, depth) + `"]}"` + strings.Repeat("}", depth))
}

func TestOnlyWhatCannotBeDecodedIsLost(t *testing.T) {
	const tooDeep = "spec.forProvider.configuration is nested more than 1000 levels deep"
	cases := map[string]struct {
		kind, stored string
		// want is empty if nothing is to change.
		want, faults string
	}{
		"Sound":            {kind: certificate, stored: forProvider(`,"renewal":{"trigger":9223372036854775807}`)},
		"BracketsInText":   {kind: addon, stored: forProvider(`,"configurationValues":"\\\"` + strings.Repeat("[", 20000) + `\\"`)},
		"AsDeepAsAllowed":  {kind: addon, stored: nested(maxDepth)},
		"KindOfAnother":    {kind: `"apiVersion":"example.org/v1","kind":"Addon"`, stored: `"spec":1.5`},
		"TooDeep":          {addon, nested(maxDepth + 1), forProvider(""), tooDeep},
		"TooDeepForAList":  {addon, nested(9997), forProvider(""), tooDeep},
		"FractionInStatus": {config, `"spec":{},"status":{"users":1.0000000000000002}`, `"spec":{}`, ""},
		"Fraction": {
			certificate, forProvider(`,"renewal":{"trigger":1798260000.5,"minInterval":"1h"}`), forProvider(`,"renewal":{"minInterval":"1h"}`),
			"spec.forProvider.renewal.trigger is not a whole number of at most 64 bits",
		},
		"Overflow": {
			attachment, forProvider(`,"subnetCount":4294967296`), forProvider(""),
			"spec.forProvider.subnetCount is not a whole number of at most 32 bits",
		},
		"TwoDurations": {
			certificate, forProvider(`,"renewal":{"renewBefore":"30d","minInterval":"1d"}`), forProvider(`,"renewal":{}`),
			"spec.forProvider.renewal.minInterval has a value of the wrong type or form, spec.forProvider.renewal.renewBefore has a value of the wrong type or form",
		},
		"TimeInStatus": {
			addon, `"spec":{},"status":{"conditions":[{"type":"Ready","lastTransitionTime":"2026-01-01t00:00:00z"},{"type":"Synced"}]}`,
			`"spec":{}`, "",
		},
	}
	const sound = `{` + addon + `,"metadata":{"name":"sound"}}`
	envelopes := map[string][2]string{
		"Object": {"", ""},
		"Event":  {`{"type":"MODIFIED","object":`, "}\n"},
		"List":   {`{` + addon[:len(addon)-1] + `List","metadata":{"continue":"c","resourceVersion":"7"},"items":[` + sound + ",", "," + sound + "]}"},
	}
	for name, tc := range cases {
		for form, around := range envelopes {
			t.Run(name+"/"+form, func(t *testing.T) {
				answer := func(annotations, fields string) io.Reader {
					return strings.NewReader(around[0] + `{` + tc.kind + `,"metadata":{"name":"a","annotations":{"a":"b"` + annotations + `}},` + fields + `}` + around[1])
				}
				want := answer("", tc.stored)
				if tc.faults != "" {
					want = answer(`,"`+annotationKey+`":"`+tc.faults+`"`, tc.want)
				} else if tc.want != "" {
					want = answer("", tc.want)
				}
				got := answering(iotest.OneByteReader(answer("", tc.stored))).get(t, "/behind/a/proxy"+ourPath)
				if diff := cmp.Diff(parse(t, want), parse(t, got)); diff != "" {
					t.Errorf("-want, +got:\n%.2000s", diff)
				}
			})
		}
	}
}

func TestOtherAnswersAreLeftAlone(t *testing.T) {
	const text = "not JSON"
	for name, tc := range map[string]struct {
		path, contentType string
		status            int
	}{
		"CoreGroup":    {"/api/v1/secrets", runtime.ContentTypeJSON, http.StatusOK},
		"AnotherGroup": {"/apis/ec2.aws.upbound.io/v1beta1/subnets", runtime.ContentTypeJSON, http.StatusOK},
		"Protobuf":     {ourPath, runtime.ContentTypeProtobuf, http.StatusOK},
		"Failure":      {ourPath, runtime.ContentTypeJSON, http.StatusBadGateway},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := io.ReadAll(server{tc.status, tc.contentType, strings.NewReader(text)}.get(t, tc.path))
			if string(got) != text || err != nil {
				t.Errorf("want %q, got %q and %v", text, got, err)
			}
		})
	}
}
