package awsclient

import (
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/google/go-cmp/cmp"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

func TestCABundle(t *testing.T) {
	server := httptest.NewTLSServer(answer(200, "{}"))
	defer server.Close()
	w := newWorld(server.URL)
	wantError(t, write(t.Context(), w.session(t, w.factory(t))), "check the endpoint and AWS_CA_BUNDLE", "An unknown CA is refused.")

	w.env[envCABundle] = writeFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	wantError(t, write(t.Context(), w.session(t, w.factory(t))), "", "The bundle's CA is trusted.")
}

func TestProxyChoice(t *testing.T) {
	env := map[string]string{"https_proxy": "http://localhost:1", "HTTP_PROXY": "http://localhost:1", "NO_PROXY": ".internal"}
	proxy := proxyOf(func(name string) string { return env[name] })
	for target, want := range map[string]bool{"https://aws.test": true, "https://aws.internal": false, "http://" + eksAgent: false} {
		if got, err := proxy(httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil)); err != nil || (got != nil) != want {
			t.Errorf("%s: got proxy %v, %v; want one: %t", target, got, err, want)
		}
	}
}

func TestAgentURL(t *testing.T) {
	for value, want := range map[string]string{
		"http://" + eksAgent + "/v1/credentials":       "",
		"http://[" + eksAgentIPv6 + "]/v1/credentials": "",
		"https://agent.test/":                          "must be an http or https URL of the EKS or ECS agent",
		"localhost":                                    "must be an http or https URL",
	} {
		_, err := agentURL(func(name string) string { return map[string]string{envAgentURL: value}[name] })
		wantError(t, err, want, value)
	}
}

// hostRecorder notes where requests would go, and sends none.
type hostRecorder []string

func (h *hostRecorder) RoundTrip(r *http.Request) (*http.Response, error) {
	*h = append(*h, r.URL.Host)
	return nil, errors.New("not sent")
}

func TestPartitions(t *testing.T) {
	for region, tc := range map[string]struct{ partition, domain string }{
		"eu-west-1":      {"aws", "amazonaws.com"},
		"cn-north-1":     {"aws-cn", "amazonaws.com.cn"},
		"us-gov-west-1":  {"aws-us-gov", "amazonaws.com"},
		"eusc-de-east-1": {"aws-eusc", "amazonaws.eu"},
	} {
		t.Run(region, func(t *testing.T) {
			w := newWorld("")
			w.mg.Spec.ForProvider.Region = v1alpha1.Region(region)
			f, got := w.factory(t), hostRecorder{}
			f.http.Transport = &got
			s := w.session(t, f)
			if s.Region != region || s.Partition != tc.partition {
				t.Errorf("got region %s in %s", s.Region, s.Partition)
			}
			_ = write(t.Context(), s)
			_, _ = s.EKS.DeleteAddon(t.Context(), &eks.DeleteAddonInput{ClusterName: new("c"), AddonName: new("a")})
			_, _ = s.EC2.DeleteTags(t.Context(), &ec2.DeleteTagsInput{Resources: []string{"x"}})
			w.use(kindConfig, "default")
			w.local.Spec.AssumeRoleChain = []v1alpha1.AssumeRole{{RoleARN: "role"}}
			_ = write(t.Context(), w.session(t, f))

			suffix := "." + region + "." + tc.domain
			if diff := cmp.Diff(hostRecorder{"acm" + suffix, "eks" + suffix, "ec2" + suffix, "sts" + suffix}, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
