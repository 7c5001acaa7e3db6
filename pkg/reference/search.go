package reference

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// A search is one reference or selector, and what it matched last.
type search struct {
	dependent *dependent

	namespace string
	// clusterScoped is whether the cluster-scoped kinds are searched too.
	clusterScoped bool

	// A reference has a name. A selector has labels, and perhaps a controller.
	name       string
	labels     labels.Selector
	controller types.UID

	// refusal is set if the search cannot be made at all.
	refusal *Problem

	// anchor holds terms of which every match has one. Both the matches and,
	// when an object changes, the search itself are found through them.
	anchor []term
	// matches are current while fresh is true.
	matches []*object
	fresh   bool
}

func newSearch(d *dependent, field, namespace string, allowCrossNamespace bool) *search {
	s := &search{dependent: d, namespace: cmp.Or(namespace, d.namespace), clusterScoped: namespace == ""}
	if s.namespace != d.namespace && !allowCrossNamespace {
		s.refusal = crossNamespace(field, namespace)
	}
	return s
}

func newRefSearch(d *dependent, field string, ref v1alpha1.Reference, allowCrossNamespace bool) *search {
	s := newSearch(d, field, ref.Namespace, allowCrossNamespace)
	s.name = ref.Name
	return s
}

func newSelectorSearch(d *dependent, field string, sel *v1alpha1.Selector, allowCrossNamespace bool) *search {
	s := newSearch(d, field, sel.Namespace, allowCrossNamespace)
	if sel.MatchControllerRef {
		s.controller = d.controller
	}
	var err error
	switch s.labels, err = compile(sel); {
	case err != nil:
		s.refusal = invalidSelector(field, err)
	case s.refusal == nil && sel.MatchControllerRef && s.controller == "":
		s.refusal = noController(field)
	}
	return s
}

func compile(sel *v1alpha1.Selector) (labels.Selector, error) {
	// The labels go in order, so that of two bad ones the same is always named.
	var terms []metav1.LabelSelectorRequirement
	for _, key := range slices.Sorted(maps.Keys(sel.MatchLabels)) {
		terms = append(terms, metav1.LabelSelectorRequirement{Key: key, Operator: metav1.LabelSelectorOpIn, Values: []string{sel.MatchLabels[key]}})
	}
	terms = append(terms, sel.MatchExpressions...)
	if len(terms) == 0 && !sel.MatchControllerRef {
		return nil, errors.New("it is empty, and would match everything")
	}
	compiled, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: terms})
	if err != nil {
		return nil, fmt.Errorf("bad label requirement: %w", err)
	}
	return compiled, nil
}

func (s *search) isRef() bool { return s.labels == nil }

func (s *search) covers(k *kind) bool {
	return s.refusal == nil && (k.namespaced || s.clusterScoped)
}

func (s *search) accepts(o *object) bool {
	switch {
	case o == nil, !s.covers(o.kind), o.kind.namespaced && o.key.Namespace != s.namespace:
		return false
	case s.isRef():
		return o.key.Name == s.name
	}
	return (s.controller == "" || o.Get(keyController) == string(s.controller)) && s.labels.Matches(o)
}

// anchors returns each set of terms that can serve as the anchor.
func (s *search) anchors() [][]term {
	if s.isRef() {
		return [][]term{{newTerm(keyName, s.name)}}
	}
	var all [][]term
	if s.controller != "" {
		all = append(all, []term{newTerm(keyController, string(s.controller))})
	}
	requirements, _ := s.labels.Requirements()
	for _, r := range requirements {
		if r.Operator() != selection.In {
			continue
		}
		var anyOf []term
		for value := range r.Values() {
			anyOf = append(anyOf, newTerm(r.Key(), value))
		}
		all = append(all, anyOf)
	}
	scope := []term{newTerm(keyNamespace, s.namespace)}
	if s.clusterScoped && s.namespace != "" {
		scope = append(scope, newTerm(keyNamespace, ""))
	}
	return append(all, scope)
}

// appendMatches appends the matches among one kind's objects.
func (s *search) appendMatches(matches []*object, k *kind, objects store) []*object {
	if s.isRef() {
		key := types.NamespacedName{Name: s.name}
		if k.namespaced {
			key.Namespace = s.namespace
		}
		if o := objects.byKey[key]; s.accepts(o) {
			matches = append(matches, o)
		}
		return matches
	}
	for _, t := range s.anchor {
		for _, o := range objects.byTerm[t] {
			if s.accepts(o) {
				matches = append(matches, o)
			}
		}
	}
	return matches
}
