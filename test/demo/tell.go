package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/controlplane"
)

const (
	// patience bounds the wait for one step's result.
	patience = time.Minute

	// watchTime is how long a resource is watched after each step: two polls.
	watchTime = 2 * time.Second
)

// A story follows one resource.
type story struct {
	title, problem string
	// service is the resource's in AWS, and kind its short name for kubectl.
	service, kind string
	// resource is read into after each step. It starts with only a name.
	resource v1alpha1.Managed
	// selector, if set, has the labels of the objects to show in place of that one.
	selector string
	steps    []step
}

// A step is something that the user does, and what must come of it.
type step struct {
	text string
	// inAWS, if set, is what someone does in AWS.
	inAWS func() error
	// kubectl are the commands that the user runs.
	kubectl [][]string
	// reached, if set, must hold besides the resource being Ready and Synced.
	reached func() bool
	// waiting means that the resource keeps a pending change.
	waiting bool
	// writes are all that AWS may get, in order.
	writes []string
}

func tell(ctx context.Context, w *world, stories []story) error {
	for i, s := range stories {
		fmt.Printf("\n==> Case %d of %d: %s\n\n%s\n", i+1, len(stories), s.title, indent(s.problem, "    "))
		for _, step := range s.steps {
			if err := s.play(ctx, w, step); err != nil {
				return fmt.Errorf("%s: %w", s.title, err)
			}
		}
	}
	if calls := w.AWS.Unmodelled(); len(calls) > 0 {
		return fmt.Errorf("the simulator does not model a call to %s: %s", calls[0].Operation, calls[0].ErrorMessage)
	}
	fmt.Println("\n==> In each case the provider did what the spec said, once, and was then silent.")
	return nil
}

func (s story) play(ctx context.Context, w *world, step step) error {
	fmt.Printf("\n--> %s\n\n", step.text)
	w.AWS.ResetCalls()
	if step.inAWS != nil {
		if err := step.inAWS(); err != nil {
			return err
		}
	}
	for _, args := range step.kubectl {
		if err := show(ctx, w, args...); err != nil {
			return err
		}
	}
	outcome := s.await(ctx, w, step)
	shown := s.resource.GetName()
	if s.selector != "" {
		shown = "--selector=" + s.selector
	}
	if err := show(ctx, w, "get", s.kind, shown); err != nil {
		return err
	}

	var writes []string
	reads := map[string]int{}
	for _, call := range w.AWS.Calls(awssim.Filter{}) {
		if call.Mutates {
			writes = append(writes, call.Operation)
		} else if call.Service == s.service {
			reads[call.Operation]++
		}
	}
	fmt.Printf("\n    AWS writes: %s\n    AWS reads:  %s\n", list(writes), list(counted(reads)))
	if !slices.Equal(writes, step.writes) {
		return errors.Join(outcome, fmt.Errorf("AWS should have got these writes: %s", list(step.writes)))
	}
	return outcome
}

// await waits until the step has had its effect, and the resource has then stayed
// untouched for watchTime.
func (s story) await(ctx context.Context, w *world, step step) error {
	var version string
	var changed time.Time
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		if err := w.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: s.resource.GetName()}, s.resource); err != nil {
			return err
		}
		if version != s.resource.GetResourceVersion() {
			version, changed = s.resource.GetResourceVersion(), time.Now()
		}
		if step.waiting {
			s.resource.GetManagedStatus().PendingChanges = nil
		}
		err := harness.Settled(s.resource)
		switch {
		case err != nil:
		case step.reached != nil && !step.reached():
			err = errors.New("the resource does not show the step's effect")
		case time.Since(changed) < watchTime:
			err = errors.New("the provider keeps writing to the resource")
		default:
			return nil
		}
		if time.Now().After(deadline) {
			return err
		}
	}
}

// show prints a kubectl command, as it could be typed, and its output. For a file
// that it creates a resource from, it prints the manifest too.
func show(ctx context.Context, w *world, args ...string) error {
	out, err := w.Plane.Kubectl(ctx, nil, args...)
	if err != nil {
		return err
	}
	if args[0] == "apply" && strings.HasSuffix(out, " created\n") {
		file := args[len(args)-1]
		root, rootErr := controlplane.Root()
		text, err := os.ReadFile(filepath.Join(root, file))
		if err := errors.Join(rootErr, err); err != nil {
			return err
		}
		fmt.Printf("    $ cat %s\n%s\n", file, indent(string(text), "    "))
	}
	typed := slices.Clone(args)
	for i, arg := range typed {
		if strings.ContainsAny(arg, ` {\`) {
			typed[i] = "'" + arg + "'"
		}
	}
	fmt.Printf("    $ kubectl %s\n%s\n", strings.Join(typed, " "), indent(out, "    "))
	return nil
}

func indent(text, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+prefix)
}

func counted(counts map[string]int) []string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		items = append(items, fmt.Sprintf("%d %s", counts[name], name))
	}
	return items
}

func list(items []string) string {
	if len(items) == 0 {
		return "none"
	}
	return strings.Join(items, ", ")
}
