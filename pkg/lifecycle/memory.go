package lifecycle

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// memoryVersion is the format of the annotation. Fields may be added; any other
// change needs a new version and a migration.
const memoryVersion = 1

// memory is what must outlive status. It is kept in one annotation.
type memory[M any] struct {
	Version int `json:"v"`

	// UID is the object that wrote this. A restored or copied object has another.
	UID types.UID `json:"uid"`

	// Name is the external name of the resource that the rest is about.
	Name string `json:"name,omitempty"`

	// Replaced are the resources that vanished and were created again. A manifest in
	// git may keep putting one of their names back.
	Replaced []string `json:"replaced,omitempty"`

	// CreatedAt is set if the provider created the resource.
	CreatedAt time.Time `json:"createdAt,omitzero"`

	Doubt *Doubt `json:"doubt,omitempty"`

	// Tags are the keys that the provider manages, and so may remove.
	Tags []string `json:"tags,omitempty"`

	Takeover takeover       `json:"takeover,omitzero"`
	Pins     map[string]pin `json:"pins,omitempty"`

	// Kind is the memory of the kind's plan.
	Kind M `json:"kind,omitzero"`
}

func loadMemory[M any](o metav1.Object) (memory[M], error) {
	blank := memory[M]{Version: memoryVersion, UID: o.GetUID()}
	text, ok := o.GetAnnotations()[v1alpha1.AnnotationKeyMemory]
	if !ok {
		return blank, nil
	}
	var m memory[M]
	if err := json.Unmarshal([]byte(text), &m); err != nil {
		return blank, fmt.Errorf("it is not the provider's JSON: %w", err)
	}
	if m.Version != memoryVersion {
		return blank, fmt.Errorf("it has format %d, and this provider reads format %d", m.Version, memoryVersion)
	}
	// Another object's manifest, copied without its external name, asks for a new resource.
	if m.UID != o.GetUID() && meta.GetExternalName(o) == "" {
		return blank, nil
	}
	m.UID = o.GetUID()
	return m, nil
}

// store puts the memory into the object's annotation. An object with nothing to
// remember gets none.
func (m *memory[M]) store(o metav1.Object) error {
	if _, stored := o.GetAnnotations()[v1alpha1.AnnotationKeyMemory]; !stored && m.Name == "" && m.Doubt == nil {
		return nil
	}
	text, err := json.Marshal(m)
	if err != nil {
		return fmt.Errorf("cannot encode the %s annotation: %w", v1alpha1.AnnotationKeyMemory, err)
	}
	meta.AddAnnotations(o, map[string]string{v1alpha1.AnnotationKeyMemory: string(text)})
	return nil
}
