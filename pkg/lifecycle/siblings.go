package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
)

// Siblings returns the outlines of the other objects in the object's namespace that are in a group and
// match a selector, in any shard. They are sorted by name, and must not be modified.
func (in Input[T]) Siblings(ctx context.Context, group string, selector labels.Selector) ([]T, error) {
	peers, err := in.cluster.Peers(ctx, in.Object, narrowestKey(in.Object.GetNamespace(), group, selector))
	if err != nil {
		return nil, fmt.Errorf("cannot list the other objects in the namespace: %w", err)
	}
	var siblings []T
	for _, p := range peers {
		if outline, ok := p.Outline.(T); ok && p.UID != in.Object.GetUID() && selector.Matches(labels.Set(outline.GetLabels())) {
			siblings = append(siblings, outline)
		}
	}
	slices.SortFunc(siblings, func(a, b T) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return siblings, nil
}

// narrowestKey uses a label that the selector requires, so that the cost of a lookup does not grow
// with the size of the group.
func narrowestKey(namespace, group string, selector labels.Selector) identity.Key {
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		if value, ok := selector.RequiresExactMatch(r.Key()); ok {
			return identity.InGroupWithLabel(namespace, group, r.Key(), value)
		}
	}
	return identity.InGroup(namespace, group)
}
