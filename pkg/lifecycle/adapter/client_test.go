package adapter

import (
	"context"
	"errors"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

// TestUnexpectedWriteFailsThePass stands in for a later runtime, which even ignores the error.
func TestUnexpectedWriteFailsThePass(t *testing.T) {
	mg := &eksv1alpha1.Addon{}
	mg.SetWriteConnectionSecretToReference(&xpv2.LocalSecretReference{Name: "connection"})
	otherSecret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "credentials"}}
	configuration := client.ApplyConfigurationFromUnstructured(&unstructured.Unstructured{})

	// It has no client behind it, so a write that got through would panic.
	var c client.Client = runtimeClient[*eksv1alpha1.Addon]{}
	for name, write := range map[string]func(context.Context) error{
		"Patch":              func(ctx context.Context) error { return c.Patch(ctx, mg, client.Merge) },
		"Apply":              func(ctx context.Context) error { return c.Apply(ctx, configuration) },
		"Create":             func(ctx context.Context) error { return c.Create(ctx, mg) },
		"Delete":             func(ctx context.Context) error { return c.Delete(ctx, mg) },
		"DeleteAllOf":        func(ctx context.Context) error { return c.DeleteAllOf(ctx, mg) },
		"StatusPatch":        func(ctx context.Context) error { return c.Status().Patch(ctx, mg, client.Merge) },
		"StatusApply":        func(ctx context.Context) error { return c.Status().Apply(ctx, configuration) },
		"OtherSubresource":   func(ctx context.Context) error { return c.SubResource("scale").Update(ctx, mg) },
		"UpdateOfASecret":    func(ctx context.Context) error { return c.Update(ctx, otherSecret) },
		"PatchOfOtherSecret": func(ctx context.Context) error { return c.Patch(ctx, otherSecret, client.Merge) },
	} {
		t.Run(name, func(t *testing.T) {
			var refusal error
			a := Adapter[*eksv1alpha1.Addon]{reconciler: reconcile.Func(func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
				refusal = write(ctx)
				return reconcile.Result{}, nil
			})}
			_, _, err := a.Run(t.Context(), Steps[*eksv1alpha1.Addon]{Stored: mg})
			if !errors.Is(refusal, ErrUnexpectedWrite) || !errors.Is(err, ErrUnexpectedWrite) {
				t.Errorf("want the write and the pass to fail, got %v and %v", refusal, err)
			}
		})
	}
}
