package addon

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"k8s.io/utils/clock"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/schema"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

const (
	// clusterTTL is how late a version that follows its cluster may notice an upgrade.
	clusterTTL = 10 * time.Minute
	// catalogueTTL is how late anything else may be noticed.
	catalogueTTL = time.Hour
	// sharedSchemaTTL ends before the session that has read a schema asks again.
	sharedSchemaTTL = catalogueTTL - time.Minute

	// adviceTimeout keeps a read that only advises from using up a reconcile's time.
	adviceTimeout = 5 * time.Second
	// adviceRetry is how soon it is repeated if AWS has neither answered nor refused.
	adviceRetry = 10 * time.Minute
	// adviceKept is how long its last answer is kept to fall back on.
	adviceKept = 30 * 24 * time.Hour
)

// A catalogue caches what AWS offers: the versions of add-ons, and their schemas.
type catalogue struct {
	clock clock.PassiveClock
	cache *expiring.Cache
}

func newCatalogue(c clock.PassiveClock) *catalogue {
	return &catalogue{clock: c, cache: expiring.New(c)}
}

// A query asks for the versions of an add-on that suit its cluster.
type query struct {
	name

	session *awsclient.Session
	// A new retryToken gets a new answer.
	retryToken string
	// freshCluster and freshListing have that part read from AWS, whatever is cached.
	freshCluster, freshListing bool
}

func (q query) key(what, of string) string { return digest.Of(what, q.session.ID, q.retryToken, of) }

// versions answers a query, or fails.
func (c *catalogue) versions(ctx context.Context, q query) (compatibleVersions, error) {
	clusterKey, listingKey := q.key("cluster", q.cluster), q.key("listing", q.addon)
	if q.freshCluster {
		c.cache.Forget(clusterKey)
	}
	if q.freshListing {
		c.cache.Forget(listingKey)
	}
	cluster, err := expiring.Get(c.cache, clusterKey, clusterTTL, func() (clusterInfo, error) { return readCluster(ctx, q.session.EKS, q.cluster) })
	if err != nil {
		return compatibleVersions{}, err
	}
	listed, err := expiring.Get(c.cache, listingKey, catalogueTTL, func() (listing, error) { return readListing(ctx, q.session.EKS, q.addon) })
	return listed.offerFor(cluster), err
}

// versionsIfKnown is versions for an add-on that can do without them. It never fails.
func (c *catalogue) versionsIfKnown(ctx context.Context, q query) (compatibleVersions, error) {
	cluster := advise(ctx, c, q.key("cluster advice", q.cluster), q.freshCluster, func(ctx context.Context) (clusterInfo, error) {
		return readCluster(ctx, q.session.EKS, q.cluster)
	})
	if cluster.kubernetes == "" {
		return compatibleVersions{}, nil
	}
	listed := advise(ctx, c, q.key("listing advice", q.addon), q.freshListing, func(ctx context.Context) (listing, error) {
		return readListing(ctx, q.session.EKS, q.addon)
	})
	return listed.offerFor(cluster), nil
}

// recall takes what status says of a cluster for an answer, after a restart. The age of that answer
// is unknown, and a random one spreads a fleet's next reads over the hour.
func (c *catalogue) recall(q query, cluster clusterInfo) {
	_, _ = expiring.Get(c.cache, q.key("cluster advice", q.cluster), adviceKept, func() (*advice[clusterInfo], error) {
		return &advice[clusterInfo]{value: cluster, due: c.clock.Now().Add(catalogueTTL - rand.N(catalogueTTL))}, nil
	})
}

// schema returns nil if a version's schema cannot be read, or does not compile. A denial
// counts for one session, and an answer for all.
func (c *catalogue) schema(ctx context.Context, session *awsclient.Session, addon, version string) *schema.Schema {
	return advise(ctx, c, digest.Of("schema advice", session.ID, addon, version), false, func(ctx context.Context) (*schema.Schema, error) {
		own := false
		read := func() (*schema.Schema, error) {
			own = true
			return c.readSchema(ctx, session.EKS, addon, version)
		}
		if s, err := expiring.Get(c.cache, digest.Of("schema", session.EndpointID, addon, version), sharedSchemaTTL, read); err == nil || own {
			return s, err
		}
		return read()
	})
}

func (c *catalogue) readSchema(ctx context.Context, client *eks.Client, addon, version string) (*schema.Schema, error) {
	out, err := client.DescribeAddonConfiguration(ctx, &eks.DescribeAddonConfigurationInput{AddonName: &addon, AddonVersion: &version})
	if err != nil {
		return nil, err
	}
	// A compiled schema is large, and many versions have the same.
	text := aws.ToString(out.ConfigurationSchema)
	return expiring.Get(c.cache, digest.Of("compiled schema", text), adviceKept, func() (*schema.Schema, error) {
		compiled, _ := schema.Compile(text) // Some of AWS's own do not compile, and asking again will not fix that.
		return compiled, nil
	})
}

// An advice is the last answer to a read that no reconcile depends on.
type advice[V any] struct {
	mu    sync.Mutex
	value V
	due   time.Time
}

// advise reads at most hourly, once for all who ask, and never fails. A refusal counts as
// an answer of the zero value. In an outage the last answer stands, so that status does too.
func advise[V any](ctx context.Context, c *catalogue, key string, bypassCache bool, read func(context.Context) (V, error)) V {
	a, _ := expiring.Get(c.cache, key, adviceKept, func() (*advice[V], error) { return &advice[V]{}, nil })
	a.mu.Lock()
	defer a.mu.Unlock()
	now := c.clock.Now()
	if now.Before(a.due) && !bypassCache {
		return a.value
	}

	ctx, cancel := context.WithTimeout(ctx, adviceTimeout)
	defer cancel()
	value, err := read(ctx)
	if err == nil || isRefusal(err) {
		a.value, a.due = value, now.Add(catalogueTTL)
	} else {
		a.due = now.Add(adviceRetry)
	}
	return a.value
}

func isRefusal(err error) bool { return awsclient.Code(err) != "" && !awsclient.Transient(err) }

func readCluster(ctx context.Context, client *eks.Client, cluster string) (clusterInfo, error) {
	out, err := client.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &cluster})
	switch {
	case awsclient.Code(err) == codeNotFound:
		return clusterInfo{}, lifecycle.WaitFor("the cluster "+cluster, err)
	case err != nil:
		return clusterInfo{}, err
	case out.Cluster == nil || aws.ToString(out.Cluster.Version) == "":
		return clusterInfo{}, lifecycle.Incomplete("DescribeCluster")
	default:
		return clusterInfo{
			kubernetes: *out.Cluster.Version, platform: aws.ToString(out.Cluster.PlatformVersion), updating: out.Cluster.Status == types.ClusterStatusUpdating,
		}, nil
	}
}

// readListing reads the versions for all versions of Kubernetes, so that one answer serves every cluster.
func readListing(ctx context.Context, client *eks.Client, addon string) (listing, error) {
	listed := listing{byKubernetes: map[string][]listedVersion{}}
	pages := eks.NewDescribeAddonVersionsPaginator(client, &eks.DescribeAddonVersionsInput{AddonName: &addon})
	for page, err := range awsclient.Pages(ctx, pages, func(p *eks.DescribeAddonVersionsOutput) *string { return p.NextToken }) {
		if err != nil {
			return listing{}, err
		}
		for _, info := range page.Addons {
			listed.add(info)
		}
	}
	return listed, nil
}
