package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

const (
	region       = "us-west-1"
	ownerAccount = "999988887777"
)

// quickPace suits the simulator, whose transitions last for one read.
var quickPace = pace{tick: 2 * time.Millisecond, looks: 6, limit: 3 * time.Minute, poll: time.Second, shortLife: 5 * time.Second}

// A world is a simulated sandbox account that has all that the suite can use.
type world struct {
	*awssim.Region
	settings
	sim *awssim.Server
	url string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWorld(t *testing.T, b awssim.Behavior) *world {
	t.Helper()
	sim, err := awssim.Start(awssim.Options{Behavior: b})
	must(t, err)
	t.Cleanup(func() {
		sim.Close()
		for _, c := range sim.Unmodelled() {
			t.Errorf("%s: %s", c.Operation, c.ErrorMessage)
		}
	})
	r := sim.Region(region)
	w := &world{Region: r, sim: sim, settings: settings{
		account: awssim.Account, zone: r.AddZone(awssim.Zone{Name: "sandbox.example.net"}).ID,
		ca:      r.ARN("acm-pca", "certificate-authority/11111111-2222-3333-4444-555555555555"),
		cluster: r.AddCluster(awssim.Cluster{Name: "my-cluster"}).Name, addonRole: "arn:aws:iam::" + awssim.Account + ":role/efs",
		vpc: r.AddVPC(awssim.VPC{}).ID, gateway: r.AddGateway(awssim.Gateway{RouteTables: []string{"tgw-rtb-0aaaaaaaaaaaaaaa1"}}).ID,
		sharedGateway: sim.In(ownerAccount, region).AddGateway(awssim.Gateway{SharedWith: []string{awssim.Account}, RouteTables: []string{"tgw-rtb-0ccccccccccccccc1"}}).ID,
		ownerRole:     "arn:aws:iam::" + ownerAccount + ":role/gateway-owner",
	}}
	must(t, sim.AddRole(awssim.Role{ARN: w.ownerRole}))
	moved, err := r.AddCertificate(awssim.Certificate{DomainName: "moved.example.net", Migration: awssim.Migration{Status: "SUCCESS"}})
	must(t, err)
	w.moved = moved.ARN
	for _, zone := range []string{"a", "a", "c", "c"} {
		r.AddSubnet(awssim.Subnet{VPCID: w.vpc, Zone: region + zone})
	}
	sim.SetCatalogue(catalogue())
	// The simulator has no Kubernetes to refuse an invalid label.
	sim.AddHook(awssim.Hook{Before: func(c awssim.Call) awssim.Verdict {
		if c.Params["configurationValues"] == unappliable {
			of := map[string]awssim.Transition{"CreateAddon": awssim.AddonCreation, "UpdateAddon": awssim.AddonUpdating}[c.Operation]
			r.FailNextAddon(w.cluster, plainAddon, of, awssim.AddonFailure{})
		}
		return awssim.Proceed
	}})
	w.serve(t)
	return w
}

// catalogue gives the schemas what the real ones have: references, a key that only newer
// versions know, and an enum.
func catalogue() []awssim.AddonOffer {
	closed := func(properties string) string {
		return `{"$ref": "#/definitions/Root", "definitions": {"Map": {"type": ["object", "null"]},
			"Root": {"type": "object", "additionalProperties": false, "properties": {` + properties + `}}}}`
	}
	const nodeSelector = `"nodeSelector": {"$ref": "#/definitions/Map"}`
	offers := awssim.DefaultCatalogue()
	for _, o := range offers {
		for i := range o.Versions {
			switch {
			case o.Name == roleAddon:
				o.Versions[i].Schema = closed(`"controller": {"properties": {"eviction": {"enum": ["IfHealthyBudget", "AlwaysAllow"]}}}`)
			case o.Name == plainAddon && i == 0:
				o.Versions[i].Schema = closed(nodeSelector + `, "podLabels": {"$ref": "#/definitions/Map"}`)
			case o.Name == plainAddon:
				o.Versions[i].Schema = closed(nodeSelector)
			}
		}
	}
	return offers
}

// serve stands before the simulator. The provider makes neither of two calls that probes
// need, so the simulator has them only as acts.
func (w *world) serve(t *testing.T) {
	target, err := url.Parse(w.sim.URL())
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0) // An interrupt breaks connections.
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		form, _ := url.ParseQuery(string(body))
		var err error
		switch {
		case form.Get("Action") == "RejectTransitGatewayVpcAttachment":
			err = w.RejectAttachment(form.Get("TransitGatewayAttachmentId"))
			fmt.Fprint(rw, "<RejectTransitGatewayVpcAttachmentResponse/>")
		case r.Method == http.MethodDelete && strings.Contains(r.URL.Path, "/pod-identity-associations/"):
			if a, _ := w.Addon(w.cluster, roleAddon); !slices.ContainsFunc(a.PodIdentities, func(p awssim.PodIdentity) bool { return strings.HasSuffix(r.URL.Path, "/"+p.ID) }) {
				t.Errorf("%s is not an association of the add-on", r.URL.Path)
			}
			err = w.DeletePodIdentity(w.cluster, roleAddon, serviceAccount)
			fmt.Fprint(rw, "{}")
		default:
			proxy.ServeHTTP(rw, r)
		}
		if err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	w.url = server.URL
}

// suite returns one that has made its survey. It reads nothing of the environment.
func (w *world) suite(t *testing.T) *suite {
	t.Helper()
	cfg := aws.Config{Region: region, BaseEndpoint: &w.url, Credentials: credentials.NewStaticCredentialsProvider(awssim.AccessKeyID, awssim.SecretAccessKey, "")}
	s, err := open(t.Context(), cfg, w.settings, quickPace, log.New(t.Output(), "", 0))
	must(t, err)
	must(t, s.survey(t.Context()))
	return s
}

// contents describes all that a run could have made or changed, and that is still alive.
func (w *world) contents(t *testing.T) string {
	t.Helper()
	now := w.Snapshot()
	alive := slices.DeleteFunc(now.Attachments, func(a awssim.Attachment) bool { return a.State == "deleted" || a.State == "rejected" })
	text, err := json.MarshalIndent([]any{now.Certificates, now.Addons, now.Clusters, append([]awssim.Attachment{}, alive...), w.Records(w.zone)}, "", " ")
	must(t, err)
	return string(text)
}

// addBystanders seeds what looks like a run's, and is not.
func (w *world) addBystanders(t *testing.T) {
	t.Helper()
	const other = "steady-aaaaaaaaaaaa"
	_, err := w.AddCertificate(awssim.Certificate{DomainName: "v." + other + ".sandbox.example.net", Tags: map[string]string{runTag: other}})
	must(t, err)
	_, err = w.AddAddon(awssim.Addon{Cluster: w.cluster, Name: "vpc-cni"})
	must(t, err)
	for _, name := range []string{"www", "v." + other, "v.steady-zzzzzzzzzzzz"} {
		must(t, w.PutRecord(w.zone, w.ValidationRecord(name+".sandbox.example.net")))
	}
}
