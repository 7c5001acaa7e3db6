package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

func TestOutageOfAWSIsOutlived(t *testing.T) {
	t.Parallel()
	for name, effect := range map[string]awssim.Effect{
		"Throttling":    awssim.Throttle(),
		"ServerErrors":  awssim.ServerError(),
		"GarbledAnswer": awssim.Refuse(http.StatusOK, "", ""),
		"HollowAnswer":  awssim.HollowAnswer(),
	} {
		t.Run(name, func(t *testing.T) {
			forEachKind(t, func(t *testing.T, w kindWorld) {
				mg := w.created()
				w.Step(time.Hour)
				fault := w.AWS.Inject(awssim.Fault{Effect: effect})

				// No failure is read as "does not exist", which would drop the finalizer.
				id := mg.ExternalName()
				mg.Delete()
				w.expectSteadyFailure(mg, v1alpha1.ReasonAWSUnavailable, "keeps trying")
				expectEqual(t, "the resource", id, mg.Get().GetObservedID())

				fault.Remove()
				mg.WaitGone()
				w.ExpectAWSWrites(w.remove)
			})
		})
	}
}

func TestHollowAnswerToACreateMakesNoSecondResource(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: w.create}, Effect: awssim.HollowAnswer(), Times: 1})
		w.expectTags(w.created(), map[string]string{"team": "a"})
	})
}

// Each of these would otherwise pass for a difference, and cause an update.
func TestHollowAnswerAboutAnAddonChangesNothing(t *testing.T) {
	t.Parallel()
	for _, operation := range []string{"DescribeCluster", "DescribePodIdentityAssociation", "DescribeUpdate"} {
		t.Run(operation, func(t *testing.T) {
			a := activeAddon(t, forProvider(`addonVersion: default, podIdentityAssociation: [{serviceAccount: aws-node, roleArn: "`+cniRole+`"}]`))
			release := a.AWS.Hold(awssim.AddonUpdating)
			a.configure("step: 1")
			a.ExpectAWSWrites("UpdateAddon")
			fault := a.fail(operation, awssim.HollowAnswer(), 0)
			release()
			a.Step(time.Hour)
			a.expectHold(v1alpha1.ReasonAWSUnavailable, operation, "incomplete")

			fault.Remove()
			a.settle()
		})
	}
}

func TestExpiredCredentialsAreRenewed(t *testing.T) {
	a := newAddonStory(t)
	must(t, a.AWS.AddRole(awssim.Role{ARN: otherRole}))
	a.Config.Merge(`spec: {assumeRoleChain: [{roleARN: "` + otherRole + `"}], defaultTags: {owner: platform}}`)
	a.RestartProvider()
	a.apply()
	a.settle("CreateAddon")
	expectEqual(t, "the default tag", "platform", a.inAWS().Tags["owner"])
	assumed := awssim.Filter{Operation: "AssumeRole"}
	expectEqual(t, "calls to AssumeRole", 1, a.AWS.Count(assumed))

	a.AWS.ExpireSessions()
	a.configure("step: 1")
	a.settle("UpdateAddon")
	expectEqual(t, "calls to AssumeRole", 2, a.AWS.Count(assumed))
}

func TestRegionThatHangsHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.WithManager(), harness.WithPoll(time.Second), harness.WithOptions(func(o *controller.Options) { o.MaxReconcileRate = 10 }))
	broken, working := fixtures.NewSite(w.AWS, awssim.Account, "eu-west-1"), fixtures.NewSite(w.AWS, awssim.Account, "eu-west-2")
	fault := w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Region: broken.Name, Service: awssim.EKS}, Effect: awssim.Hang()})

	// There are more of them than the controller has workers.
	for i := range 140 {
		harness.Apply(w, broken.NewAddon(fmt.Sprint("broken-", i)))
	}
	harness.Apply(w, working.NewAddon("working")).WaitFor(xpv2.TypeReady, corev1.ConditionTrue, "")
	if hanging := fault.Hits(); hanging == 0 || hanging >= 128 {
		t.Errorf("%d calls hang; want some, and not one for each worker", hanging)
	}

	// The calls that hang time out.
	fault.Remove()
	w.Eventually(func() error { return equal("add-ons", 140, len(broken.Snapshot().Addons)) })
	w.Settle()
}

func TestAPIServerRestartIsOutlived(t *testing.T) {
	s := newSelectorStory(t, harness.OwnControlPlane())
	s.applySelector()
	s.settle(createAttachment)

	must(t, s.ControlPlane.RestartAPIServer(t.Context()))
	s.label("green", "a2", "b2")
	s.edit(selects("green"))
	s.settle(modifyAttachment)
	s.expectAttached("a2", "b2")
}

func TestSecondReplicaTakesOver(t *testing.T) {
	a := &addonStory{newStory[*eksv1alpha1.Addon](t, "addon/vpc-cni.yaml", fixtures.ClusterRegion, harness.WithoutProvider())}
	leader := a.StartBinary("--poll=1s", "--leader-election")
	a.apply()
	a.settle("CreateAddon")

	standby := a.StartBinary("--poll=1s", "--leader-election")
	a.configure("step: 1")
	a.settle("UpdateAddon")
	page, err := binary.Fetch(t.Context(), standby.MetricsURL)
	if must(t, err); strings.Contains(page, "steady_aws_calls_total") {
		t.Error("the standby has called AWS")
	}

	leader.Kill()
	a.configure("step: 2")
	a.ExpectAWSWrites("UpdateAddon")
	a.settle()
}
