// Package certificate manages certificates in AWS Certificate Manager.
package certificate

import (
	"context"
	"fmt"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient/batch"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/secrets"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

const secretIndex = "spec.forProvider.secretName"

type (
	reconcileInput = lifecycle.Input[*acmv1alpha1.Certificate]
	action         = lifecycle.Action[memory]
)

// Setup adds the Certificate controller to a manager.
func Setup(ctx context.Context, mgr manager.Manager, o lifecycle.Options) error {
	if err := mgr.GetFieldIndexer().IndexField(ctx, &acmv1alpha1.Certificate{}, secretIndex, secretNames); err != nil {
		return fmt.Errorf("cannot index by Secret: %w", err)
	}
	if err := o.Metrics.Serve(mgr, expiryGauge()); err != nil {
		return fmt.Errorf("cannot serve the expiry metric: %w", err)
	}

	kind := newKind(o.Clock, o.Timers, mgr.GetClient(), o.Secrets)
	kind.Watch = func(b *builder.Builder) {
		b.Watches(secrets.Metadata(), handler.EnqueueRequestsFromMapFunc(usersOfSecret(mgr.GetClient(), o)))
	}
	return lifecycle.Setup(ctx, mgr, o, kind)
}

// NewReconciler returns the reconciler of that controller, without its watches and work queue.
func NewReconciler(ctx context.Context, mgr manager.Manager, o lifecycle.Options, out lifecycle.Outlets) (reconcile.Reconciler, error) {
	return lifecycle.NewReconciler(ctx, mgr, o, out, newKind(o.Clock, o.Timers, mgr.GetClient(), o.Secrets))
}

// NewPreviewer returns the function that forecasts what the controller would do about an object.
func NewPreviewer(o lifecycle.PreviewOptions) lifecycle.Previewer {
	return lifecycle.NewPreviewer(o, newKind(o.Clock, o.Clock, o.Kube, o.Secrets))
}

func newKind(c, timers clock.PassiveClock, kube client.Client, reader *secrets.Reader) lifecycle.Kind[*acmv1alpha1.Certificate, memory] {
	listing := batch.NewReader[summary](timers)
	zones := expiring.New(c)
	return lifecycle.Kind[*acmv1alpha1.Certificate, memory]{
		GroupVersionKind:    acmv1alpha1.CertificateGroupVersionKind,
		SecondConfigField:   "dnsValidation",
		Visibility:          visibility,
		SetTagsOperation:    "AddTagsToCertificate",
		RemoveTagsOperation: "RemoveTagsFromCertificate",
		ObservedARN:         func(c *acmv1alpha1.Certificate) string { return c.Status.AtProvider.ARN },
		KubectlName:         "acmcert",
		DeleteOperation:     operationDelete,
		ObservedRelatives:   observedRelatives,
		NamesResourceOf:     namesCertificateOf,
		WrittenSecrets:      exportedSecrets,
		Status:              func(c *acmv1alpha1.Certificate) any { return &c.Status },
		Caches:              map[string]expiring.Sweepable{"certificate_listings": listing, "hosted_zones": zones},
		NewExternal: func(in reconcileInput) lifecycle.External[memory] {
			e := &external{reconcileInput: in, kube: kube, secrets: reader, listing: listing, zones: zones}
			if status := &in.Object.Status; status.Ownership != v1alpha1.OwnershipNone {
				e.ownedARN = status.AtProvider.ARN
			}
			return e
		},
		ConnectionDetails: func(c *acmv1alpha1.Certificate) managed.ConnectionDetails {
			return managed.ConnectionDetails{"arn": []byte(c.Status.AtProvider.ARN)}
		},
	}
}

func secretNames(o client.Object) []string {
	var names []string
	if c, ok := o.(*acmv1alpha1.Certificate); ok {
		for _, secret := range []*acmv1alpha1.TLSSecret{c.Spec.ForProvider.ImportFrom, c.Spec.ForProvider.ExportTo} {
			if secret != nil {
				names = append(names, secret.SecretName)
			}
		}
	}
	return names
}

func exportedSecrets(c *acmv1alpha1.Certificate) []string {
	if to := c.Spec.ForProvider.ExportTo; to != nil {
		return []string{to.SecretName}
	}
	return nil
}

func usersOfSecret(kube client.Reader, o lifecycle.Options) handler.MapFunc {
	return func(ctx context.Context, secret client.Object) []reconcile.Request {
		var users acmv1alpha1.CertificateList
		if err := kube.List(ctx, &users, client.InNamespace(secret.GetNamespace()), client.MatchingFields{secretIndex: secret.GetName()}); err != nil {
			o.Log.V(1).Info("Cannot list the users of a Secret; they see it at their next poll", "error", err)
		}
		requests := make([]reconcile.Request, len(users.Items))
		for i := range users.Items {
			requests[i].NamespacedName = client.ObjectKeyFromObject(&users.Items[i])
		}
		return requests
	}
}

func expiryGauge() lifecycle.Gauge {
	return lifecycle.Gauge{
		Desc: prometheus.NewDesc("steady_certificate_expiry_timestamp_seconds", "When a certificate expires, in seconds since the epoch.",
			[]string{"namespace", "name", "auto_renewable"}, nil),
		Of: &acmv1alpha1.Certificate{},
		Measure: func(objects []resource.Managed, report func(float64, ...string)) {
			for _, mg := range objects {
				if c, ok := mg.(*acmv1alpha1.Certificate); ok && c.Status.AtProvider.NotAfter != nil {
					renews := c.GetCondition(acmv1alpha1.TypeAutoRenewable).Status == corev1.ConditionTrue
					report(float64(c.Status.AtProvider.NotAfter.Unix()), c.Namespace, c.Name, strconv.FormatBool(renews))
				}
			}
		},
	}
}
