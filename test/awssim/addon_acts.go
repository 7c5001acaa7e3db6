package awssim

import (
	"cmp"
	"fmt"
	"slices"
)

// AddCluster seeds a cluster, in place of any of that name, and returns it complete.
func (r *Region) AddCluster(seed Cluster) Cluster {
	defer r.s.lock()()
	seed.ARN = cmp.Or(seed.ARN, r.ARN(EKS, "cluster/"+seed.Name))
	seed.Version, seed.Status = cmp.Or(seed.Version, DefaultKubernetesVersion), cmp.Or(seed.Status, statusActive)
	seed.Platform, seed.PodIdentities = cmp.Or(seed.Platform, 1), withIDs(seed.PodIdentities)
	r.eks.clusters[seed.Name] = &cluster{Cluster: seed, addons: map[string]*addon{}}
	return seed.clone()
}

func (r *Region) withCluster(name string, act func(*cluster) error) error {
	defer r.s.lock()()
	err := ErrNotFound
	if c, ok := r.eks.clusters[name]; ok {
		err = act(c)
	}
	if err != nil {
		return fmt.Errorf("cluster %s: %w", name, err)
	}
	return nil
}

// EditCluster changes a cluster in place. Its name must stay.
func (r *Region) EditCluster(name string, edit func(*Cluster)) error {
	return r.withCluster(name, func(c *cluster) error {
		edit(&c.Cluster)
		c.PodIdentities = withIDs(c.PodIdentities)
		return nil
	})
}

// UpgradeCluster sets a cluster's Kubernetes version. Its add-ons stay as they are.
func (r *Region) UpgradeCluster(name, version string) error {
	return r.EditCluster(name, func(c *Cluster) { c.Version = version })
}

// DeleteCluster makes a cluster and its add-ons vanish at once.
func (r *Region) DeleteCluster(name string) error {
	return r.withCluster(name, func(*cluster) error {
		delete(r.eks.clusters, name)
		return nil
	})
}

// AddAddon seeds an add-on of an existing cluster, and returns it complete. It is
// stored as given, unchecked and untrimmed, and stays in its status.
func (r *Region) AddAddon(seed Addon) (Addon, error) {
	var added Addon
	err := r.withCluster(seed.Cluster, func(c *cluster) error {
		if r.liveAddon(c, seed.Name) != nil {
			return fmt.Errorf("add-on %s exists already", seed.Name)
		}
		added = r.storeAddon(c, seed).clone()
		return nil
	})
	return added, err
}

func (r *Region) withAddon(clusterName, name string, act func(*addon) error) error {
	return r.withCluster(clusterName, func(c *cluster) error {
		err := ErrNotFound
		if a := r.liveAddon(c, name); a != nil {
			err = act(a)
		}
		if err != nil {
			return fmt.Errorf("add-on %s: %w", name, err)
		}
		return nil
	})
}

// Addon returns an add-on, if it exists.
func (r *Region) Addon(cluster, name string) (Addon, bool) {
	var found Addon
	err := r.withAddon(cluster, name, func(a *addon) error {
		found = a.clone()
		return nil
	})
	return found, err == nil
}

// EditAddon changes an add-on in place, at once and with no checks, as a rival's
// finished update would: its Configuration, Version, RoleARN, PodIdentities or
// Tags, say. Cluster and Name must stay.
func (r *Region) EditAddon(cluster, name string, edit func(*Addon)) error {
	return r.withAddon(cluster, name, func(a *addon) error {
		a.ModifiedAt = r.s.now()
		edit(&a.Addon)
		a.Addon = a.clone()
		a.PodIdentities = withIDs(a.PodIdentities)
		return nil
	})
}

// SetAddonHealth makes an add-on DEGRADED by the given issues, or with none ACTIVE.
func (r *Region) SetAddonHealth(cluster, name string, issues ...Issue) error {
	return r.withAddon(cluster, name, func(a *addon) error {
		a.Status, a.Issues = choose(len(issues) == 0, statusActive, statusDegraded), cloneIssues(issues)
		return nil
	})
}

// DeletePodIdentity deletes the association of one of an add-on's service accounts directly.
func (r *Region) DeletePodIdentity(cluster, name, serviceAccount string) error {
	return r.withAddon(cluster, name, func(a *addon) error {
		i := slices.IndexFunc(a.PodIdentities, func(p PodIdentity) bool { return p.ServiceAccount == serviceAccount })
		if i < 0 {
			return fmt.Errorf("service account %s: %w", serviceAccount, ErrNotFound)
		}
		a.dangling = append(a.dangling, a.PodIdentities[i])
		a.PodIdentities = slices.Delete(a.PodIdentities, i, i+1)
		return nil
	})
}

// DeleteAddon makes an add-on vanish at once.
func (r *Region) DeleteAddon(cluster, name string) error {
	return r.withAddon(cluster, name, func(a *addon) error {
		a.gone, a.lag = true, lag[Addon]{}
		a.progress.stop()
		return nil
	})
}

// FailNextAddon makes the next accepted calls that begin AddonCreation,
// AddonUpdating or AddonDeletion end badly, one for each failure given. It
// replaces the failures that were waiting, so none clears them. The add-on need
// not exist yet.
func (r *Region) FailNextAddon(cluster, name string, of Transition, failures ...AddonFailure) {
	defer r.s.lock()()
	r.eks.failures[failureKey{cluster + ":" + name, of}] = slices.Clone(failures)
}

// SetAddonConflict says whether someone has edited the add-on's objects in the
// cluster. While so, creates and updates fail with ConfigurationConflict, except
// updates with PRESERVE. OVERWRITE succeeds and ends the conflict.
func (r *Region) SetAddonConflict(cluster, name string, conflict bool) {
	defer r.s.lock()()
	r.eks.conflicts[cluster+":"+name] = conflict
}
