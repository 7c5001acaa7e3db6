package awssim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

const codeInvalidRequest = "InvalidRequestException"

var namespacePattern = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$`)

func invalidParameter(format string, args ...any) *apiError {
	return badRequest(codeInvalidParam, format, args...)
}

func eksInUse(format string, args ...any) *apiError {
	return refusal(http.StatusConflict, codeInUse, format, args...)
}

// idempotent repeats the answer to a token that was seen before.
func idempotent(run clusterOperation) clusterOperation {
	return func(q *request, c *cluster) (any, *apiError) {
		token, ok := q.params["clientRequestToken"]
		if ok && (len(token) < 33 || len(token) > 126) {
			return nil, invalidParameter("The client request token parameter must be between 33 and 126 characters.")
		}
		key := q.call.Operation + q.call.Resource + token
		if seen, found := q.eks.replays[key]; found && q.now.Before(seen.expires) && !q.s.behavior.EKS.IgnoreTokens {
			return seen.answer, nil
		}
		if c.Status != statusActive && q.s.behavior.EKS.RefuseWhileClusterBusy {
			return nil, eksInUse("Cluster %s is currently in %s state", c.Name, c.Status)
		}
		answer, err := run(q, c)
		if ok && err == nil {
			q.eks.replays[key] = replay{answer, q.now.Add(day)}
		}
		return answer, err
	}
}

func writesAddon(run func(*request, *cluster, *addon) (any, *apiError)) clusterOperation {
	return func(q *request, c *cluster) (any, *apiError) {
		a := q.liveAddon(c, q.params["addonName"])
		if a == nil {
			return nil, noAddon()
		}
		before := a.clone()
		answer, err := run(q, c, a)
		if err == nil {
			a.lag.keep(&before, max(q.effect.staleReads, choose(q.s.behavior.EKS.LateStatus, 1, 0)), q.now)
		}
		return answer, err
	}
}

func (q *request) createAddon(c *cluster) (any, *apiError) {
	p := q.params
	seed := Addon{Cluster: c.Name, Name: p["addonName"], Namespace: p["namespaceConfig.namespace"]}
	var before *Addon
	if failed := q.liveAddon(c, seed.Name); failed != nil {
		if failed.Status != statusCreateFailed || q.s.behavior.EKS.RefuseCreateAfterFailedCreate {
			return nil, eksInUse("Addon already exists.")
		}
		before = new(failed.clone())
		seed.ARN, seed.Tags = failed.ARN, failed.Tags
	}
	offer := q.s.offer(seed.Name)
	switch {
	case len(offer.versionsFor(c.Version)) == 0:
		return nil, invalidParameter("Addon %s specified is not supported in %s kubernetes version", seed.Name, c.Version)
	case p.has("namespaceConfig.namespace") && !namespacePattern.MatchString(seed.Namespace):
		return nil, invalidParameter("Provided namespace value is not a valid RFC 1123 DNS label")
	case p["resolveConflicts"] == preserve && q.s.behavior.EKS.RefusePreserveOnCreate:
		return nil, invalidParameter("Resolve conflicts option PRESERVE is not supported for operation CreateAddon")
	case p.has("tags"):
		return nil, invalidParameter("The tags must have at least one entry.")
	}
	values, err := q.requestedValues(c, offer, addonValues{version: offer.defaultFor(c.Version)})
	if err != nil {
		return nil, err
	}
	if seed.Tags, err = (tagRules{eksTags.maxKey, codeInvalidParam, codeInvalidParam}).merge(seed.Tags, p.tagMap()); err != nil {
		return nil, err
	}
	seed.setValues(values)
	a := q.storeAddon(c, seed)
	a.lag.keep(before, q.effect.staleReads, q.now)
	q.startAddonCreation(a, p["resolveConflicts"])
	return q.addonAnswer(&a.Addon, nil), nil
}

func (q *request) updateAddon(c *cluster, a *addon) (any, *apiError) {
	b := q.s.behavior.EKS
	if a.busy() || a.Status == statusDeleting || a.Status == statusCreateFailed && b.RefuseUpdateAfterFailedCreate {
		return nil, eksInUse("Addon %s cannot be updated as it is currently in %s state", a.Name, a.Status)
	}
	current := a.values()
	if !b.KeepOmittedRole {
		current.role = ""
	}
	offer := q.s.offer(a.Name)
	if b.OmittedVersionIsDefault {
		current.version = offer.defaultFor(c.Version)
	}
	next, err := q.requestedValues(c, offer, current)
	if err != nil {
		return nil, err
	}
	stepped := b.RefuseMinorSkips && (a.Name == vpcCNI || a.Name == podIdentityAgent)
	if step := minorVersion(next.version) - minorVersion(a.Version); stepped && (step > 1 || step < -1) {
		return nil, invalidParameter("Updating %s can only go up or down 1 minor version at a time", strings.ToUpper(a.Name))
	}
	return updateAnswer(q.startAddonUpdate(a, next, q.params)), nil
}

func (a *addon) busy() bool { return a.Status == statusCreating || a.Status == statusUpdating }

func minorVersion(version string) int {
	var major, minor int
	_, _ = fmt.Sscanf(version, "v%d.%d", &major, &minor) // Other spellings count as 0.
	return minor
}

func (q *request) deleteAddon(c *cluster, a *addon) (any, *apiError) {
	if a.busy() && q.s.behavior.EKS.RefuseDeleteWhileBusy {
		return nil, badRequest(codeInvalidRequest, "Addon %s cannot be deleted as it is currently in %s state", a.Name, a.Status)
	}
	if a.Status != statusDeleting {
		q.startAddonDeletion(c, a, q.params["preserve"] == "true")
	}
	return q.addonAnswer(&a.Addon, nil), nil
}

// requestedValues returns v with what the request sets, each part checked.
func (q *request) requestedValues(c *cluster, offer AddonOffer, v addonValues) (addonValues, *apiError) {
	p := q.params
	if mode, ok := p["resolveConflicts"]; ok && !slices.Contains([]string{"NONE", overwrite, preserve}, mode) {
		return v, invalidParameter("Resolve conflicts option %s is not supported for operation %s", mode, q.call.Operation)
	}
	if version, ok := p["addonVersion"]; ok || v.version == "" {
		if !slices.ContainsFunc(offer.versionsFor(c.Version), func(o AddonVersion) bool { return o.Version == version && o.LeastPlatform <= c.Platform }) {
			return v, invalidParameter("Addon version specified is not supported")
		}
		v.version = version
	}
	if role, ok := p["serviceAccountRoleArn"]; ok {
		if err := q.checkPassRole(role); err != nil {
			return v, err
		}
		v.role = role
	}
	var configurationErr, identityErr *apiError
	v.configuration, configurationErr = q.requestedConfiguration(offer, v)
	v.podIdentities, identityErr = q.requestedPodIdentities(c, offer, v)
	return v, cmp.Or(configurationErr, identityErr)
}

func (q *request) checkPassRole(arn string) *apiError {
	if roleAccount(arn) != q.account {
		return denied("AccessDeniedException", "Cross-account pass role is not allowed.")
	}
	return nil
}

func (q *request) requestedPodIdentities(c *cluster, offer AddonOffer, v addonValues) ([]PodIdentity, *apiError) {
	members := q.params.members("podIdentityAssociations", "serviceAccount")
	if len(members) == 0 {
		return choose(q.params.has("podIdentityAssociations"), nil, v.podIdentities), nil
	}
	if len(offer.ServiceAccounts) == 0 {
		return nil, invalidParameter("Pod Identity feature is not supported for addon version: %s", v.version)
	}
	next := make([]PodIdentity, 0, len(members))
	for _, m := range members {
		p := PodIdentity{ServiceAccount: q.params[m+"serviceAccount"], RoleARN: q.params[m+"roleArn"]}
		same := func(other PodIdentity) bool { return other.ServiceAccount == p.ServiceAccount }
		switch {
		case !slices.Contains(offer.ServiceAccounts, p.ServiceAccount):
			return nil, invalidParameter("Service account %s in pod identity configuration is not supported for addon %s", p.ServiceAccount, offer.Name)
		case slices.ContainsFunc(next, same):
			return nil, invalidParameter("Service account %s is in the pod identity configuration twice", p.ServiceAccount)
		case slices.ContainsFunc(c.PodIdentities, same):
			return nil, eksInUse("Association already exists for service account %s", p.ServiceAccount)
		}
		if err := q.checkPassRole(p.RoleARN); err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(v.podIdentities, same); i >= 0 {
			p.ID = v.podIdentities[i].ID
		}
		next = append(next, p)
	}
	return withIDs(next), nil
}

func (q *request) requestedConfiguration(offer AddonOffer, v addonValues) (string, *apiError) {
	b := q.s.behavior.EKS
	sent, ok := q.params["configurationValues"]
	switch {
	case !ok && b.RevalidateStored && v.configuration != "":
		return v.configuration, offer.checkConfiguration(v.version, v.configuration)
	case !ok:
		return v.configuration, nil
	case sent == "" && b.EmptyConfigurationClears:
		return "", nil
	}
	stored := b.Trim.apply(sent)
	if err := offer.checkConfiguration(v.version, choose(b.ParseAfterTrim, stored, sent)); err != nil {
		return "", err
	}
	if b.Respell != nil {
		stored = b.Respell(stored)
	}
	return stored, nil
}

func (t Trim) apply(text string) string {
	switch t {
	case TrimFinalNewlines:
		return strings.TrimRight(text, "\n")
	case TrimTrailingSpace:
		return strings.TrimRightFunc(text, unicode.IsSpace)
	case TrimBothEnds:
		return strings.TrimSpace(text)
	case TrimNone:
	}
	return text
}

func (o AddonOffer) checkConfiguration(version, text string) *apiError {
	const violated = "ConfigurationValue provided in request is not supported: Json schema validation failed with error: [%v]"
	root, ok := rootType(text)
	if !ok {
		return invalidParameter("The ConfigurationValues provided is not in valid YAML or JSON format.")
	}
	if root != "map" {
		return invalidParameter(violated, "$: "+root+" found, object expected")
	}
	err := o.version(version).validate(text)
	if err == nil && o.Schema != nil {
		err = o.Schema(version, text)
	}
	if err != nil {
		return invalidParameter(violated, err)
	}
	return nil
}

// rootType is lenient where EKS's dialect is unknown: it takes duplicate keys,
// any tag and further documents.
func rootType(text string) (name string, ok bool) {
	if json.Valid([]byte(text)) && strings.HasPrefix(strings.TrimSpace(text), "{") {
		return "map", true
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		return "", false
	}
	if len(document.Content) == 0 {
		return "null", true
	}
	root := document.Content[0]
	return choose(root.Kind == yaml.MappingNode, "map", strings.TrimPrefix(root.ShortTag(), "!!")), true
}
