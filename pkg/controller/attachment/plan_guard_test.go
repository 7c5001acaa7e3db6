package attachment

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// TestMain fixes the seed, so that a failure can be had again. Pass -rapid.seed=0 for a random one.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true"), flag.Set("rapid.checks", "3000"), flag.Set("rapid.steps", "60")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// A subnet's letter is its zone. Zone x is in another VPC.
var allSubnets = []string{"a1", "a2", "b1", "b2", "c1", "x1"}

func zonesOf(ids []string) sets.Set[string] {
	zones := sets.New[string]()
	for _, id := range ids {
		zones.Insert(id[:1])
	}
	return zones
}

// A guardModel is a user, the targets, the attachment and the provider's annotation.
type guardModel struct {
	now        time.Time
	spec       parameters
	labels     map[string]string
	withoutID  sets.Set[string]
	attached   []string
	annotation []byte

	// The rest is the rule for an edit of the selector, kept without the code under
	// test. granted is the result that the edit has authorised.
	selector, result string
	since            time.Time
	permit           bool
	granted          string
}

func (m *guardModel) selectorText() string {
	if m.spec.SubnetIDSelector == nil {
		return ""
	}
	return m.spec.SubnetIDSelector.MatchLabels["set"]
}

func (m *guardModel) resolve() reference.Result {
	r := reference.Result{Source: reference.FromIDs, Values: m.spec.SubnetIDs}
	var matches []string
	switch {
	case m.spec.SubnetIDSelector != nil:
		r.Source = reference.FromSelector
		matches = slices.DeleteFunc(slices.Clone(allSubnets), func(id string) bool { return m.labels[id] != m.selectorText() })
	case m.spec.SubnetIDRefs != nil:
		r.Source = reference.FromRefs
		for _, ref := range m.spec.SubnetIDRefs {
			matches = append(matches, ref.Name)
		}
	default:
		return r
	}
	r.Values = matches
	if len(matches) == 0 || slices.ContainsFunc(matches, func(id string) bool { return m.labels[id] == "" }) {
		r.Problem = &reference.Problem{Reason: v1alpha1.ReasonNoMatch}
	} else if m.withoutID.HasAny(matches...) {
		r.Problem = &reference.Problem{Reason: v1alpha1.ReasonTargetNotReady}
	}
	return r
}

// watch follows the permission that an edit of the selector gives.
func (m *guardModel) watch(selected reference.Result) {
	result := fmt.Sprint(selected.Values, selected.Problem)
	if m.selector != m.selectorText() {
		m.selector, m.permit, m.result = m.selectorText(), true, ""
	}
	if m.result != result {
		m.result, m.since, m.granted = result, m.now, ""
	}
	waitsForID := selected.Problem != nil && selected.Problem.Reason == v1alpha1.ReasonTargetNotReady
	if m.permit && !waitsForID && m.now.Sub(m.since) >= 10*time.Second {
		m.permit, m.granted = false, result
	}
}

// pass is one reconcile by a provider that has just started.
func (m *guardModel) pass(t *rapid.T) {
	want := &desired{parameters: &m.spec, subnets: m.resolve()}
	have := &observed{observation: &observation{ID: "attachment", VPCID: "vpc", State: stateAvailable, SubnetIDs: m.attached}}
	for _, id := range allSubnets {
		s := subnet{Subnet: ec2v1alpha1.Subnet{ID: id, AvailabilityZone: id[:1]}, vpc: "vpc"}
		if id == "x1" {
			s.vpc = "another"
		}
		if have.candidates = append(have.candidates, s); have.attached(id) {
			have.Subnets = append(have.Subnets, s.Subnet)
		}
	}
	m.watch(want.subnets)

	var remembered memory
	if err := json.Unmarshal(m.annotation, &remembered); err != nil {
		t.Fatal(err)
	}
	d := plan(want, have, remembered, m.now)
	if d.modify != nil {
		d.memory.Guard = d.modify.intent
		m.apply(t, want.subnets, sets.List(sets.New(m.attached...).Delete(d.modify.remove...).Insert(d.modify.add...)))
	}
	var err error
	if m.annotation, err = json.Marshal(d.memory); err != nil {
		t.Fatal(err)
	}
}

func (m *guardModel) apply(t *rapid.T, selected reference.Result, next []string) {
	counted := int(m.spec.SubnetCount) == len(selected.Values)
	if selected.Problem != nil || m.spec.SubnetCount != 0 && !counted || zonesOf(next).Len() != len(next) || slices.Contains(next, "x1") {
		t.Fatalf("moved to %v on an invalid selection: %+v", next, selected)
	}
	permitted := selected.Source != reference.FromSelector || counted || m.granted == m.result
	if !zonesOf(next).IsSuperset(zonesOf(m.attached)) && !permitted {
		t.Fatalf("a zone was lost without permission, from %v to %v", m.attached, next)
	}
	m.attached, m.permit, m.granted = next, false, ""
}

// TestGuard shows that no zone is lost without one of the four permissions, and that
// the attachment converges whenever the selection is valid.
func TestGuard(t *testing.T) {
	anySubnet, anySet := rapid.SampledFrom(allSubnets), rapid.SampledFrom([]string{"blue", "green"})
	someSubnets := rapid.Map(rapid.SliceOfNDistinct(anySubnet, 1, 3, rapid.ID), func(ids []string) []string { return slices.Sorted(slices.Values(ids)) })
	selector := func(set string) *v1alpha1.Selector {
		return &v1alpha1.Selector{MatchLabels: map[string]string{"set": set}}
	}

	rapid.Check(t, func(t *rapid.T) {
		m := &guardModel{
			now: time.Unix(0, 0), spec: parameters{SubnetIDSelector: selector("blue")}, selector: "blue",
			labels:    map[string]string{"a1": "blue", "b1": "blue", "a2": "green", "b2": "green", "c1": "none", "x1": "none"},
			withoutID: sets.New[string](), attached: []string{"a1", "b1"}, annotation: []byte("{}"),
		}
		m.pass(t)
		wait := func(d time.Duration) {
			m.now = m.now.Add(d)
			m.pass(t)
		}

		t.Repeat(map[string]func(*rapid.T){
			"Relabel": func(t *rapid.T) { m.labels[anySubnet.Draw(t, "subnet")] = anySet.Draw(t, "set") },
			"Delete":  func(t *rapid.T) { delete(m.labels, anySubnet.Draw(t, "subnet")) },
			"LoseID":  func(t *rapid.T) { m.withoutID = sets.New(anySubnet.Draw(t, "subnet")) },
			"GetIDs":  func(*rapid.T) { m.withoutID.Clear() },
			"Select":  func(t *rapid.T) { m.spec.SubnetIDSelector = selector(anySet.Draw(t, "set")) },
			"Count":   func(t *rapid.T) { m.spec.SubnetCount = rapid.SampledFrom([]int32{0, 0, 0, 1, 2, 3}).Draw(t, "count") },
			"List": func(t *rapid.T) {
				m.spec = parameters{SubnetIDs: someSubnets.Draw(t, "subnets")}
				if rapid.Bool().Draw(t, "refs") {
					for _, id := range m.spec.SubnetIDs {
						m.spec.SubnetIDRefs = append(m.spec.SubnetIDRefs, v1alpha1.Reference{Name: id})
					}
				}
			},
			"EditOther": func(*rapid.T) { m.spec.Tags = v1alpha1.Tags{"edited": m.now.String()} },
			"Wait":      func(t *rapid.T) { wait(time.Duration(rapid.IntRange(1, 12).Draw(t, "seconds")) * time.Second) },
			"Converge": func(t *rapid.T) {
				wait(0)
				wait(10 * time.Second)
				selected := m.resolve()
				zones, counted := zonesOf(selected.Values), int(m.spec.SubnetCount) == len(selected.Values)
				valid := selected.Problem == nil && zones.Len() == len(selected.Values) && !zones.Has("x") && (counted || m.spec.SubnetCount == 0)
				safe := selected.Source != reference.FromSelector || counted || zones.IsSuperset(zonesOf(m.attached))
				if valid && safe && !slices.Equal(selected.Values, m.attached) {
					t.Fatalf("%v is valid, yet the attachment stays at %v", selected.Values, m.attached)
				}
			},
			"": func(t *rapid.T) {
				if rapid.IntRange(0, 4).Draw(t, "down") < 4 {
					m.pass(t)
				}
			},
		})
	})
}
