package addon

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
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

// versions returns the versions of an add-on that suit its cluster. A new retry token
// gets a new answer.
func (c *catalogue) versions(ctx context.Context, session *awsclient.Session, n name, retryToken string) (compatibleVersions, error) {
	kubernetes, err := expiring.Get(c.cache, digest.Of("cluster", session.ID, retryToken, n.cluster), clusterTTL, func() (string, error) {
		return readKubernetes(ctx, session.EKS, n.cluster)
	})
	if err != nil {
		return compatibleVersions{}, err
	}
	return expiring.Get(c.cache, digest.Of("versions", session.ID, retryToken, n.addon, kubernetes), catalogueTTL, func() (compatibleVersions, error) {
		return readVersions(ctx, session.EKS, n.addon, kubernetes)
	})
}

// versionsIfKnown is versions for an add-on that can do without them. With afresh it
// asks AWS, whatever is cached.
func (c *catalogue) versionsIfKnown(ctx context.Context, session *awsclient.Session, n name, retryToken string, afresh bool) compatibleVersions {
	kubernetes := advise(ctx, c, clusterAdviceKey(session, n, retryToken), afresh, func(ctx context.Context) (string, error) {
		return readKubernetes(ctx, session.EKS, n.cluster)
	})
	if kubernetes == "" {
		return compatibleVersions{}
	}
	return advise(ctx, c, digest.Of("versions advice", session.ID, retryToken, n.addon, kubernetes), afresh, func(ctx context.Context) (compatibleVersions, error) {
		return readVersions(ctx, session.EKS, n.addon, kubernetes)
	})
}

func clusterAdviceKey(session *awsclient.Session, n name, retryToken string) string {
	return digest.Of("cluster advice", session.ID, retryToken, n.cluster)
}

// recall takes a cluster's version from before a restart for an answer. When that was given
// is unknown, and a random age spreads a fleet's next reads over the hour.
func (c *catalogue) recall(session *awsclient.Session, n name, retryToken, kubernetes string) {
	_, _ = expiring.Get(c.cache, clusterAdviceKey(session, n, retryToken), adviceKept, func() (*advice[string], error) {
		return &advice[string]{value: kubernetes, due: c.clock.Now().Add(catalogueTTL - rand.N(catalogueTTL))}, nil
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
func advise[V any](ctx context.Context, c *catalogue, key string, afresh bool, read func(context.Context) (V, error)) V {
	a, _ := expiring.Get(c.cache, key, adviceKept, func() (*advice[V], error) { return &advice[V]{}, nil })
	a.mu.Lock()
	defer a.mu.Unlock()
	now := c.clock.Now()
	if now.Before(a.due) && !afresh {
		return a.value
	}

	ctx, cancel := context.WithTimeout(ctx, adviceTimeout)
	defer cancel()
	value, err := read(ctx)
	if refused := awsclient.Code(err) != "" && !awsclient.Transient(err); err == nil || refused {
		a.value, a.due = value, now.Add(catalogueTTL)
	} else {
		a.due = now.Add(adviceRetry)
	}
	return a.value
}

func readKubernetes(ctx context.Context, client *eks.Client, cluster string) (string, error) {
	out, err := client.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &cluster})
	switch {
	case awsclient.Code(err) == codeNotFound:
		return "", lifecycle.WaitFor("the cluster "+cluster, err)
	case err != nil:
		return "", err
	case out.Cluster == nil || aws.ToString(out.Cluster.Version) == "":
		return "", lifecycle.Incomplete("DescribeCluster")
	default:
		return *out.Cluster.Version, nil
	}
}

func readVersions(ctx context.Context, client *eks.Client, addon, kubernetes string) (compatibleVersions, error) {
	versions := compatibleVersions{kubernetes: kubernetes}
	pages := eks.NewDescribeAddonVersionsPaginator(client, &eks.DescribeAddonVersionsInput{AddonName: &addon, KubernetesVersion: &kubernetes})
	for page, err := range awsclient.Pages(ctx, pages, func(p *eks.DescribeAddonVersionsOutput) *string { return p.NextToken }) {
		if err != nil {
			return compatibleVersions{}, err
		}
		for _, info := range page.Addons {
			versions.addListed(info)
		}
	}
	return versions, nil
}
