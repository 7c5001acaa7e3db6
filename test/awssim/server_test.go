package awssim_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

// probe makes one read of ACM, EKS, EC2 and STS.
func (w *world) probe() []error {
	_, a := w.acm.ListCertificates(w.ctx, nil)
	_, b := w.eks.DescribeAddonVersions(w.ctx, nil)
	_, c := w.ec2.DescribeSubnets(w.ctx, nil)
	_, d := w.sts.GetCallerIdentity(w.ctx, nil)
	return []error{a, b, c, d}
}

func (w *world) probeCodes() []string {
	return each(w.probe(), func(err error) string { return code(0, err) })
}

func TestCredentials(t *testing.T) {
	w := newWorld(t, awssim.Behavior{})
	unknown := []string{"UnrecognizedClientException", "UnrecognizedClientException", "AuthFailure", "InvalidClientTokenId"}
	session := w.AddKey(otherAccount, awssim.Credentials{SessionToken: "token"})
	cases := []struct {
		reason string
		key    awssim.Credentials
		want   []string
	}{
		{"A registered key works.", session, []string{"", "", "", ""}},
		{"An unknown key is refused.", awssim.Credentials{AccessKeyID: "AKIANOBODY", SecretAccessKey: "x"}, unknown},
		{"A session's key needs its token.", awssim.Credentials{AccessKeyID: session.AccessKeyID, SecretAccessKey: session.SecretAccessKey}, unknown},
		{
			"The secret is checked.", awssim.Credentials{AccessKeyID: awssim.AccessKeyID, SecretAccessKey: "wrong"},
			[]string{"InvalidSignatureException", "InvalidSignatureException", "AuthFailure", "SignatureDoesNotMatch"},
		},
		{
			"An expired key is refused.", w.AddKey(otherAccount, awssim.Credentials{Expires: w.now()}),
			[]string{"ExpiredTokenException", "ExpiredTokenException", "RequestExpired", "ExpiredToken"},
		},
	}
	for _, tc := range cases {
		w.equal(tc.reason, tc.want, w.as(tc.key, region).probeCodes())
	}
}

func TestAccountsAndRegionsAreApart(t *testing.T) {
	w := newWorld(t, awssim.Behavior{})
	key := w.AddKey(otherAccount, awssim.Credentials{})
	for region, partition := range map[string]string{region: "aws", "cn-north-1": "aws-cn", "us-gov-west-1": "aws-us-gov"} {
		there := w.as(key, region)
		arn := there.request(acm.RequestCertificateInput{})
		prefix := fmt.Sprintf("arn:%s:acm:%s:%s:certificate/", partition, region, otherAccount)
		w.equal("ARN", prefix, arn[:len(prefix)])
		w.equal("certificates there", 1, len(w.In(otherAccount, region).Snapshot().Certificates))
		w.sees("from the default account", w.certificateStatus(arn), notFound, notFound)
	}
	w.equal("regions", 4, len(w.Snapshot()))
}

func TestRoles(t *testing.T) {
	w := newWorld(t, awssim.Behavior{})
	const arn = "arn:aws:iam::" + otherAccount + ":role/deploy"
	w.ok(w.AddRole(awssim.Role{
		ARN: arn, ExternalID: "shared", RequiredTags: map[string]string{"team": "net"}, Trusts: []string{awssim.Account},
		WebIdentityTokens: []string{"jwt"}, PodIdentityTokens: []string{"pod"},
	}))
	in := &sts.AssumeRoleInput{RoleArn: new(arn), RoleSessionName: new("test"), ExternalId: new("shared")}
	w.equal("without the tag", "AccessDenied", code(w.sts.AssumeRole(w.ctx, in)))
	in.Tags = []ststypes.Tag{{Key: new("team"), Value: new("net")}}
	issued := must(w.sts.AssumeRole(w.ctx, in)).Credentials
	role := w.as(awssim.Credentials{AccessKeyID: *issued.AccessKeyId, SecretAccessKey: *issued.SecretAccessKey, SessionToken: *issued.SessionToken}, region)
	w.equal("identity", "arn:aws:sts::"+otherAccount+":assumed-role/deploy/test", *must(role.sts.GetCallerIdentity(w.ctx, nil)).Arn)
	w.equal("from an account that is not trusted", "AccessDenied", code(role.sts.AssumeRole(w.ctx, in)))
	in.ExternalId = nil
	w.equal("without the external ID", "AccessDenied", code(w.sts.AssumeRole(w.ctx, in)))
	w.equal("expiry", w.now().Add(time.Hour), *issued.Expiration)
	w.wait(time.Hour)
	w.equal("after an hour", "ExpiredToken", code(role.sts.GetCallerIdentity(w.ctx, nil)))

	for token, want := range map[string]string{"jwt": "", "other": "InvalidIdentityToken"} {
		in := &sts.AssumeRoleWithWebIdentityInput{RoleArn: new(arn), RoleSessionName: new("test"), WebIdentityToken: &token}
		w.equal("web identity "+token, want, code(w.sts.AssumeRoleWithWebIdentity(w.ctx, in)))
	}
	pod := func(token string) (aws.Credentials, error) {
		return endpointcreds.New(w.PodIdentityURL(), func(o *endpointcreds.Options) { o.AuthorizationToken = token }).Retrieve(w.ctx)
	}
	w.equal("a wrong pod token", "InvalidTokenException", code(pod("other")))
	key := must(pod("pod"))
	role = w.as(awssim.Credentials{AccessKeyID: key.AccessKeyID, SecretAccessKey: key.SecretAccessKey, SessionToken: key.SessionToken}, region)
	w.equal("the pod's account", otherAccount, *must(role.sts.GetCallerIdentity(w.ctx, nil)).Account)
	w.ExpireSessions()
	w.equal("after ExpireSessions", "ExpiredToken", code(role.sts.GetCallerIdentity(w.ctx, nil)))
}

func TestUnmodelledCalls(t *testing.T) {
	w := newWorld(t, awssim.Behavior{})
	for _, got := range []string{
		code(w.acm.GetAccountConfiguration(w.ctx, nil)), code(w.eks.ListAccessPolicies(w.ctx, &eks.ListAccessPoliciesInput{})),
		code(w.ec2.DescribeVpcs(w.ctx, nil)), code(w.sts.GetSessionToken(w.ctx, nil)),
		code(w.ec2.DescribeSubnets(w.ctx, &ec2.DescribeSubnetsInput{Filters: filter("cidr-block", "10.0.0.0/8")})),
	} {
		w.equal("code", awssim.CodeUnmodelled, got)
	}
	w.equal("listed", []string{"acm:GetAccountConfiguration", "eks:GET /access-policies", "ec2:DescribeVpcs", "sts:GetSessionToken", "ec2:DescribeSubnets"},
		each(w.Unmodelled(), func(c awssim.Call) string { return c.Action }))
}

func TestCallLog(t *testing.T) {
	w := newWorld(t, awssim.Behavior{})
	out := must(w.acm.RequestCertificate(w.ctx, &acm.RequestCertificateInput{DomainName: new("a.test"), Tags: acmTags("k", "v")}))
	id, _ := middleware.GetRequestIDMetadata(out.ResultMetadata)
	w.probe()
	w.equal("writes", []awssim.Call{{
		Service: "acm", Operation: "RequestCertificate", Account: awssim.Account, Region: region, AccessKey: awssim.AccessKeyID,
		Resource: *out.CertificateArn, Params: awssim.Params{"DomainName": "a.test", "Tags.1.Key": "k", "Tags.1.Value": "v"},
		Action:  "acm:RequestCertificate",
		Mutates: true, Applied: true, RequestID: id, Time: w.now(),
	}}, w.Calls(awssim.Filter{Mutates: true}))
	w.equal("counts", map[string]int{"RequestCertificate": 1, "ListCertificates": 1}, w.Counts(awssim.Filter{Service: awssim.ACM}))
	w.equal("by resource", 1, w.Count(awssim.Filter{Resource: *out.CertificateArn}))
	w.ResetCalls()
	w.equal("after a reset", 0, w.Count(awssim.Filter{}))
}

func TestCountsOnlyUnderConcurrency(t *testing.T) {
	w := startWorld(t, awssim.Options{CountsOnly: true})
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() {
			w.request(acm.RequestCertificateInput{})
			w.probe()
			w.Snapshot()
		})
	}
	group.Wait()
	w.equal("applied", 100, w.Count(awssim.Filter{Applied: true}))
	w.equal("logged", 0, len(w.Calls(awssim.Filter{})))
}

func TestSDKRetriesThrottlesAndServerErrors(t *testing.T) {
	w := newWorld(t, awssim.Behavior{})
	w.Inject(awssim.Fault{Effect: awssim.Throttle(), Times: 4})
	w.Inject(awssim.Fault{Effect: awssim.ServerError(), Times: 4})
	for _, err := range w.probe() {
		w.equal(fmt.Sprint(err), aws.TrueTernary, retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err))
	}
	for _, err := range w.probe() {
		w.equal(fmt.Sprint(err), true, retry.NewStandard().IsErrorRetryable(err))
	}
	w.equal("when the faults are spent", []string{"", "", "", ""}, w.probeCodes())
}

func TestWhatADisturbedWriteLeaves(t *testing.T) {
	drop := func(awssim.Call) awssim.Verdict { return awssim.Drop }
	cases := map[string]struct {
		reason  string
		effect  *awssim.Effect
		hook    awssim.Hook
		code    string
		applied int
	}{
		"Refuse":        {reason: "A refused call is not applied.", effect: new(awssim.Refuse(403, "Nope", "100%")), code: "Nope"},
		"LoseAnswer":    {reason: "A lost answer hides an applied call.", effect: new(awssim.LoseAnswer()), code: noAnswer, applied: 1},
		"AfterApplying": {reason: "So can a 500.", effect: new(awssim.AfterApplying(awssim.ServerError())), code: "InternalFailure", applied: 1},
		"DropBefore":    {reason: "A call dropped before is never applied.", hook: awssim.Hook{Before: drop}, code: noAnswer},
		"DropAfter":     {reason: "A call dropped after is applied.", hook: awssim.Hook{After: drop}, code: noAnswer, applied: 1},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, awssim.Behavior{})
			if tc.effect != nil {
				w.Inject(awssim.Fault{Filter: awssim.Filter{Mutates: true}, Effect: *tc.effect})
			}
			remove := w.AddHook(tc.hook)
			w.equal(tc.reason, tc.code, code(w.acm.RequestCertificate(w.ctx, &acm.RequestCertificateInput{DomainName: new("a.test")})))
			w.equal(tc.reason, tc.applied, len(w.here.Snapshot().Certificates))
			w.equal("applied calls", tc.applied, w.Count(awssim.Filter{Applied: true}))
			w.equal("logged as unanswered", tc.code == noAnswer, w.Count(awssim.Filter{ErrorCode: awssim.CodeNoAnswer}) == 1)
			remove()
			w.equal("reads", []string{"", "", "", ""}, w.probeCodes())
		})
	}
}

func TestHangLastsUntilTheClientGivesUp(t *testing.T) {
	w := newWorld(t, awssim.Behavior{})
	w.Inject(awssim.Fault{Effect: awssim.Hang()})
	ctx, cancel := context.WithTimeout(w.ctx, 200*time.Millisecond)
	defer cancel()
	_, err := w.acm.RequestCertificate(ctx, &acm.RequestCertificateInput{DomainName: new("a.test")})
	w.equal(fmt.Sprint("timed out: ", err), true, errors.Is(err, context.DeadlineExceeded))
	w.equal("certificates", 0, len(w.here.Snapshot().Certificates))
}

func TestHooksMayUseTheSimulator(t *testing.T) {
	w := newWorld(t, awssim.Behavior{})
	seen := make(chan int, 2)
	look := func(awssim.Call) awssim.Verdict {
		seen <- len(w.here.Snapshot().Certificates)
		return awssim.Proceed
	}
	w.AddHook(awssim.Hook{Before: look, After: look})
	w.request(acm.RequestCertificateInput{})
	w.equal("certificates before and after", []int{0, 1}, []int{<-seen, <-seen})
}

func TestFaultSelection(t *testing.T) {
	run := func(seed uint64, f awssim.Fault) (outcomes string) {
		w := startWorld(t, awssim.Options{Seed: seed})
		f.Effect = awssim.Refuse(400, "x", "")
		w.Inject(f)
		for range 24 {
			outcomes += (code(w.sts.GetCallerIdentity(w.ctx, nil)) + ".")[:1]
		}
		return outcomes
	}
	w := newWorld(t, awssim.Behavior{})
	w.equal("Times", "xx..", run(0, awssim.Fault{Times: 2})[:4])
	w.equal("another region", "....", run(0, awssim.Fault{Filter: awssim.Filter{Region: "eu-west-1"}})[:4])
	w.equal("the same seed", run(1, awssim.Fault{Rate: 0.5}), run(1, awssim.Fault{Rate: 0.5}))
	w.equal("another seed differs", false, run(1, awssim.Fault{Rate: 0.5}) == run(2, awssim.Fault{Rate: 0.5}))
}

func TestQuotas(t *testing.T) {
	w := newWorld(t, awssim.Behavior{Quotas: true})
	accepted := func(w *world) (n int) {
		for range 20 {
			if code(w.acm.ListCertificates(w.ctx, nil)) == "" {
				n++
			}
		}
		return n
	}
	w.equal("the burst", 8, accepted(w))
	w.equal("another region", 8, accepted(w.as(awssim.DefaultCredentials(), "eu-west-1")))
	w.wait(time.Second / 2)
	w.equal("the refill", 4, accepted(w))
}

func TestTimings(t *testing.T) {
	cases := map[string]struct {
		reason   string
		behavior awssim.Behavior
		wait     time.Duration
		want     []string
	}{
		"Default":  {reason: "One read sees it.", want: []string{"CREATING", "ACTIVE"}},
		"Unread":   {reason: "It does not wait for a reader for ever.", wait: time.Minute, want: []string{"ACTIVE"}},
		"Duration": {reason: "Reads do not shorten it.", behavior: awssim.Behavior{Duration: time.Hour}, wait: time.Minute, want: []string{"CREATING", "CREATING"}},
		"Elapsed":  {reason: "The clock ends it.", behavior: awssim.Behavior{Duration: time.Hour}, wait: time.Hour, want: []string{"ACTIVE"}},
		"Instant":  {reason: "The zero timing takes no time.", behavior: awssim.Behavior{Timings: map[awssim.Transition]awssim.Timing{awssim.AddonCreation: {}}}, want: []string{"ACTIVE"}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			w := newCluster(t, tc.behavior)
			w.equal("create", "", w.createAddon(eks.CreateAddonInput{}))
			w.wait(tc.wait)
			w.sees(tc.reason, w.addonStatus, tc.want...)
		})
	}
}

func TestHold(t *testing.T) {
	w := newCluster(t, awssim.Behavior{})
	w.Hold(awssim.AddonCreation, "prod:coredns")
	release := w.Hold(awssim.AddonCreation, "prod:vpc-cni")
	w.createAddon(eks.CreateAddonInput{})
	w.wait(day)
	w.sees("held", w.addonStatus, "CREATING", "CREATING")
	release()
	w.sees("released", w.addonStatus, "ACTIVE")
}
