// Package iam evaluates identity-based IAM policies. It knows only as much of the
// language as cluster/iam and the docs use, and Parse refuses the rest.
package iam

import (
	"slices"
	"strings"
)

// Any is the resource of an action that has no resource type. Only the pattern "*" matches it.
const Any = "*"

// A Request is one question to IAM. A call can ask several.
type Request struct {
	Action, Resource string
	Keys             Keys
}

// A Policy allows what any of its statements allows.
type Policy []Statement

// A Statement allows actions on resources, if all its conditions hold.
type Statement struct {
	Sid                string
	Actions, Resources []string

	conditions []condition
}

// Allows reports whether a statement allows the request.
func (p Policy) Allows(r Request) bool {
	return slices.ContainsFunc(p, func(s Statement) bool {
		return (slices.Contains(s.Actions, r.Action) || slices.Contains(s.Actions, Any)) &&
			slices.ContainsFunc(s.Resources, func(pattern string) bool { return arnLike(pattern, r.Resource) }) &&
			!slices.ContainsFunc(s.conditions, func(c condition) bool { return !c.holds(r.Keys[c.key], c.values) })
	})
}

// Only returns the statements that have one of the Sids.
func (p Policy) Only(sids ...string) Policy {
	return slices.DeleteFunc(slices.Clone(p), func(s Statement) bool { return !slices.Contains(sids, s.Sid) })
}

// Without returns the policy with some actions taken out.
func (p Policy) Without(actions ...string) Policy {
	p = slices.Clone(p)
	for i := range p {
		p[i].Actions = slices.DeleteFunc(slices.Clone(p[i].Actions), func(a string) bool { return slices.Contains(actions, a) })
	}
	return p
}

const arnParts = 6

// arnLike matches part by part, so that a wildcard in the region cannot reach into the account.
func arnLike(pattern, arn string) bool {
	return pattern == Any || slices.EqualFunc(strings.SplitN(pattern, ":", arnParts), strings.SplitN(arn, ":", arnParts), like)
}

// like matches with IAM's wildcards, * and ?.
func like(pattern, value string) bool {
	switch {
	case pattern == "":
		return value == ""
	case pattern[0] == '*':
		return like(pattern[1:], value) || value != "" && like(pattern, value[1:])
	default:
		return value != "" && (pattern[0] == '?' || pattern[0] == value[0]) && like(pattern[1:], value[1:])
	}
}
