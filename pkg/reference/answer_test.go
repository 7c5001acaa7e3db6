package reference_test

import (
	"fmt"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

func TestAnswers(t *testing.T) {
	const subnet = reference.Subnet
	s := func(n int) string { return id(subnet, n) }
	add := func(p targets.Peer, namespace, name, group, id string, owners ...metav1.OwnerReference) v1alpha1.ResolvedTarget {
		o := p.Object(subnet, namespace, name, map[string]string{"test": group, "name": name}, id)
		o.SetOwnerReferences(owners)
		create(t, o)
		return v1alpha1.ResolvedTarget{Object: "Subnet.ec2." + string(p) + "/" + strings.TrimPrefix(namespace+"/"+name, "/"), Value: id}
	}
	var (
		a       = add(targets.Upjet, "", "a", "pair", s(1), controlledBy("mine")...)
		b       = add(targets.UpjetNamespaced, home, "b", "pair", s(2), controlledBy("theirs")...)
		foreign = add(targets.UpjetNamespaced, elsewhere, "c", "pair", s(3))
		ready   = add(targets.Upjet, "", "ready", "half", s(4))
		unready = add(targets.Community, "", "unready", "half", "not-an-id")
		twin1   = add(targets.Community, "", "twin", "twins", s(5))
		twin2   = add(targets.ACK, home, "twin", "twins", s(5))
		clash1  = add(targets.Community, "", "clash", "clash", s(6))
		clash2  = add(targets.ACK, home, "clash", "clash", s(7))
	)
	unready.Value = ""
	var crowd []v1alpha1.ResolvedTarget
	for i := range 9 {
		crowd = append(crowd, add(targets.Upjet, "", fmt.Sprint("n", i), "crowd", ""))
	}

	type (
		query   = reference.Query
		found   = []v1alpha1.ResolvedTarget
		terms   = []metav1.LabelSelectorRequirement
		strs    = []string
		outcome struct {
			source  reference.Source
			targets found
			values  strs
			reason  xpv2.ConditionReason
			// message is the problem's, or else the disagreement.
			message string
		}
	)
	const ids, refs, selector = reference.FromIDs, reference.FromRefs, reference.FromSelector
	cases := map[string]struct {
		reason string
		query  query
		owners []metav1.OwnerReference
		cross  bool
		want   outcome
	}{
		"Unset": {
			reason: "An empty string is no source.",
			query:  query{IDs: strs{""}},
		},
		"IDs": {
			reason: "IDs are sorted and made distinct.",
			query:  query{IDs: strs{s(2), s(1), s(2)}, Many: true},
			want:   outcome{source: ids, values: strs{s(1), s(2)}},
		},
		"MalformedID": {
			reason: "A literal of the wrong shape is named.",
			query:  query{IDs: strs{"vpc-00000001"}},
			want:   outcome{ids, nil, nil, v1alpha1.ReasonReferenceFailed, `spec.forProvider.id has "vpc-00000001", which cannot identify a Subnet: correct it`},
		},
		"TwoIDsForOne": {
			reason: "A single field never gets two values.",
			query:  query{IDs: strs{s(1), s(2)}},
			want:   outcome{ids, nil, nil, v1alpha1.ReasonAmbiguousMatch, "spec.forProvider.id must give one value but gives subnet-00000001, subnet-00000002: keep one"},
		},
		"Selector": {
			reason: "A selector searches its own namespace and the cluster scope, even where others are allowed.",
			query:  query{Selector: selecting("pair"), Many: true},
			cross:  true,
			want:   outcome{source: selector, targets: found{b, a}, values: strs{s(1), s(2)}},
		},
		"Expressions": {
			reason: "All terms must hold.",
			query: query{Many: true, Selector: &v1alpha1.Selector{MatchExpressions: terms{
				{Key: "test", Operator: "In", Values: strs{"pair", "half", "pair"}},
				{Key: "name", Operator: "NotIn", Values: strs{"b", "unready"}},
				{Key: "name", Operator: "Exists"},
				{Key: "other", Operator: "DoesNotExist"},
			}}},
			want: outcome{source: selector, targets: found{a, ready}, values: strs{s(1), s(4)}},
		},
		"Controller": {
			reason: "matchControllerRef keeps only what has the same controller.",
			query:  query{Selector: &v1alpha1.Selector{MatchControllerRef: true}},
			owners: controlledBy("mine"),
			want:   outcome{source: selector, targets: found{a}, values: strs{s(1)}},
		},
		"NoController": {
			reason: "Two objects without a controller do not have the same one.",
			query:  query{Selector: &v1alpha1.Selector{MatchControllerRef: true, MatchLabels: label("twins")}},
			want:   outcome{selector, nil, nil, v1alpha1.ReasonNoMatch, "spec.forProvider.selector matches nothing, because it sets matchControllerRef and this resource has no controller: select by labels instead"},
		},
		"NoMatch": {
			reason: "A selector without a match does not fall back on the other sources, even if it is optional.",
			query:  query{Selector: &v1alpha1.Selector{MatchLabels: label("none"), Policy: &v1alpha1.ReferencePolicy{Resolution: "Optional"}}, Refs: naming("a"), IDs: strs{s(1)}},
			want:   outcome{selector, nil, nil, v1alpha1.ReasonNoMatch, `spec.forProvider.selector matches no Subnet in namespace "home" or at cluster scope: create or label one, or change the selector`},
		},
		"NotReady": {
			reason: "One match without an ID holds back all values.",
			query:  query{Selector: selecting("half"), Many: true, Live: strs{s(4)}},
			want:   outcome{selector, found{unready, ready}, nil, v1alpha1.ReasonTargetNotReady, "spec.forProvider.selector matches what has no well-formed ID in AWS yet (Subnet.ec2.aws.crossplane.io/unready): wait for it to be created, or see its conditions"},
		},
		"BoundedMessage": {
			reason: "A message lists a few objects and counts the rest.",
			query:  query{Selector: selecting("crowd")},
			want: outcome{selector, crowd, nil, v1alpha1.ReasonTargetNotReady, "spec.forProvider.selector matches what has no well-formed ID in AWS yet (" +
				strings.ReplaceAll("@0, @1, @2, @3, @4, @5", "@", "Subnet.ec2.aws.upbound.io/n") + " and 3 more): wait for it to be created, or see its conditions"},
		},
		"Ambiguous": {
			reason: "A single selector lists its candidates.",
			query:  query{Selector: selecting("pair"), Live: strs{s(9)}},
			want:   outcome{selector, found{b, a}, nil, v1alpha1.ReasonAmbiguousMatch, "spec.forProvider.selector must match one object but matches Subnet.ec2.aws.m.upbound.io/home/b (subnet-00000002), Subnet.ec2.aws.upbound.io/a (subnet-00000001): narrow the selector, or use a reference"},
		},
		"LiveSettles": {
			reason: "The live value settles a single selector.",
			query:  query{Selector: selecting("pair"), Live: strs{s(2)}},
			want:   outcome{source: selector, targets: found{b, a}, values: strs{s(2)}},
		},
		"LiveBesideUnready": {
			reason: "A newcomer without an ID does not disturb the live value.",
			query:  query{Selector: selecting("half"), Live: strs{s(4)}},
			want:   outcome{source: selector, targets: found{unready, ready}, values: strs{s(4)}},
		},
		"SingleBesideUnready": {
			reason: "With nothing live, the first candidate to get an ID does not win a race.",
			query:  query{Selector: selecting("half")},
			want:   outcome{selector, found{unready, ready}, nil, v1alpha1.ReasonTargetNotReady, "spec.forProvider.selector matches what has no well-formed ID in AWS yet (Subnet.ec2.aws.crossplane.io/unready): wait for it to be created, or see its conditions"},
		},
		"Twins": {
			reason: "Two objects for one subnet, as in a migration, are not ambiguous.",
			query:  query{Selector: selecting("twins"), Refs: naming("twin"), IDs: strs{s(5)}},
			want:   outcome{source: selector, targets: found{twin1, twin2}, values: strs{s(5)}},
		},
		"EmptySelector": {
			reason: "An empty selector is refused, not read as everything.",
			query:  query{Selector: &v1alpha1.Selector{}, Many: true},
			want:   outcome{selector, nil, nil, v1alpha1.ReasonReferenceFailed, "spec.forProvider.selector is invalid: it is empty, and would match everything: correct the selector"},
		},
		"BadOperator": {
			reason: "An invalid selector says what is wrong.",
			query:  query{Selector: &v1alpha1.Selector{MatchExpressions: terms{{Key: "a", Operator: "Near"}}}},
			want:   outcome{selector, nil, nil, v1alpha1.ReasonReferenceFailed, `spec.forProvider.selector is invalid: bad label requirement: "Near" is not a valid label selector operator: correct the selector`},
		},
		"Refs": {
			reason: "Refs find both scopes, and repeats count once.",
			query:  query{Refs: naming("a", "b", "a"), Many: true},
			want:   outcome{source: refs, targets: found{b, a}, values: strs{s(1), s(2)}},
		},
		"MissingRef": {
			reason: "An object of another namespace is as good as missing.",
			query:  query{Refs: naming("z", "a", "c"), Many: true},
			want:   outcome{refs, found{a}, nil, v1alpha1.ReasonNoMatch, `spec.forProvider.ref finds no Subnet named "c", "z": create what is missing, or correct the reference`},
		},
		"AmbiguousRef": {
			reason: "A name that fits two subnets picks neither.",
			query:  query{Refs: naming("clash"), Many: true},
			want:   outcome{refs, found{clash1, clash2}, nil, v1alpha1.ReasonAmbiguousMatch, `spec.forProvider.ref names "clash", which fits Subnet.ec2.aws.crossplane.io/clash (subnet-00000006), Subnet.ec2.services.k8s.aws/home/clash (subnet-00000007): set the reference's namespace, use a selector, or give the value directly`},
		},
		"OwnNamespace": {
			reason: "Naming one's own namespace needs no flag, and leaves out the cluster scope.",
			query:  query{Refs: []v1alpha1.Reference{{Name: "clash", Namespace: home}}},
			want:   outcome{source: refs, targets: found{clash2}, values: strs{s(7)}},
		},
		"CrossNamespaceRef": {
			reason: "Another namespace needs the flag, and nothing of it is shown.",
			query:  query{Refs: []v1alpha1.Reference{{Name: "c", Namespace: elsewhere}}},
			want:   outcome{refs, nil, nil, v1alpha1.ReasonReferenceForbidden, `spec.forProvider.ref reaches into namespace "elsewhere": remove the namespace, or run the provider with --allow-cross-namespace-references`},
		},
		"CrossNamespaceSelector": {
			reason: "The same holds for a selector.",
			query:  query{Selector: &v1alpha1.Selector{MatchLabels: label("pair"), Namespace: elsewhere}},
			want:   outcome{selector, nil, nil, v1alpha1.ReasonReferenceForbidden, `spec.forProvider.selector reaches into namespace "elsewhere": remove the namespace, or run the provider with --allow-cross-namespace-references`},
		},
		"CrossNamespaceLoser": {
			reason: "A losing ref does not leak another namespace's ID through the warning.",
			query:  query{Selector: selecting("twins"), Refs: []v1alpha1.Reference{{Name: "c", Namespace: elsewhere}}},
			want:   outcome{source: selector, targets: found{twin1, twin2}, values: strs{s(5)}},
		},
		"CrossNamespaceAllowed": {
			reason: "With the flag, just that namespace is searched.",
			query:  query{Selector: &v1alpha1.Selector{MatchLabels: label("pair"), Namespace: elsewhere}},
			cross:  true,
			want:   outcome{source: selector, targets: found{foreign}, values: strs{s(3)}},
		},
		"SelectorWins": {
			reason: "A selector wins over both others, with a warning.",
			query:  query{Selector: selecting("twins"), Refs: naming("a"), IDs: strs{s(2)}},
			want:   outcome{selector, found{twin1, twin2}, strs{s(5)}, "", "spec.forProvider.selector (subnet-00000005) wins over spec.forProvider.ref (subnet-00000001) and spec.forProvider.id (subnet-00000002): remove the source that you do not mean"},
		},
		"RefsWin": {
			reason: "Refs win over IDs, with a warning.",
			query:  query{Refs: naming("a"), IDs: strs{s(2)}},
			want:   outcome{refs, found{a}, strs{s(1)}, "", "spec.forProvider.ref (subnet-00000001) wins over spec.forProvider.id (subnet-00000002): remove the source that you do not mean"},
		},
	}

	fixtures := map[bool]*fixture{}
	for _, cross := range []bool{false, true} {
		fixtures[cross] = start(t, reference.Options{AllowCrossNamespace: cross}, targets.Rules())
	}
	fields := map[reference.Source]string{ids: "id", refs: "ref", selector: "selector"}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			want := reference.Result{Source: tc.want.source, Field: fields[tc.want.source], Targets: tc.want.targets, Values: tc.want.values}
			if tc.want.reason != "" {
				want.Problem = &reference.Problem{Reason: tc.want.reason, Message: tc.want.message}
			} else {
				want.Disagreement = tc.want.message
			}
			f := fixtures[tc.cross]
			f.ask(t, query{Target: subnet, Selector: selecting("warm-up")})

			tc.query.Target = subnet
			if diff := cmp.Diff(want, f.ask(t, tc.query, tc.owners...).last, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestSticky(t *testing.T) {
	pin, always := &v1alpha1.ReferencePolicy{Resolve: "IfNotPresent"}, &v1alpha1.ReferencePolicy{Resolve: "Always"}
	type refs = []v1alpha1.Reference
	cases := map[string]struct {
		reason string
		query  reference.Query
		want   bool
	}{
		"IDs":       {"IDs have no policy.", reference.Query{IDs: []string{"a"}}, false},
		"Default":   {"The default follows.", reference.Query{Selector: &v1alpha1.Selector{Policy: &v1alpha1.ReferencePolicy{Resolution: "Required"}}}, false},
		"Selector":  {"An explicit IfNotPresent pins.", reference.Query{Selector: &v1alpha1.Selector{Policy: pin}, Refs: refs{{}}}, true},
		"LosingRef": {"Only the winner counts.", reference.Query{Selector: &v1alpha1.Selector{Policy: always}, Refs: refs{{Policy: pin}}}, false},
		"AllRefs":   {"Refs pin together.", reference.Query{Refs: refs{{Policy: pin}, {Policy: pin}}}, true},
		"SomeRefs":  {"One ref that follows is enough.", reference.Query{Refs: refs{{Policy: pin}, {}}}, false},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if got := tc.query.Sticky(); got != tc.want {
				t.Errorf("%s\nSticky() = %t", tc.reason, got)
			}
		})
	}
}
