package lifecycle

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

type object = *eksv1alpha1.Addon

var errLater = errors.New("a later read fails")

// alone is a cluster with no other object.
type alone struct{ Cluster }

func (alone) Peers(context.Context, metav1.Object, identity.Key) ([]identity.Peer, error) {
	return nil, nil
}

// A stage is AWS for a kind whose plan always has something to send. It
// implements no write, so an evaluation that made one would panic.
type stage struct {
	External[int]

	resource identity.Resource
	// failing is the step that fails.
	failing string
}

func (s stage) fail(step string) error {
	if s.failing == step {
		return errLater
	}
	return nil
}

func (stage) ID(context.Context) string  { return "111122223333" }
func (stage) Ask(context.Context) string { return "111122223333" }
func (stage) Forget()                    {}
func (stage) Ready() xpv2.Condition      { return xpv2.Condition{Type: xpv2.TypeReady, Reason: "Judged"} }

func (stage) Compare(context.Context, *References) (identity.Comparison, error) {
	return identity.Comparison{}, nil
}

func (stage) ParseName(_ context.Context, name, _ string, _ *References) identity.Name {
	return identity.Name{ID: name}
}

func (s stage) Read(context.Context, identity.Name, int) (identity.Resource, error) {
	return s.resource, s.fail("Read")
}

func (s stage) Find(context.Context, identity.Search, *References) (string, error) {
	return "", s.fail("Find")
}

func (s stage) Plan(context.Context, identity.Memory[int], *References) (Plan[int], error) {
	return Plan[int]{Creation: &Creation{Operation: "Create"}, Actions: []Action[int]{{Operation: "Update"}}}, s.fail("Plan")
}

func (stage) PlanDeletion(identity.Memory[int]) Plan[int] {
	return Plan[int]{Actions: []Action[int]{{Operation: "Delete"}}}
}

func (s stage) evaluate(t *testing.T, edit func(object)) (Kind[object, int], Input[object], *Decision[int], error) {
	t.Helper()
	mg := &eksv1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{UID: "ours", Generation: 3, Annotations: map[string]string{
		v1alpha1.AnnotationKeyMemory: `{"v":1,"uid":"ours","name":"a","tags":["old"],"heirWait":{"since":"2026-03-01T11:00:00Z","over":true}}`,
	}}}
	mg.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionAll})
	mg.Spec.ForProvider.Tags, mg.Status.AtProvider.ID = v1alpha1.Tags{"team": "a"}, "a"
	mg.SetConditions(xpv2.Available())
	if edit != nil {
		edit(mg)
	}
	kind := Kind[object, int]{
		SetTagsOperation: "Tag", RemoveTagsOperation: "Untag",
		ObservedARN: func(object) string { return "" },
		NewExternal: func(Input[object]) External[int] { return s },
	}
	p := Input[object]{Object: mg, AWS: &awsclient.Session{ID: "session", Account: s}, Now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}
	d, err := Evaluate(t.Context(), kind, alone{}, p)
	return kind, p, d, err
}

func live(tags map[string]string) identity.Resource {
	return identity.Resource{Presence: identity.Live, Tags: tags}
}

func TestEvaluateOnlyDecides(t *testing.T) {
	ours, theirs := live(map[string]string{v1alpha1.TagKeyUID: "ours", "team": "a"}), live(map[string]string{v1alpha1.TagKeyUID: "theirs", "old": "x"})
	untagged := live(map[string]string{"old": "x"})
	takingOver := func(mg object) { mg.Annotations[v1alpha1.AnnotationKeyTakeOverFrom] = "theirs" }
	deleted := func(mg object) { mg.DeletionTimestamp = &metav1.Time{Time: time.Unix(1, 0)} }
	observing := func(mg object) { mg.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve}) }
	refused := func(key string) func(object) {
		return func(mg object) { mg.Status.Writes = []v1alpha1.Write{{Operation: key, Result: v1alpha1.WriteRefused}} }
	}
	cases := map[string]struct {
		stage stage
		edit  func(object)
		// want has the writes, the holds, and the reason of Ready.
		want string
	}{
		"Ours":                {stage: stage{resource: ours}, want: "Update"},
		"Adoption":            {stage: stage{resource: untagged}, want: "Untag Tag Update"},
		"TagsRefused":         {stage: stage{resource: untagged}, edit: refused("Tag"), want: "Untag Tag/uid Tag Update"},
		"OurTagRefused":       {stage: stage{resource: untagged}, edit: refused("Tag/uid"), want: "Untag Tag/uid Tag Update"},
		"Theirs":              {stage: stage{resource: theirs}, want: "ManagedElsewhere"},
		"TakeOver":            {stage: stage{resource: theirs}, edit: takingOver, want: "Tag/uid"},
		"Gone":                {want: "Create Creating"},
		"Observed":            {stage: stage{resource: theirs}, edit: observing},
		"ObservedAndGone":     {edit: observing, want: "NotFound Unavailable"},
		"Deleted":             {stage: stage{resource: ours}, edit: deleted, want: "Delete"},
		"DeletedButNotOurs":   {stage: stage{resource: theirs}, edit: deleted},
		"MainReadFails":       {stage: stage{failing: "Read"}},
		"ReadFailsHalfway":    {stage: stage{failing: "Read", resource: identity.Resource{Ready: xpv2.Creating()}}, want: "Creating"},
		"GatheringFails":      {stage: stage{failing: "Plan", resource: ours}, want: "Judged"},
		"GoneAndSearchFails":  {stage: stage{failing: "Find"}, want: "Unavailable"},
		"GoneAndPlanFails":    {stage: stage{failing: "Plan"}, want: "Unavailable"},
		"DeletedAndReadFails": {stage: stage{failing: "Read", resource: identity.Resource{Ready: xpv2.Creating()}}, edit: deleted},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			_, _, d, err := tc.stage.evaluate(t, tc.edit)
			if (tc.stage.failing != "") != errors.Is(err, errLater) {
				t.Errorf("the error is %v", err)
			}
			var got []string
			for _, w := range d.Writes {
				got = append(got, w.key())
			}
			for _, hold := range d.Holds {
				got = append(got, string(hold.Reason))
			}
			for _, c := range d.Conditions {
				if c.Type == xpv2.TypeReady {
					got = append(got, string(c.Reason))
				}
			}
			if got := strings.Join(got, " "); got != tc.want {
				t.Errorf("want %q, got %q", tc.want, got)
			}
		})
	}
}

// TestStoredDigests has the values that stored objects contain. A change in one repeats a
// write after an upgrade, or loses a create's idempotency.
func TestStoredDigests(t *testing.T) {
	kind, p, d, err := stage{resource: live(map[string]string{v1alpha1.TagKeyUID: "ours", "old": "x"})}.evaluate(t, func(mg object) {
		meta.AddAnnotations(mg, map[string]string{meta.AnnotationKeyReconcileRequestedAt: "1"})
	})
	if err != nil {
		t.Fatal(err)
	}
	selector := reference.Query{IDField: "vpcId", Live: []string{"v"}, Selector: &v1alpha1.Selector{
		MatchLabels: map[string]string{"k": "v"}, Policy: &v1alpha1.ReferencePolicy{Resolve: "IfNotPresent"},
	}}
	pins, _ := applyPin(nil, selector, reference.Result{Values: selector.Live})

	gate(kind, p, d)
	got := map[string]string{
		"token": idempotencyToken(d.Memory.Record, "request"), "inputs": d.inputsHash,
		"untag": d.Writes[0].Request, "tag": d.Writes[1].Request, "pin": pins["vpcId"].Query,
	}
	want := map[string]string{
		"token": "ef4617f05df052419f9a2247f9bd2902", "inputs": "538778a550b9156d0831787c07bdd0b1",
		"untag": "b6f38e7d30ac538649e55fc433e8d385", "tag": "3d991212f1f6bdaec28cf6ab80775a8c", "pin": "1bc6d547ef76c23f196af5708dba0ecf",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}
