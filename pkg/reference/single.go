package reference

import "github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"

// Single returns the query for a field with one value, whose ref and selector are
// named after it. An empty id or live value means that there is none.
func Single(target Target, field, id string, ref *v1alpha1.Reference, selector *v1alpha1.Selector, live string) Query {
	q := Query{Target: target, IDField: field, RefField: field + "Ref", SelectorField: field + "Selector", Selector: selector}
	if id != "" {
		q.IDs = []string{id}
	}
	if ref != nil {
		q.Refs = []v1alpha1.Reference{*ref}
	}
	if live != "" {
		q.Live = []string{live}
	}
	return q
}

// Value returns the result of a query for one value, or "" if there is none.
func (r Result) Value() string {
	if len(r.Values) == 0 {
		return ""
	}
	return r.Values[0]
}
