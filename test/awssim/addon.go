package awssim

import (
	"cmp"
	"slices"
	"time"
)

const (
	statusActive       = "ACTIVE"
	statusCreating     = "CREATING"
	statusCreateFailed = "CREATE_FAILED"
	statusUpdating     = "UPDATING"
	statusDeleting     = "DELETING"
	statusDegraded     = "DEGRADED"

	updateInProgress = "InProgress"
	overwrite        = "OVERWRITE"
	preserve         = "PRESERVE"
)

// A Cluster is an EKS cluster. As a seed it needs only Name.
type Cluster struct {
	Name, ARN string
	// Version defaults to DefaultKubernetesVersion, Status to ACTIVE.
	Version, Status string
	// Platform is the number of its platform version. It defaults to 1, for eks.1.
	Platform int
	// PodIdentities are the associations that no add-on owns. An add-on cannot
	// take their service accounts.
	PodIdentities []PodIdentity
}

// A PodIdentity is a pod identity association. Its ID is made up if it is empty.
type PodIdentity struct {
	ID, ServiceAccount, RoleARN string
}

// An Issue is a problem in an add-on's health, or the error of an update.
type Issue struct {
	Code, Message string
	ResourceIDs   []string
}

// An Addon is an EKS add-on. As a seed it needs only Cluster and Name.
type Addon struct {
	Cluster, Name, ARN string
	Status             string
	Version            string
	// Configuration is the text as stored. Empty means none.
	Configuration         string
	RoleARN               string
	Namespace             string
	PodIdentities         []PodIdentity
	Issues                []Issue
	Tags                  map[string]string
	CreatedAt, ModifiedAt time.Time
	// Updates are the accepted UpdateAddon calls, oldest first.
	Updates []AddonUpdate
}

// An AddonUpdate is one update of an add-on.
type AddonUpdate struct {
	ID string
	// Status is InProgress, Successful, Failed or Cancelled.
	Status    string
	Errors    []Issue
	CreatedAt time.Time
	// Params are those of the UpdateAddon call.
	Params Params
}

// An AddonFailure is how a create, update or delete ends badly.
type AddonFailure struct {
	// Issue defaults to a ConfigurationConflict, or with Degraded to InsufficientNumberOfReplicas.
	Issue Issue
	// Degraded ends a create or update in DEGRADED with the new values in place, as
	// when a rollout times out. Otherwise the status is CREATE_FAILED, UPDATE_FAILED
	// or DELETE_FAILED. An update's own status is Failed either way.
	Degraded bool
}

func (f AddonFailure) issues() []Issue {
	switch {
	case f.Issue.Code != "":
		return []Issue{f.Issue}
	case f.Degraded:
		return []Issue{{Code: "InsufficientNumberOfReplicas", Message: "The add-on is unhealthy because it doesn't have the desired number of replicas."}}
	default:
		return []Issue{{Code: "ConfigurationConflict", Message: "Conflicts found when trying to apply. Will not continue due to resolve conflicts mode."}}
	}
}

func cloneIssues(issues []Issue) []Issue {
	return listOf(issues, func(i Issue) Issue {
		i.ResourceIDs = slices.Clone(i.ResourceIDs)
		return i
	})
}

func (a Addon) clone() Addon {
	a.PodIdentities, a.Issues, a.Tags = slices.Clone(a.PodIdentities), cloneIssues(a.Issues), copyTags(a.Tags)
	a.Updates = listOf(a.Updates, func(u AddonUpdate) AddonUpdate {
		u.Errors = cloneIssues(u.Errors)
		return u
	})
	return a
}

func (a *Addon) resource() string { return a.Cluster + ":" + a.Name }

// addonValues are what an update can change.
type addonValues struct {
	version, configuration, role string
	podIdentities                []PodIdentity
}

func (a *Addon) values() addonValues {
	return addonValues{a.Version, a.Configuration, a.RoleARN, slices.Clone(a.PodIdentities)}
}

func (a *Addon) setValues(v addonValues) {
	a.Version, a.Configuration, a.RoleARN, a.PodIdentities = v.version, v.configuration, v.role, slices.Clone(v.podIdentities)
}

type addon struct {
	Addon
	progress timeline
	lag      lag[Addon]
	gone     bool
	dangling []PodIdentity // Deleted directly, but still listed.
}

type cluster struct {
	Cluster
	addons map[string]*addon
}

type failureKey struct {
	resource string
	of       Transition
}

type replay struct {
	answer  any
	expires time.Time
}

type eksState struct {
	clusters  map[string]*cluster
	failures  map[failureKey][]AddonFailure
	conflicts map[string]bool
	replays   map[string]replay
}

func newEKSState() eksState {
	return eksState{clusters: map[string]*cluster{}, failures: map[failureKey][]AddonFailure{}, conflicts: map[string]bool{}, replays: map[string]replay{}}
}

func withIDs(identities []PodIdentity) []PodIdentity {
	return listOf(identities, func(p PodIdentity) PodIdentity {
		p.ID = cmp.Or(p.ID, "a-"+randomHex(17))
		return p
	})
}

func (r *Region) storeAddon(c *cluster, seed Addon) *addon {
	a := &addon{Addon: seed.clone()}
	offer := r.s.offer(a.Name)
	a.ARN = cmp.Or(a.ARN, r.ARN(EKS, "addon/"+c.Name+"/"+a.Name+"/"+newUUID()))
	a.Status, a.Version = cmp.Or(a.Status, statusActive), cmp.Or(a.Version, offer.defaultFor(c.Version))
	a.Namespace, a.PodIdentities = cmp.Or(a.Namespace, offer.namespace()), withIDs(a.PodIdentities)
	a.CreatedAt = cmp.Or(a.CreatedAt, r.s.now())
	a.ModifiedAt = cmp.Or(a.ModifiedAt, a.CreatedAt)
	c.addons[a.Name] = a
	return a
}

// liveAddon returns the add-on as it is now, or nil.
func (r *Region) liveAddon(c *cluster, name string) *addon {
	a, ok := c.addons[name]
	if !ok {
		return nil
	}
	if r.s.advance(&a.progress, a.resource()); a.gone {
		return nil
	}
	return a
}

// nextFailure returns how a transition that begins now will fail, or nil.
func (r *Region) nextFailure(a *addon, of Transition, resolveConflicts string) *AddonFailure {
	key := failureKey{a.resource(), of}
	if queue := r.eks.failures[key]; len(queue) > 0 {
		r.eks.failures[key] = queue[1:]
		return &queue[0]
	}
	switch {
	case of == AddonDeletion || !r.eks.conflicts[key.resource]:
	case resolveConflicts == overwrite:
		delete(r.eks.conflicts, key.resource)
	case resolveConflicts != preserve || of == AddonCreation:
		return &AddonFailure{}
	}
	return nil
}

func (a *addon) conclude(at time.Time, version AddonVersion, failure *AddonFailure, failedStatus string) {
	a.Status, a.Issues, a.ModifiedAt = statusActive, nil, at
	if failure == nil && version.Broken {
		failure = &AddonFailure{Degraded: true}
	}
	if failure != nil {
		a.Status, a.Issues = choose(failure.Degraded, statusDegraded, failedStatus), failure.issues()
	}
}

func (r *Region) startAddonCreation(a *addon, resolveConflicts string) {
	failure := r.nextFailure(a, AddonCreation, resolveConflicts)
	a.Status = statusCreating
	a.progress.begin(AddonCreation, r.s.now(), func(at time.Time) { a.conclude(at, r.s.offer(a.Name).version(a.Version), failure, statusCreateFailed) })
}

func (r *Region) startAddonUpdate(a *addon, next addonValues, params Params) AddonUpdate {
	b, now, previous := r.s.behavior.EKS, r.s.now(), a.values()
	failure := r.nextFailure(a, AddonUpdating, params["resolveConflicts"])
	a.Status, a.ModifiedAt = statusUpdating, now
	a.Updates = append(a.Updates, AddonUpdate{ID: newUUID(), Status: updateInProgress, CreatedAt: now, Params: params})
	take := func(v addonValues) {
		a.setValues(v)
		if params.has("podIdentityAssociations") || params.has("podIdentityAssociations.1.roleArn") {
			a.dangling = nil
		}
	}
	if !b.OldValuesWhileUpdating {
		take(next)
	}
	a.progress.begin(AddonUpdating, now, func(at time.Time) {
		a.conclude(at, r.s.offer(a.Name).version(next.version), failure, "UPDATE_FAILED")
		a.endUpdate(choose(failure == nil, "Successful", "Failed"))
		if failure != nil && !failure.Degraded && !b.NewValuesAfterFailure {
			take(previous)
		} else if b.OldValuesWhileUpdating {
			take(next)
		}
	})
	return a.Updates[len(a.Updates)-1]
}

func (a *addon) endUpdate(status string) {
	for i := range a.Updates {
		if u := &a.Updates[i]; u.Status == updateInProgress {
			u.Status, u.Errors = status, choose(status == "Successful", nil, cloneIssues(a.Issues))
		}
	}
}

func (r *Region) startAddonDeletion(c *cluster, a *addon, keepSoftware bool) {
	failure := r.nextFailure(a, AddonDeletion, "")
	a.endUpdate("Cancelled")
	a.Status, a.ModifiedAt = statusDeleting, r.s.now()
	a.progress.begin(AddonDeletion, a.ModifiedAt, func(at time.Time) {
		if failure != nil {
			a.Status, a.Issues, a.ModifiedAt = "DELETE_FAILED", failure.issues(), at
			return
		}
		a.gone = true
		if keepSoftware {
			c.PodIdentities = append(c.PodIdentities, a.PodIdentities...)
		}
	})
}

func (c Cluster) clone() Cluster {
	c.PodIdentities = slices.Clone(c.PodIdentities)
	return c
}

func (r *Region) snapshotEKS(out *Snapshot) {
	for _, name := range sortedKeys(r.eks.clusters) {
		c := r.eks.clusters[name]
		for _, name := range sortedKeys(c.addons) {
			if a := r.liveAddon(c, name); a != nil {
				out.Addons = append(out.Addons, a.clone())
			}
		}
		out.Clusters = append(out.Clusters, c.clone())
	}
}
