// Package identity says which resource is an object's, and what may be done to it. It
// decides from values, and writes nothing.
package identity

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	jsonpatch "github.com/evanphx/json-patch/v5"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// format is the version of the annotation. Fields may be added; any other change
// needs a new version and a migration.
const format = 1

// Memory is what the provider must remember of an object even if status is lost. M is the part that
// the kind's plan defines. It is stored in one annotation, and status.memory has a copy.
type Memory[M any] struct {
	Record

	Kind M `json:"kind,omitzero"`
}

func decode[M any](text string) (m Memory[M], _ error) {
	if err := kjson.Unmarshal([]byte(text), &m); err != nil {
		return m, fmt.Errorf("it is not the provider's JSON: %w", err)
	}
	if m.Format != format {
		return m, fmt.Errorf("it has format %d, and this provider reads format %d", m.Format, format)
	}
	return m, nil
}

func decodeRecord(text string) (Record, error) {
	m, err := decode[json.RawMessage](text)
	return m.Record, err
}

// appliesTo reports whether a record is the object's own, or came with it in a restore. A manifest
// that was copied without its external name, or to another region, asks for a new resource, so its
// record does not apply. A mirror in status shows that the object accepted the record earlier.
func (r Record) appliesTo(o v1alpha1.Managed) bool {
	if r.UID == o.GetUID() {
		return true
	}
	named := meta.GetExternalName(o) != "" || o.GetManagedStatus().Memory != ""
	return r.UID != "" && named && (r.Region == "" || r.Region == o.GetRegion())
}

// Load reads an object's memory. With an error it returns a blank one.
func Load[M any](o v1alpha1.Managed) (Memory[M], error) {
	blank := Memory[M]{Record: Record{Format: format, UID: o.GetUID()}}
	text, ok := o.GetAnnotations()[v1alpha1.AnnotationKeyMemory]
	if !ok {
		return blank, nil
	}
	m, err := decode[M](withEmptyNames(text, o))
	if err != nil || !m.appliesTo(o) {
		return blank, err
	}
	if m.Record = m.upgraded(text, o.GetObservedID()); m.UID != o.GetUID() {
		m.Record = m.restoredTo(o)
	}
	return m, nil
}

// restoredTo returns a record that another object wrote. It grants nothing by itself, since
// the writer may still be at work in another cluster.
func (r Record) restoredTo(o v1alpha1.Managed) Record {
	r.RestoredFrom, r.Bystander, r.HeirWait = []string{string(r.UID)}, Bystander{Owner: string(r.UID)}, HeirWait{}
	// The copy's spec may have been edited, so the resource is compared with it again. During a
	// replacement the two differ on purpose.
	if r.Successor == nil {
		r.Match = NeverMatched
	}
	r.UID = o.GetUID()
	return r
}

// IsStored reports whether an object has this memory already. An object with nothing to
// remember needs no annotation.
func (m Memory[M]) IsStored(o v1alpha1.Managed) bool {
	stored, ok := o.GetAnnotations()[v1alpha1.AnnotationKeyMemory]
	if !ok {
		return m.Name == "" && m.PendingCreate == nil
	}
	text, err := m.encode(o)
	return err == nil && (string(text) == stored || jsonpatch.Equal(text, []byte(stored)))
}

// Annotate puts the memory into an object's annotation, as the next revision if it differs.
func (m Memory[M]) Annotate(o v1alpha1.Managed) error {
	if m.IsStored(o) {
		return nil
	}
	// An annotation that cannot be read counts as revision zero.
	stored, _ := decodeRecord(o.GetAnnotations()[v1alpha1.AnnotationKeyMemory])
	if m.Revision = stored.Revision; m.IsStored(o) {
		return nil
	}
	mirror, _ := decodeRecord(o.GetManagedStatus().Memory)
	m.Revision = max(stored.Revision, mirror.Revision) + 1
	text, err := m.encode(o)
	if err != nil {
		return fmt.Errorf("cannot encode the %s annotation: %w", v1alpha1.AnnotationKeyMemory, err)
	}
	meta.AddAnnotations(o, map[string]string{v1alpha1.AnnotationKeyMemory: string(text)})
	return nil
}

// encode returns the text of the annotation. It applies the changes to the stored text as a
// patch, so that the fields of a newer release survive a shard that does not know them.
func (m Memory[M]) encode(o v1alpha1.Managed) ([]byte, error) {
	stored := []byte(o.GetAnnotations()[v1alpha1.AnnotationKeyMemory])
	next, err := json.Marshal(m)
	if err != nil || bytes.Equal(next, stored) {
		return next, err
	}
	before, unreadable := decode[M](string(stored))
	leftResource := before.Name != m.Name && slices.Contains(m.Left, before.Name)
	if unreadable != nil || !before.appliesTo(o) || leftResource {
		return next, nil //nolint:nilerr // Nothing in the stored text is worth keeping.
	}
	known, err := json.Marshal(before)
	if err != nil || bytes.Equal(known, stored) {
		return next, err
	}
	changes, diffErr := jsonpatch.CreateMergePatch(known, next)
	merged, mergeErr := jsonpatch.MergePatch(stored, changes)
	return merged, errors.Join(diffErr, mergeErr)
}
