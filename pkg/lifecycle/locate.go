package lifecycle

import (
	"context"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// flickerWindow is how long after its creation AWS may still deny a resource
// that it has shown once.
const flickerWindow = 10 * time.Second

const maxReplaced = 5

// A location is where the object's resource is, or why it is nowhere.
type location struct {
	Sighting

	name string
	// adopted means that the pass is the first to see a resource that others made.
	adopted bool
	// awaited means that the resource was created, and AWS does not show it yet.
	awaited bool
}

// locate finds the object's resource: by its external name, or else by Find.
func (p *Pass[T, M]) locate(ctx context.Context) (location, error) {
	at, err := p.read(ctx, p.externalName())
	if err != nil || at.Presence == Live {
		return at, err
	}
	if at.Presence == Missing && at.name != "" && at.name == p.memory.Name && p.mayBeHidden() {
		at.awaited = true
		return at, nil
	}

	// An object on its way out adopts nothing, and neither does a wrong external name.
	if p.memory.Doubt == nil && (p.deleting() || p.unknown(at.name)) {
		return at, nil
	}
	name, err := p.external.Find(ctx, p.memory.Doubt)
	if err != nil {
		return at, err
	}
	if name != "" && name != at.name {
		found, err := p.read(ctx, name)
		if err != nil || found.Presence == Live {
			return found, err
		}
		// Listed, but not readable yet.
		at.awaited = found.Presence == Missing && p.memory.Doubt != nil
	}
	if doubt := p.memory.Doubt; doubt != nil && p.Now.Sub(doubt.At) >= p.controller.kind.Visibility {
		p.memory.Doubt, at.awaited = nil, false
	}
	return at, nil
}

func (p *Pass[T, M]) read(ctx context.Context, name string) (location, error) {
	if name == "" || p.controller.kind.CheckName(p.Object, name) != nil {
		return location{name: name}, nil //nolint:nilerr // No resource has such a name, so deletion may go on.
	}
	sighting, err := p.external.Read(ctx, name)
	at := location{Sighting: sighting, name: name}
	if err != nil || at.Presence != Live {
		return at, err
	}

	switch {
	case p.memory.Doubt != nil && at.Tags[v1alpha1.TagKeyUID] == string(p.Object.GetUID()):
		p.rememberCreated(name, p.memory.Doubt.At)
	case name != p.memory.Name:
		p.memory = memory[M]{Version: memoryVersion, UID: p.memory.UID, Name: name}
		at.adopted = true
		meta.SetExternalName(p.Object, name)
	case meta.GetExternalName(p.Object) == "":
		meta.SetExternalName(p.Object, name)
	}
	p.memory.Doubt = nil
	return at, nil
}

func (p *Pass[T, M]) rememberCreated(name string, at time.Time) {
	if previous := p.memory.Name; previous != "" && previous != name {
		p.memory.Replaced = append(p.memory.Replaced, previous)
		if len(p.memory.Replaced) > maxReplaced {
			// The first is the likeliest to stand in a manifest.
			p.memory.Replaced = slices.Delete(p.memory.Replaced, 1, 2)
		}
	}
	p.memory.Name, p.memory.CreatedAt, p.memory.Doubt, p.memory.Takeover = name, at, nil, takeover{}
	meta.SetExternalName(p.Object, name)
}

// externalName does not lose a resource when the annotation is removed, or set
// back to a resource that was replaced.
func (p *Pass[T, M]) externalName() string {
	switch name := meta.GetExternalName(p.Object); {
	case name == "" && p.memory.Name == "":
		return p.Object.GetObservedID()
	case name == "" || slices.Contains(p.memory.Replaced, name):
		return p.memory.Name
	default:
		return name
	}
}

// unknown reports whether a name was given by the user and has never been seen.
func (p *Pass[T, M]) unknown(name string) bool { return name != "" && name != p.memory.Name }

// mayBeHidden reports whether the resource is so new that "not found" proves nothing.
func (p *Pass[T, M]) mayBeHidden() bool {
	age := p.Now.Sub(p.memory.CreatedAt)
	if p.Object.GetObservedID() == "" {
		return age < p.controller.kind.Visibility
	}
	return age < flickerWindow && !p.deletionAccepted()
}

func (p *Pass[T, M]) deletionAccepted() bool {
	if !p.deleting() {
		return false
	}
	for _, action := range p.external.PlanDeletion().Actions {
		if last := p.lastWrite(action.Operation); last == nil || last.Result != v1alpha1.WriteAccepted {
			return false
		}
	}
	return true
}
