package awssim

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const codeBadRequest = "BadRequestException"

var eksService = &service{
	name: EKS,
	operations: map[string]operation{
		"CreateAddon":                    {run: inCluster(idempotent((*request).createAddon)), mutates: true},
		"UpdateAddon":                    {run: inCluster(idempotent(writesAddon((*request).updateAddon))), mutates: true},
		"DeleteAddon":                    {run: inCluster(writesAddon((*request).deleteAddon)), mutates: true},
		"TagResource":                    {run: retagsAddon((*request).tagAddon), mutates: true},
		"UntagResource":                  {run: retagsAddon((*request).untagAddon), mutates: true},
		"ListClusters":                   {run: (*request).listClusters},
		"ListAddons":                     {run: inCluster((*request).listAddons)},
		"DescribeAddon":                  {run: inCluster((*request).describeAddon)},
		"DescribeUpdate":                 {run: inCluster((*request).describeUpdate)},
		"DescribeCluster":                {run: inCluster((*request).describeCluster)},
		"DescribePodIdentityAssociation": {run: inCluster((*request).describePodIdentity)},
		"DescribeAddonVersions":          {run: (*request).describeAddonVersions},
		"DescribeAddonConfiguration":     {run: (*request).describeAddonConfiguration},
	},
	parse: parseEKS,
	needs: (*request).eksNeeds,
	answer: func(w http.ResponseWriter, _ *Call, result any) {
		writeJSON(w, http.StatusOK, "application/json", result)
	},
	refuse: func(w http.ResponseWriter, _ *Call, err *apiError) {
		w.Header().Set("X-Amzn-Errortype", err.code)
		writeJSON(w, err.status, "application/json", object{"message": err.message})
	},
	throttled:    refusal(http.StatusTooManyRequests, "TooManyRequestsException", "Too Many Requests"),
	denial:       apiError{status: http.StatusForbidden, code: "AccessDeniedException"},
	internalCode: "ServerException",
	authErrors:   jsonAuthErrors(http.StatusForbidden),
}

var eksRoutes = map[string]string{
	"CreateAddon":                    "POST/clusters/:clusterName/addons",
	"ListClusters":                   "GET/clusters",
	"ListAddons":                     "GET/clusters/:clusterName/addons",
	"DescribeAddon":                  "GET/clusters/:clusterName/addons/:addonName",
	"UpdateAddon":                    "POST/clusters/:clusterName/addons/:addonName/update",
	"DeleteAddon":                    "DELETE/clusters/:clusterName/addons/:addonName",
	"DescribeUpdate":                 "GET/clusters/:clusterName/updates/:updateId",
	"DescribeCluster":                "GET/clusters/:clusterName",
	"DescribePodIdentityAssociation": "GET/clusters/:clusterName/pod-identity-associations/:associationId",
	"DescribeAddonVersions":          "GET/addons/supported-versions",
	"DescribeAddonConfiguration":     "GET/addons/configuration-schemas",
	"TagResource":                    "POST/tags/:resourceArn",
	"UntagResource":                  "DELETE/tags/:resourceArn",
}

func routeEKS(r *http.Request, c *Call) {
	c.Operation = r.Method + " " + r.URL.Path
	got := strings.Split(r.Method+r.URL.EscapedPath(), "/")
	for name, route := range eksRoutes {
		want := strings.Split(route, "/")
		if !slices.EqualFunc(want, got, func(w, g string) bool { return w == g || w[0] == ':' }) {
			continue
		}
		c.Operation = name
		for i, segment := range want {
			if param, ok := strings.CutPrefix(segment, ":"); ok {
				c.Params[param], _ = url.PathUnescape(got[i]) // An escaped path always unescapes.
			}
		}
	}
}

func parseEKS(r *http.Request, body []byte, c *Call) *apiError {
	p := c.Params
	err := p.addJSON(body)
	routeEKS(r, c)
	for name, values := range r.URL.Query() {
		if name != "tagKeys" {
			p[name] = values[0]
			continue
		}
		for i, value := range values {
			p[name+"."+strconv.Itoa(i+1)] = value
		}
	}
	if parts := strings.Split(p["resourceArn"], "/"); len(parts) == 4 {
		c.Resource = parts[1] + ":" + parts[2]
	} else if p.has("clusterName") && p.has("addonName") {
		c.Resource = p["clusterName"] + ":" + p["addonName"]
	}
	return err
}

func (p Params) tagMap() map[string]string {
	tags := map[string]string{}
	for name, value := range p {
		if key, ok := strings.CutPrefix(name, "tags."); ok {
			tags[key] = value
		}
	}
	return tags
}

func eksNotFound(format string, args ...any) *apiError {
	return refusal(http.StatusNotFound, codeNotFound, format, args...)
}

func noAddon() *apiError { return eksNotFound("The requested resource does not exist.") }

type clusterOperation func(*request, *cluster) (any, *apiError)

func inCluster(run clusterOperation) func(*request) (any, *apiError) {
	return func(q *request) (any, *apiError) {
		c, ok := q.eks.clusters[q.params["clusterName"]]
		if !ok {
			return nil, eksNotFound("No cluster found for name: %s.", q.params["clusterName"])
		}
		return run(q, c)
	}
}

func (q *request) listClusters() (any, *apiError) {
	return q.listNames("clusters", slices.Sorted(maps.Keys(q.eks.clusters)))
}

func (q *request) listAddons(c *cluster) (any, *apiError) {
	return q.listNames("addons", slices.DeleteFunc(slices.Sorted(maps.Keys(c.addons)), func(name string) bool { return q.liveAddon(c, name) == nil }))
}

func (q *request) listNames(member string, names []string) (any, *apiError) {
	shown := []string{}
	_, next, err := paginate(q, catalogueListing, names, false, func(name string) string { return name }, func(name string) object {
		shown = append(shown, name)
		return object{}
	})
	return object{member: shown, "nextToken": next}, err
}

func (q *request) describeCluster(c *cluster) (any, *apiError) {
	return object{"cluster": object{"name": c.Name, "arn": c.ARN, "version": c.Version, "status": c.Status, "platformVersion": "eks." + strconv.Itoa(c.Platform)}}, nil
}

func (q *request) describeAddon(c *cluster) (any, *apiError) {
	name := q.params["addonName"]
	if a, ok := c.addons[name]; ok {
		if old, stale := a.lag.read(q.now); stale && old == nil {
			return nil, noAddon()
		} else if stale {
			return q.addonAnswer(old, nil), nil
		}
	}
	a := q.liveAddon(c, name)
	if a == nil {
		return nil, noAddon()
	}
	a.progress.reads++
	return q.addonAnswer(&a.Addon, choose(q.s.behavior.EKS.ListDeletedPodIdentities, a.dangling, nil)), nil
}

func (q *request) addonAnswer(a *Addon, dangling []PodIdentity) object {
	o := object{
		"addonName": a.Name, "clusterName": a.Cluster, "addonArn": a.ARN, "status": a.Status, "addonVersion": a.Version,
		"configurationValues": a.Configuration, "serviceAccountRoleArn": a.RoleARN, "tags": copyTags(a.Tags),
		"createdAt": a.CreatedAt, "modifiedAt": a.ModifiedAt,
		"health":                  object{"issues": describeIssues(a.Issues, "code", "message")},
		"podIdentityAssociations": listOf(slices.Concat(a.PodIdentities, dangling), func(p PodIdentity) string { return q.podIdentityARN(a.Cluster, p) }),
	}
	if !q.s.behavior.EKS.HideDefaultNamespace || a.Namespace != q.s.offer(a.Name).namespace() {
		o["namespaceConfig"] = object{"namespace": a.Namespace}
	}
	return object{"addon": o}
}

func describeIssues(issues []Issue, code, message string) []object {
	return orEmpty(listOf(issues, func(i Issue) object {
		return object{code: i.Code, message: i.Message, "resourceIds": slices.Clone(i.ResourceIDs)}
	}))
}

func (q *request) podIdentityARN(clusterName string, p PodIdentity) string {
	return q.ARN(EKS, "podidentityassociation/"+clusterName+"/"+p.ID)
}

func (q *request) describePodIdentity(c *cluster) (any, *apiError) {
	owners := []*Addon{{Namespace: "kube-system"}}
	for name := range c.addons {
		if a := q.liveAddon(c, name); a != nil {
			owners = append(owners, &a.Addon)
		}
	}
	owners[0].PodIdentities = c.PodIdentities
	for _, owner := range owners {
		for _, p := range owner.PodIdentities {
			if p.ID == q.params["associationId"] {
				return object{"association": object{
					"associationId": p.ID, "associationArn": q.podIdentityARN(c.Name, p), "clusterName": c.Name,
					"namespace": owner.Namespace, "serviceAccount": p.ServiceAccount, "roleArn": p.RoleARN, "ownerArn": owner.ARN,
				}}, nil
			}
		}
	}
	return nil, eksNotFound("The requested association does not exist.")
}

func (q *request) describeUpdate(c *cluster) (any, *apiError) {
	id := q.params["updateId"]
	if a := q.liveAddon(c, q.params["addonName"]); a != nil {
		if i := slices.IndexFunc(a.Updates, func(u AddonUpdate) bool { return u.ID == id }); i >= 0 {
			if a.Updates[i].Status == updateInProgress {
				a.progress.reads++
			}
			return updateAnswer(a.Updates[i]), nil
		}
	}
	return nil, eksNotFound("No update found for ID: %s", id)
}

func updateAnswer(u AddonUpdate) object {
	params := []object{}
	for _, name := range []string{"addonVersion", "serviceAccountRoleArn", "resolveConflicts", "configurationValues"} {
		if value, ok := u.Params[name]; ok {
			params = append(params, object{"type": strings.ToUpper(name[:1]) + name[1:], "value": value})
		}
	}
	return object{"update": object{
		"id": u.ID, "status": u.Status, "type": "AddonUpdate", "createdAt": u.CreatedAt,
		"params": params, "errors": describeIssues(u.Errors, "errorCode", "errorMessage"),
	}}
}

var eksTags = tagRules{maxKey: 128, invalid: codeBadRequest, tooMany: codeBadRequest}

func retagsAddon(retag func(*request, map[string]string) (map[string]string, *apiError)) func(*request) (any, *apiError) {
	return func(q *request) (any, *apiError) {
		arn := q.params["resourceArn"]
		if !strings.HasPrefix(arn, "arn:") {
			return nil, badRequest(codeBadRequest, "%s is not an ARN.", arn)
		}
		if !strings.Contains(arn, ":addon/") {
			return nil, unmodelled("tags on anything but add-ons")
		}
		var a *addon
		clusterName, name, _ := strings.Cut(q.call.Resource, ":")
		if c, ok := q.eks.clusters[clusterName]; ok {
			a = q.liveAddon(c, name)
		}
		if a == nil || a.ARN != arn {
			return nil, refusal(http.StatusNotFound, "NotFoundException", "Resource %s was not found.", arn)
		}
		tags, err := retag(q, a.Tags)
		if err != nil {
			return nil, err
		}
		a.lag.keep(new(a.clone()), q.effect.staleReads, q.now)
		a.Tags = tags
		return object{}, nil
	}
}

func (q *request) tagAddon(have map[string]string) (map[string]string, *apiError) {
	add := q.params.tagMap()
	if len(add) == 0 {
		return nil, badRequest(codeBadRequest, "At least one tag is required.")
	}
	return eksTags.merge(have, add)
}

func (q *request) untagAddon(have map[string]string) (map[string]string, *apiError) {
	keys, left := q.params.List("tagKeys"), copyTags(have)
	if len(keys) == 0 || len(keys) > maxTags {
		return nil, badRequest(codeBadRequest, "Between 1 and %d tag keys are required.", maxTags)
	}
	for _, key := range keys {
		if err := eksTags.checkKey(key); err != nil {
			return nil, err
		}
		delete(left, key)
	}
	return left, nil
}
