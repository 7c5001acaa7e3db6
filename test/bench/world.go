package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/sandbox"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

const (
	namespace  = "default"
	region     = "us-east-1"
	shardLabel = "shard"
)

// A bench is a sandbox with a fleet in it.
type bench struct {
	sandbox.Sandbox

	program string
	flags   []string
	size    int
	log     startLog
	sites   []fixtures.Site
	fleet   []v1alpha1.Managed
	figures []figure
	// untouched and failing are indexes into the fleet.
	untouched, failing []int

	// These are what later phases compare with. idleCalls are those of one poll.
	restartedMemory, idleCalls float64
}

func (b *bench) start(ctx context.Context) error {
	progress("Starting the control plane and the simulator")
	if err := b.Start(ctx, awssim.Options{CountsOnly: true, Behavior: fixtures.ProductionPace()}); err != nil {
		return err
	}
	if err := sandbox.InstallKinds(b.Plane); err != nil {
		return err
	}

	accounts := 1
	if b.size >= largeFleet {
		accounts = 4
	}
	var objects []client.Object
	for i := range accounts {
		objects = append(objects, b.addAccount(i)...)
	}
	for n := range b.size {
		mg, subnets := b.member(n)
		b.fleet, objects = append(b.fleet, mg), append(objects, subnets...)
	}
	if err := create(ctx, b.Client, objects); err != nil {
		return err
	}
	b.untouched = rand.Perm(b.size)
	return b.restartProvider(ctx)
}

func accountID(account int) string { return fmt.Sprintf("%012d", account+1) }

func configName(account int) string { return fmt.Sprint("account-", account) }

// addAccount returns the account's Secret and config.
func (b *bench) addAccount(i int) []client.Object {
	account, name := accountID(i), configName(i)
	b.sites = append(b.sites, fixtures.NewSite(b.AWS, account, region))
	config := &v1alpha1.ProviderConfig{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	config.Spec.Credentials = v1alpha1.LocalCredentials{Source: v1alpha1.SourceSecret, SecretRef: &v1alpha1.LocalSecretKey{}}
	config.Spec.Credentials.SecretRef.Name, config.Spec.Credentials.SecretRef.Key = name, sandbox.SecretKey
	return []client.Object{config, sandbox.CredentialsSecret(namespace, name, b.AWS.AddKey(account, awssim.Credentials{}))}
}

// member returns the nth resource. Half of the attachments select subnets by AWS tags,
// and half by the labels of objects, which are returned too.
func (b *bench) member(n int) (v1alpha1.Managed, []client.Object) {
	round := n / len(controller.Kinds)
	account, name := round/2%len(b.sites), fmt.Sprint("r", n)
	site := b.sites[account]
	mg := site.NewResource(n, name)
	mg.SetLabels(map[string]string{shardLabel: configName(account)})
	mg.SetNamespace(namespace)
	mg.SetProviderConfigReference(&xpv2.ProviderConfigReference{Kind: v1alpha1.ProviderConfigGroupVersionKind.Kind, Name: configName(account)})

	var subnets []client.Object
	if a, ok := mg.(*ec2v1alpha1.TransitGatewayVPCAttachment); ok && round%2 == 0 {
		p, labels := &a.Spec.ForProvider, map[string]string{"network": name}
		p.SubnetTagSelector, p.SubnetIDSelector = nil, &v1alpha1.Selector{MatchLabels: labels}
		for _, zone := range []string{"a", "b"} {
			subnets = append(subnets, targets.Object(reference.Subnet, name+zone, labels, site.AddSubnet(awssim.Subnet{VPCID: p.VPCID, Zone: region + zone}).ID))
		}
	}
	return mg, subnets
}

func create[T client.Object](ctx context.Context, c client.Client, objects []T) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for _, o := range objects {
		group.Go(func() error { return c.Create(ctx, o) })
	}
	return group.Wait()
}

func (b *bench) restartProvider(ctx context.Context) error {
	b.KillProviders()
	_, err := b.StartProvider(ctx, binary.Options{Path: b.program, Args: b.flags, Log: &b.log})
	return err
}

// metrics is a page of Prometheus metrics.
type metrics map[string]*dto.MetricFamily

func parseMetrics(page string, err error) (metrics, error) {
	if err != nil {
		return nil, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	return parser.TextToMetricFamilies(strings.NewReader(page))
}

// sum adds up the series that a filter keeps, or with nil all of them.
func (m metrics) sum(name string, keep func(labels map[string]string) bool) float64 {
	var total float64
	for _, series := range m[name].GetMetric() {
		labels := map[string]string{}
		for _, label := range series.GetLabel() {
			labels[label.GetName()] = label.GetValue()
		}
		if keep == nil || keep(labels) {
			total += series.GetCounter().GetValue() + series.GetGauge().GetValue()
		}
	}
	return total
}

// cpu is in seconds, and memory in MiB.
func (m metrics) cpu() float64    { return m.sum("process_cpu_seconds_total", nil) }
func (m metrics) memory() float64 { return m.sum("process_resident_memory_bytes", nil) / (1 << 20) }

func (b *bench) scrape(ctx context.Context) (metrics, error) {
	running := b.Providers()
	if len(running) == 0 {
		return nil, errors.New("the provider has ended")
	}
	return parseMetrics(binary.Fetch(ctx, running[0].MetricsURL))
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
