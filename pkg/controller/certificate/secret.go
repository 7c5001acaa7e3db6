package certificate

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate/keypair"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
)

// readSecret returns nil for a Secret that does not exist.
func (e *external) readSecret(ctx context.Context, name string) (*corev1.Secret, error) {
	get := e.secrets.GetFresh
	if e.Poll.Routine {
		get = e.secrets.Get
	}
	secret, err := get(ctx, types.NamespacedName{Namespace: e.Object.Namespace, Name: name})
	if err != nil && !kerrors.IsNotFound(err) {
		return nil, fmt.Errorf("cannot read Secret %s: %w", name, err)
	}
	return secret, nil
}

func (e *external) readSource(ctx context.Context) (source, error) {
	secret, err := e.readSecret(ctx, e.Object.Spec.ForProvider.ImportFrom.SecretName)
	return sourceOf(secret), err
}

func (e *external) readTarget(ctx context.Context, replaced []string) (target, error) {
	secret, err := e.readSecret(ctx, e.Object.Spec.ForProvider.ExportTo.SecretName)
	return targetOf(e.Object, replaced, secret), err
}

func (e *external) export(to target, why string) action {
	name, serial := e.Object.Spec.ForProvider.ExportTo.SecretName, e.Object.Status.AtProvider.Serial
	summary := fmt.Sprintf("exports the certificate with serial %s and its key to Secret %s, which %s", serial, name, why)
	if e.Object.Status.AtProvider.Type == typePublic {
		summary += "; AWS renews an exported certificate, and bills each renewal"
	}
	return action{
		Operation: "ExportCertificate",
		Request:   exportDigest(name, serial),
		Summary:   summary,
		Send: func(ctx context.Context, _ *memory) error {
			// ACM insists on a passphrase. This one lives only as long as the call.
			passphrase := []byte(rand.Text())
			out, err := e.AWS.ACM.ExportCertificate(ctx, &acm.ExportCertificateInput{CertificateArn: e.arn(), Passphrase: passphrase})
			if err != nil {
				// Just after a renewal, ACM refuses for a moment, with no code of its own.
				if strings.Contains(err.Error(), "relation of type EXPORT") {
					return lifecycle.Defer(err)
				}
				return err
			}

			// From here on a failure is a hold, so that the key is not exported again at once.
			certs := aws.ToString(out.Certificate) + "\n" + aws.ToString(out.CertificateChain)
			pair, err := keypair.Decrypt([]byte(certs), []byte(aws.ToString(out.PrivateKey)), passphrase)
			if err != nil {
				return outcome.Holdf(acmv1alpha1.ReasonExportBlocked, "cannot read what ExportCertificate returned: %v", err)
			}
			if err := e.writeSecret(ctx, name, to.secret, pair); err != nil {
				return unwritable(name, err)
			}
			return nil
		},
	}
}

func (e *external) updateSecret(secret *corev1.Secret) action {
	return action{
		Operation: "UpdateSecret", Local: true,
		Request: dressDigest(secret.Name, e.Object.Spec.ForProvider.ExportTo.Metadata()),
		Summary: "brings the owner, labels, annotations and " + keyAuthority + " of Secret " + secret.Name + " up to date",
		Send: func(ctx context.Context, _ *memory) error {
			err := e.kube.Update(ctx, secret)
			if err == nil || kerrors.IsConflict(err) {
				return err
			}
			return unwritable(secret.Name, err)
		},
	}
}

func unwritable(name string, err error) error {
	return outcome.Holdf(acmv1alpha1.ReasonExportBlocked, "cannot write Secret %s: %v. %s", name, err, retry.RefusalSchedule)
}

// writeSecret never overwrites blindly: a create fails if someone made the Secret
// meanwhile, and an update if someone changed it.
func (e *external) writeSecret(ctx context.Context, name string, current *corev1.Secret, pair *keypair.Pair) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: e.Object.Namespace, Name: name}, Type: corev1.SecretTypeTLS}
	if current != nil {
		secret = current.DeepCopy()
	}
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	secret.Data[corev1.TLSCertKey] = append(pair.LeafPEM(), pair.ChainPEM()...)
	secret.Data[corev1.TLSPrivateKeyKey] = pair.KeyPEM()
	meta.AddAnnotations(secret, map[string]string{annotationKeyARN: *e.arn()})
	dress(secret, e.Object.Spec.ForProvider.ExportTo, rootOf(pair, e.Object.Status.AtProvider.Type))
	setController(secret, asController(e.Object))

	if current == nil {
		return e.kube.Create(ctx, secret)
	}
	return e.kube.Update(ctx, secret)
}
