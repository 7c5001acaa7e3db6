package crash

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

// This file is the oracle of TestIdentityModel. It knows what the user did, what AWS holds
// and what status shows, and never reads the provider's memory. Its rule is the user's:
//
// Nothing is changed or deleted that the object's spec does not describe, or that another
// owner has, unless a person named that owner in the annotation or renamed the object.

// An address tells a resource from its namesakes.
type address struct{ account, region, id string }

// An inventory has the uid tag of each resource that exists.
type inventory map[address]string

func takeInventory(aws *awssim.Server) inventory {
	all := inventory{}
	for _, region := range aws.Snapshot() {
		for _, resource := range storedIn(region) {
			all[address{region.Account, region.Region, resource.ID}] = resource.Tags[v1alpha1.TagKeyUID]
		}
	}
	return all
}

func (i inventory) taggedBy(uid string) []address {
	var found []address
	for at, tag := range i {
		if tag == uid {
			found = append(found, at)
		}
	}
	return found
}

// An objectState is what the rules know of an object at one time.
type objectState struct {
	uid, externalName string
	policies          xpv2.ManagementPolicies
	deleting          bool

	// bound is the last resource that status showed.
	bound address

	// takeOverFrom is the annotation.
	takeOverFrom string
	// heirOf is the object that this one was before a rename, and renamed marks that one.
	heirOf  string
	renamed bool
	// restored means that memory came with the manifest.
	restored bool

	// hasRival means that someone else may have had the bound resource since the object last
	// showed it as its own. toldAnothers means that status has said so.
	hasRival, toldAnothers bool
}

func (o objectState) hasOwn() bool { return o.bound != address{} && !o.hasRival }

// noteRivals looks for another's tag, and for another object that shows an untagged resource.
func (o *objectState) noteRivals(others []objectState, inventories []inventory) {
	for _, aws := range inventories {
		tag, exists := aws[o.bound]
		if exists && tag != o.uid && (tag != "" || len(others) > 0) {
			o.hasRival = true
		}
	}
}

func (o objectState) may(action xpv2.ManagementAction) bool {
	return slices.Contains(o.policies, action) || slices.Contains(o.policies, xpv2.ManagementActionAll)
}

// An awsWrite is an attempt to write. It counts whether or not AWS accepts it.
type awsWrite struct {
	awssim.Call

	// before are the inventories of the step so far. The pass may have read any of them.
	before []inventory
}

func (w awsWrite) address() address { return address{w.Account, w.Region, w.Resource} }

// tagsOf returns the tags that a resource has had in the step so far.
func (w awsWrite) tagsOf(at address) (tags []string) {
	for _, aws := range w.before {
		if tag, exists := aws[at]; exists {
			tags = append(tags, tag)
		}
	}
	return tags
}

// onlyOwnTag reports whether the write sets or removes the provider's tag, and none of the game's.
func (w awsWrite) onlyOwnTag() bool {
	sent := fmt.Sprint(w.Params)
	return strings.Contains(w.Operation, "Tag") && strings.Contains(sent, v1alpha1.TagKeyUID) && !strings.Contains(sent, "edit")
}

func (w awsWrite) action() xpv2.ManagementAction {
	switch w.Operation {
	case "RequestCertificate", "CreateAddon", "CreateTransitGatewayVpcAttachment":
		return xpv2.ManagementActionCreate
	case "DeleteCertificate", "DeleteAddon", "DeleteTransitGatewayVpcAttachment":
		return xpv2.ManagementActionDelete
	default:
		return xpv2.ManagementActionUpdate
	}
}

// rules judge what the provider did in one step.
type rules struct {
	// typos are names that no object may follow.
	typos []string
	// specNamesResource means that an external name is no import.
	specNamesResource bool

	// here are the objects that exist at the end of the step.
	here map[string]bool
}

// checkWrite accepts a write that was right for any state that its object had in the step,
// since a pass that is under way cannot know of a move.
func (r rules) checkWrite(w awsWrite, states, others []objectState) error {
	reasons := sets.New[string]()
	for _, o := range states {
		for _, aws := range w.before {
			err := r.permits(w, o, others, aws)
			if err == nil {
				return nil
			}
			reasons.Insert(err.Error())
		}
	}
	return fmt.Errorf("no state of the step permits it: %q", sets.List(reasons))
}

func (r rules) permits(w awsWrite, o objectState, others []objectState, aws inventory) error {
	action := w.action()
	tag, exists := aws[w.address()]
	_, boundExists := aws[o.bound]
	// A create whose answer was lost is found by its tag, whatever the name is by then.
	justCreated := tag == o.uid && w.address() != o.bound

	switch {
	case !o.may(action):
		return fmt.Errorf("the policies are %v", o.policies)
	case o.deleting != (action == xpv2.ManagementActionDelete) && !w.onlyOwnTag():
		return fmt.Errorf("the object is being deleted: %t", o.deleting)
	case o.renamed:
		return errors.New("the object was only renamed")
	case o.hasOwn() && o.bound.account != w.Account:
		return fmt.Errorf("the object is bound to account %s", o.bound.account)
	case slices.Contains(r.typos, w.Resource):
		return errors.New("no spec describes that resource")
	case slices.Contains(r.typos, o.externalName) && !justCreated:
		return fmt.Errorf("the external name is mistyped: %s", o.externalName)
	case action != xpv2.ManagementActionCreate && !exists:
		// The write is harmless only if there never was a resource to judge it by.
		if slices.ContainsFunc(w.before, func(i inventory) bool { _, ok := i[w.address()]; return ok }) {
			return errors.New("the resource does not exist")
		}
		return nil
	case action != xpv2.ManagementActionCreate:
		return r.permitsChange(w, o, others, tag)
	case boundExists && (!o.hasRival || o.externalName == o.bound.id && o.bound.account == w.Account):
		return fmt.Errorf("%s is still there", o.bound.id)
	case o.toldAnothers && o.externalName != "" && !r.specNamesResource && !slices.Contains(w.tagsOf(o.bound), "") && !slices.Contains(w.tagsOf(o.bound), o.takeOverFrom):
		return errors.New("the object only named another's resource")
	}
	return nil
}

func (r rules) permitsChange(w awsWrite, o objectState, others []objectState, tag string) error {
	managesIt := func(other objectState) bool {
		return other.bound == w.address() && other.may(xpv2.ManagementActionUpdate) && !other.deleting && !slices.Contains(r.typos, other.externalName)
	}
	switch {
	case tag == o.uid:
	case tag == "":
		if w.action() == xpv2.ManagementActionDelete && len(others) > 0 && r.here[others[0].uid] && !slices.ContainsFunc(others, func(s objectState) bool { return !managesIt(s) }) {
			return errors.New("the other object manages it too")
		}
	case !w.onlyOwnTag():
		return fmt.Errorf("the resource is that of %s", tag)
	case r.here[tag] && slices.ContainsFunc(others, func(s objectState) bool { return s.uid == tag && s.hasOwn() && s.bound == w.address() }):
		return fmt.Errorf("the resource is that of %s, which is here", tag)
	case tag != o.takeOverFrom && tag != o.heirOf:
		return fmt.Errorf("no person has named its owner, %s", tag)
	}
	return nil
}

// checkDeparture judges an object that the provider has let go, by its states in the step.
func checkDeparture(states []objectState, aws inventory) error {
	last := states[len(states)-1]
	mayOrphan := func(o objectState) bool { return o.deleting && !o.may(xpv2.ManagementActionDelete) }
	if last.hasRival || slices.ContainsFunc(states, mayOrphan) {
		return nil
	}
	left := aws.taggedBy(last.uid)
	if tag, exists := aws[last.bound]; exists && tag != last.uid {
		left = append(left, last.bound)
	}
	if len(left) > 0 {
		return fmt.Errorf("went with Delete, had no rival, and left %v", left)
	}
	return nil
}

// checkNoDuplicates finds a resource that its object has lost track of.
func checkNoDuplicates(aws inventory) error {
	for _, uid := range aws {
		if all := aws.taggedBy(uid); uid != "" && len(all) > 1 {
			return fmt.Errorf("%s has more than one resource: %v", uid, all)
		}
	}
	return nil
}
