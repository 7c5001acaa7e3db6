package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// An applier works out the object that the controller would see.
type applier struct {
	// kube sends every write as a dry run.
	kube         client.Client
	clock        clock.PassiveClock
	fieldManager string
	permissions  *expiring.Cache
}

func newApplier(kube client.Client, c clock.PassiveClock, fieldManager string) *applier {
	return &applier{kube: kube, clock: c, fieldManager: fieldManager, permissions: expiring.New(c)}
}

// prepare returns the item for a subject, with the object that the controller would see.
func (a *applier) prepare(ctx context.Context, s subject) item {
	i := item{subject: s, report: s.resource()}
	switch {
	case s.err != nil:
	case s.deleted && s.live == nil:
		i.forecast.Notes = []string{"the cluster has no such object"}
	default:
		ctx, cancel := context.WithTimeout(ctx, objectTimeout)
		defer cancel()
		if i.applied, i.err = a.result(ctx, s, &i.report); i.err != nil {
			i.applied = nil
		}
	}
	return i
}

// result notes in a report how sure it is.
func (a *applier) result(ctx context.Context, s subject, report *Resource) (mg v1alpha1.Managed, err error) {
	result := s.live
	if s.manifest != nil && !s.deleted {
		c := change{manifest: withoutServerFields(s.manifest), live: s.live, manager: cmp.Or(a.fieldManager, applyManager(s.live))}
		// What the API server says of a wrong type quotes the value.
		if _, err := a.decode(c.manifest); err != nil {
			return nil, err
		}
		if result, report.AdmissionUnchecked, err = a.apply(ctx, c); err != nil {
			return nil, err
		}
		c.keepEmptied(result)
		if c.unrecorded() && removesField(s.live.Object["spec"], result.Object["spec"]) {
			report.Notes = append(report.Notes, "no apply is on record, so a field that the manifest lacks is taken as removed, as by kubectl replace or Helm")
		}
	}
	if mg, err = a.decode(result); err == nil && s.deleted && mg.GetDeletionTimestamp() == nil {
		mg.SetDeletionTimestamp(new(metav1.NewTime(a.clock.Now())))
	}
	return mg, err
}

// decode refuses a spec that this binary would plan only a part of.
func (a *applier) decode(u *unstructured.Unstructured) (v1alpha1.Managed, error) {
	typed, err := a.kube.Scheme().New(u.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	unknown, err := manifest.Decode(u.Object, typed)
	if unknown = slices.DeleteFunc(unknown, func(field string) bool { return strings.HasPrefix(field, "status.") }); len(unknown) > 0 {
		return nil, fmt.Errorf("this version of the provider has no field %s", explain.List(unknown))
	}
	mg, _ := typed.(v1alpha1.Managed)
	return mg, err
}

// applyManager returns the manager that has applied an object's manifest on the server side,
// or "". Each manifest has a region, which a tool that only adds a field has not.
func applyManager(live *unstructured.Unstructured) (manager string) {
	if live == nil {
		return ""
	}
	most := 0
	for _, entry := range live.GetManagedFields() {
		if entry.Operation != metav1.ManagedFieldsOperationApply || entry.FieldsV1 == nil {
			continue
		}
		if fields := entry.FieldsV1.GetRawBytes(); len(fields) > most && bytes.Contains(fields, []byte(`"f:region"`)) {
			manager, most = entry.Manager, len(fields)
		}
	}
	return manager
}

func (a *applier) apply(ctx context.Context, c change) (_ *unstructured.Unstructured, unchecked bool, _ error) {
	allowed, err := a.allowed(ctx, c)
	if err != nil {
		return nil, false, fmt.Errorf("cannot ask whether a dry run is allowed: %w", err)
	}
	if allowed {
		result, err := a.dryRun(ctx, c)
		// Its namespace may come with the same pull request.
		if c.live != nil || !apierrors.IsNotFound(err) {
			return result, false, refusal(err)
		}
	}
	result, err := c.mergeLocally()
	return result, true, err
}

// allowed asks first, since a 403 may as well be a policy's verdict on the manifest.
func (a *applier) allowed(ctx context.Context, c change) (bool, error) {
	gvk, verb := c.manifest.GroupVersionKind(), "patch"
	if c.live == nil {
		verb = "create"
	}
	return expiring.Get(a.permissions, path.Join(verb, gvk.Kind, c.manifest.GetNamespace()), time.Hour, func() (bool, error) {
		mapping, err := a.kube.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
		if err != nil {
			return false, err
		}
		review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &authorizationv1.ResourceAttributes{
			Verb: verb, Group: gvk.Group, Resource: mapping.Resource.Resource, Namespace: c.manifest.GetNamespace(),
		}}}
		err = a.kube.Create(ctx, review)
		return review.Status.Allowed, err
	})
}

func (a *applier) dryRun(ctx context.Context, c change) (*unstructured.Unstructured, error) {
	result, strict := c.manifest.DeepCopy(), client.FieldValidation(metav1.FieldValidationStrict)
	switch {
	case c.live == nil:
		return result, a.kube.Create(ctx, result, strict)
	case c.manager != "":
		return result, a.kube.Apply(ctx, client.ApplyConfigurationFromUnstructured(result), client.FieldOwner(c.manager), client.ForceOwnership)
	}
	patch, err := c.clientSidePatch()
	if err != nil {
		return nil, err
	}
	return result, a.kube.Patch(ctx, result, client.RawPatch(types.MergePatchType, patch), strict)
}

var quotedValue = regexp.MustCompile(`^Invalid value: ("(\\.|[^"\\])*"|\{.*\}|\[.*\]): `)

// refusal words a failed dry run without the values that the API server quotes. It wraps
// nothing, so that a 403 is not taken for a lack of access.
func refusal(err error) error {
	if err == nil {
		return nil
	}
	message, _, _ := strings.Cut(err.Error(), ", got ")
	causes := []string{message}
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsInvalid(err) && status.ErrStatus.Details != nil && len(status.ErrStatus.Details.Causes) > 0 {
		causes = nil
		for _, cause := range status.ErrStatus.Details.Causes {
			causes = append(causes, strings.TrimPrefix(strings.TrimPrefix(cause.Field, "<nil>")+": "+quotedValue.ReplaceAllString(cause.Message, ""), ": "))
		}
	}
	return errors.New("the API server refuses it: " + strings.Join(causes, "; "))
}
