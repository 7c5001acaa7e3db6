// Package importer writes a manifest for each resource that exists in an AWS account. It cannot write to
// AWS, and needs no cluster.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/caller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/lanes"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

// A Request says which resources are meant, and what their manifests should be like.
type Request struct {
	Regions []string
	Kinds   []controller.Kind
	// Clusters, if set, are the only ones whose add-ons are read.
	Clusters []string
	// Tags are those that a resource must have. An empty value matches any.
	Tags map[string]string

	Namespace string
	Config    *xpv2.ProviderConfigReference
	// Manage gives the provider full control, except that it deletes nothing. The default is to observe.
	Manage bool
}

// A Result is the manifests, and all that the user should know about them.
type Result struct {
	YAML  []byte
	Notes []string
}

// A source is one kind in one region, which has quotas of its own.
type source struct {
	kind    controller.Kind
	session *awsclient.Session
}

func (s source) quota() string { return s.kind.Kind + " in " + s.session.Region }

type entry struct {
	source
	lifecycle.Listed
}

type resource struct {
	source
	lifecycle.Discovered
}

// Run returns all manifests, or an error: a part of an account could be taken for the whole.
func Run(ctx context.Context, access caller.AWS, r Request, progress func(done, total int)) (Result, error) {
	sources, err := open(ctx, access, r)
	if err != nil {
		return Result{}, err
	}
	entries, err := gather(ctx, sources, source.quota, list, func(int, int) {})
	if err == nil {
		entries, err = inClusters(entries, r.Clusters)
	}
	if err != nil {
		return Result{}, err
	}
	resources, err := gather(ctx, entries, entry.quota, read, progress)
	if err != nil {
		return Result{}, err
	}

	resources = slices.DeleteFunc(resources, func(res resource) bool { return !hasTags(res.Tags, r.Tags) })
	order := func(a, b resource) int {
		return cmp.Or(cmp.Compare(a.quota(), b.quota()), cmp.Compare(a.Title, b.Title), cmp.Compare(a.ExternalName, b.ExternalName))
	}
	slices.SortFunc(resources, order)
	return render(ctx, slices.CompactFunc(resources, func(a, b resource) bool { return order(a, b) == 0 }), r)
}

func open(ctx context.Context, access caller.AWS, r Request) (sources []source, _ error) {
	sessions, err := access.Sessions(ctx, nil, r.Regions[0])
	if err != nil {
		return nil, err
	}
	for _, region := range slices.Compact(slices.Sorted(slices.Values(r.Regions))) {
		session, err := sessions.Session(ctx, region)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", region, err)
		}
		for _, kind := range r.Kinds {
			sources = append(sources, source{kind, session})
		}
	}
	return sources, nil
}

// gather joins the results of work for all items. The first error ends the rest.
func gather[In, Out any](ctx context.Context, items []In, quota func(In) string, work func(context.Context, In) ([]Out, error), progress func(done, total int)) ([]Out, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	results := lanes.Map(items, quota, func(item In) []Out {
		out, err := work(ctx, item)
		if err != nil {
			fail(fmt.Errorf("cannot read each %s: %w", quota(item), awsclient.Clean(err)))
		}
		return out
	}, progress)
	return slices.Concat(results...), context.Cause(ctx)
}

func list(ctx context.Context, s source) (entries []entry, _ error) {
	listed, err := s.kind.Discover(ctx, s.session)
	for _, l := range listed {
		entries = append(entries, entry{s, l})
	}
	return entries, err
}

func read(ctx context.Context, e entry) (resources []resource, _ error) {
	found, err := e.Read(ctx)
	for _, d := range found {
		resources = append(resources, resource{e.source, d})
	}
	return resources, err
}

func inClusters(entries []entry, clusters []string) ([]entry, error) {
	if len(clusters) == 0 {
		return entries, nil
	}
	for _, cluster := range clusters {
		if !slices.ContainsFunc(entries, func(e entry) bool { return e.Cluster == cluster }) {
			return nil, errors.New("there is no cluster " + cluster + " in those regions")
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return e.Cluster != "" && !slices.Contains(clusters, e.Cluster) }), nil
}

func hasTags(tags, wanted map[string]string) bool {
	for key, want := range wanted {
		if value, ok := tags[key]; !ok || want != "" && value != want {
			return false
		}
	}
	return true
}
