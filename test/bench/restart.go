package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

// A startLog notes when the last of the managed kinds' caches was full.
type startLog struct{ full atomic.Pointer[time.Time] }

func (l *startLog) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, []byte("The caches are full")) {
			l.full.Store(new(time.Now()))
		}
	}
	return len(text), nil
}

// measureRestart edits one resource of each kind while no provider runs.
func (b *bench) measureRestart(ctx context.Context) error {
	progress("Restarting the provider")
	b.KillProviders()
	var err error
	for _, kind := range controller.Kinds {
		err = errors.Join(err, b.edit(ctx, b.take(1, kind.Kind)[0]))
	}
	b.AWS.ResetCalls()
	nextWrite, stop := b.watchWrites(ctx)
	defer stop()
	begin, served := time.Now(), time.Time{}
	err = errors.Join(err, b.restartProvider(ctx))
	for range controller.Kinds {
		if err == nil {
			served, err = nextWrite()
		}
	}
	if err != nil {
		return err
	}
	full := *b.log.full.Load()
	b.report("From a restart to full caches", full.Sub(begin).Seconds(), "s")
	b.report("From full caches to an edit of each kind served", served.Sub(full).Seconds(), "s")

	if err := sleep(ctx, poll-time.Since(full)); err != nil {
		return err
	}
	progress("Calls: %v", b.AWS.Counts(awssim.Filter{}))
	b.report("AWS calls in the first poll, against an idle one", float64(b.AWS.Count(awssim.Filter{}))/b.idleCalls, "times")
	if _, b.restartedMemory, err = b.idle(ctx, 1); err != nil {
		return err
	}
	b.report("Resident memory after a restart", b.restartedMemory, "MiB")
	page, err := b.scrape(ctx)
	if err != nil {
		return err
	}
	// It never shrinks, and so shows the peak that listing all objects has caused.
	b.report("Memory that Go took from the system in it", page.sum("go_memstats_sys_bytes", nil)/(1<<20), "MiB")
	return b.reportThrottles(ctx, "after a restart")
}

// secondPollMemory returns the greatest resident memory of any provider in its second poll.
func (b *bench) secondPollMemory(ctx context.Context) (float64, error) {
	if _, _, err := b.idle(ctx, 1); err != nil {
		return 0, err
	}
	_, memory, err := b.idle(ctx, 1)
	return memory, err
}

// measureShards gives each account a process.
func (b *bench) measureShards(ctx context.Context) error {
	progress("Restarting as %d shards", len(b.sites))
	b.KillProviders()
	for account := range b.sites {
		selector := "--watch-label-selector=" + shardLabel + "=" + configName(account)
		if _, err := b.StartProvider(ctx, binary.Options{Path: b.program, Args: append([]string{selector}, b.flags...)}); err != nil {
			return err
		}
	}
	memory, err := b.secondPollMemory(ctx)
	b.report("Resident memory of the largest shard", memory, "MiB")
	return err
}

func (b *bench) measureCrowd(ctx context.Context) error {
	progress("Adding 2,000 foreign CRDs and 5,000 Secrets, and restarting again")
	var crowd []client.Object
	for n := range 5000 {
		crowd = append(crowd, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("foreign-", n)}, Data: map[string][]byte{"data": make([]byte, 4096)},
		})
	}
	for n := range 2000 {
		crd := targets.Upjet.CRD(reference.VPC)
		crd.Spec.Group = fmt.Sprintf("service%d.example.org", n/10)
		crd.Spec.Names = apiextensionsv1.CustomResourceDefinitionNames{Kind: fmt.Sprint("Thing", n), Plural: fmt.Sprintf("thing%ds", n)}
		crd.Name = crd.Spec.Names.Plural + "." + crd.Spec.Group
		crowd = append(crowd, crd)
	}
	if err := create(ctx, b.Client, crowd); err != nil {
		return err
	}
	if err := b.restartProvider(ctx); err != nil {
		return err
	}
	memory, err := b.secondPollMemory(ctx)
	if err == nil {
		b.report("More memory beside 2,000 CRDs and 5,000 Secrets", 100*(memory/b.restartedMemory-1), "%")
	}
	return err
}
