package e2e

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/gitops"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// expectHealth checks what Flux and Argo CD make of an object as it is now.
func expectHealth[T v1alpha1.Managed](t *testing.T, w *harness.World, mg *harness.Object[T], want gitops.Health) {
	t.Helper()
	live := mg.Get()
	gvk, err := w.Client.GroupVersionKindFor(live)
	must(t, err)
	got, err := gitops.Judge(gvk, live)
	must(t, err)
	expectEqual(t, "the health", want, got)
}

func TestHealthFromApplyToHold(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		w.StopProvider()
		w.Secret.Delete()
		mg := w.apply()
		expectHealth(t, w.World, mg, gitops.Progressing)
		w.StartProvider()
		mg.WaitFor(v1alpha1.TypeReconciling, corev1.ConditionTrue, v1alpha1.ReasonConfigUnusable)
		expectHealth(t, w.World, mg, gitops.Progressing)

		w.Secret.Reapply()
		mg.Settle()
		w.ExpectAWSWrites(w.create)
		expectHealth(t, w.World, mg, gitops.Healthy)

		w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: w.tag}, Effect: awssim.Refuse(http.StatusForbidden, "AccessDeniedException", "no")})
		mg.Merge(forProvider("tags: {team: b}"))
		mg.WaitFor(v1alpha1.TypeStalled, corev1.ConditionTrue, v1alpha1.ReasonAWSRefused)
		mg.WaitFor(xpv2.TypeReady, corev1.ConditionTrue, "")
		expectHealth(t, w.World, mg, gitops.Failed)
	})
}

// expectWaitFor checks that a write which waits for a dependency is tried every 10 seconds, and no more.
func (s *story[T]) expectWaitFor(dependency, operation string) {
	s.t.Helper()
	s.expectHold(v1alpha1.ReasonWaitingForDependency, dependency)
	s.ExpectAWSWrites(operation)
	for range 3 {
		s.Step(9 * time.Second)
		s.ExpectAWSWrites()
		s.Step(time.Second)
		s.ExpectAWSWrites(operation)
	}
	s.expectOneEvent(string(v1alpha1.ReasonWaitingForDependency))
	expectHealth(s.t, s.World, s.mg, gitops.Progressing)
}

func TestLateDependencyIsWaitedFor(t *testing.T) {
	t.Parallel()
	t.Run("Cluster", func(t *testing.T) {
		a := newAddonStory(t)
		a.behave(func(b *awssim.EKSBehavior) { b.RefuseWhileClusterBusy = true })
		a.apply(forProvider("clusterName: late"))
		a.expectWaitFor("cluster late", "CreateAddon")

		a.aws.AddCluster(awssim.Cluster{Name: "late", Status: "CREATING"})
		a.Step(10 * time.Second)
		a.ExpectAWSWrites("CreateAddon")
		a.expectHold(v1alpha1.ReasonWaitingForDependency, "cluster late", "CREATING")

		must(t, a.aws.EditCluster("late", func(c *awssim.Cluster) { c.Status = "ACTIVE" }))
		a.Step(10 * time.Second)
		a.ExpectAWSWrites("CreateAddon")
		a.settle()
	})
	t.Run("ClusterOfAVersionThatFollowsIt", func(t *testing.T) {
		a := newAddonStory(t)
		a.apply(forProvider("clusterName: late, addonVersion: default"))
		a.expectHold(v1alpha1.ReasonWaitingForDependency, "cluster late")
		a.aws.AddCluster(awssim.Cluster{Name: "late"})
		a.ExpectAWSWrites("CreateAddon")
		a.settle()
	})
	t.Run("Role", func(t *testing.T) {
		a := newAddonStory(t)
		fault := a.fail("CreateAddon", awssim.Refuse(http.StatusBadRequest, "InvalidParameterException", "Role provided in the request does not exist."), 0)
		a.apply(forProvider("serviceAccountRoleArn: " + cniRole))
		a.expectWaitFor(cniRole, "CreateAddon")
		fault.Remove()
		a.settle("CreateAddon")
	})
	t.Run("SubnetAndGatewayShare", func(t *testing.T) {
		const subnet = "subnet-0ccccccccccccccc1"
		a := newAttachmentStory(t)
		owner := a.AWS.In(gatewayOwner, fixtures.NetworkRegion)
		gateway := owner.AddGateway(awssim.Gateway{}).ID
		a.apply(forProvider("transitGatewayId: " + gateway + ", subnetIds: [" + subnet + "]"))
		a.mg.WaitFor(v1alpha1.TypeReconciling, corev1.ConditionTrue, v1alpha1.ReasonWaitingForDependency)
		a.expectHold(v1alpha1.ReasonWaitingForDependency, subnet)

		a.aws.AddSubnet(awssim.Subnet{ID: subnet, VPCID: fixtures.InspectionVPC, Zone: "us-west-1a"})
		a.expectHold(v1alpha1.ReasonWaitingForDependency, gateway)
		a.ExpectAWSWrites(createAttachment)
		must(t, owner.EditGateway(gateway, func(g *awssim.Gateway) { g.SharedWith = []string{awssim.Account} }))
		a.Step(10 * time.Second)
		a.ExpectAWSWrites(createAttachment)
		a.StepUntil(func() error {
			return harness.HasCondition(a.mg.Get(), xpv2.TypeReady, corev1.ConditionFalse, ec2v1alpha1.ReasonPendingAcceptance)
		})
	})
}

func TestClusterUpgradeIsBusyForAnHour(t *testing.T) {
	a := activeAddon(t)
	a.behave(func(b *awssim.EKSBehavior) { b.RefuseWhileClusterBusy = true })
	must(t, a.aws.EditCluster(fixtures.Cluster, func(c *awssim.Cluster) { c.Status = "UPDATING" }))
	a.edit("addonVersion: v1.19.2-eksbuild.1")
	a.ExpectAWSWrites("UpdateAddon")
	for range 6 {
		a.expectTrue(xpv2.TypeSynced, "")
		a.expectTrue(v1alpha1.TypeReconciling, v1alpha1.ReasonProgressing)
		a.Step(10 * time.Minute)
		a.ExpectAWSWrites("UpdateAddon")
	}
	a.expectHold(v1alpha1.ReasonAWSRefused, "UPDATING", "an hour")

	must(t, a.aws.EditCluster(fixtures.Cluster, func(c *awssim.Cluster) { c.Status = "ACTIVE" }))
	a.settle("UpdateAddon")
}

func TestCreateThatKeepsFailingSaysSoSteadily(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		fault := w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: w.create}, Effect: awssim.ServerError()})
		mg := w.apply()
		since := mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonAWSUnavailable).LastTransitionTime
		for range 8 {
			w.Step(20 * time.Second)
			synced := mg.Get().GetCondition(xpv2.TypeSynced)
			expectEqual(t, "Synced", []any{v1alpha1.ReasonAWSUnavailable, since}, []any{synced.Reason, synced.LastTransitionTime})
		}
		fault.Remove()
		mg.Settle()
	})
}

func TestFailingObjectsHoldUpNoEdit(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.WithManager(), harness.WithOptions(func(o *controller.Options) { o.MaxReconcileRate = 1 }))
	site := fixtures.NewSite(w.AWS, awssim.Account, "us-east-1")
	healthy := harness.Apply(w, site.NewAddon("healthy"))
	healthy.Settle()

	// A new object fails once, and from then on each of its tries takes the only place there is.
	outage := w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Resource: "failing:vpc-cni"}, Effect: awssim.ServerError()})
	harness.Apply(w, site.NewAddon("failing")).WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonAWSUnavailable)
	var stuck atomic.Int64
	edited := make(chan struct{})
	release := sync.OnceFunc(func() { close(edited) })
	defer release()
	w.AWS.AddHook(awssim.Hook{Before: func(call awssim.Call) awssim.Verdict {
		if call.Resource == "failing:vpc-cni" {
			stuck.Add(1)
			<-edited
		}
		return awssim.Proceed
	}})
	w.Eventually(func() error { return equal("whether a try is stuck", true, stuck.Load() > 0) })

	healthy.Merge(forProvider("tags: {team: b}"))
	w.Eventually(func() error { return equal("tag writes", 1, w.AWS.Count(awssim.Filter{Operation: "TagResource"})) })
	if got := stuck.Load(); got > 3 {
		t.Errorf("the edit waited for the failing object's pass to end: it has made %d calls", got)
	}
	release()
	outage.Remove()
	w.Settle()
}

func TestReadyFollowsTheMainRead(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	c.UseManager()
	fault := c.fail("ListTagsForCertificate", awssim.ServerError(), 0)
	must(t, c.aws.RevokeCertificate(c.arn()))
	c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonRevoked)
	c.expectHold(v1alpha1.ReasonAWSUnavailable)

	fault.Remove()
	c.expectTrue(v1alpha1.TypeStalled, acmv1alpha1.ReasonRevoked)
	expectHealth(t, c.World, c.mg, gitops.Failed)
	c.expectOneEvent("ReadyLost", "Revoked")
	expectMentions(t, c.Logs(), `"msg"="Lost Ready"`, `"reason"="Revoked"`)
	c.Eventually(func() error {
		return equal("the metric", 1, c.Metric("steady_not_ready_resources", "kind=Certificate", "reason=Revoked"))
	})
}
