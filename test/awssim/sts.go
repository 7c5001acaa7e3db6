package awssim

import (
	"cmp"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const podIdentityPath = "/v1/credentials"

// PodIdentityURL returns the container credentials endpoint, the value for
// AWS_CONTAINER_CREDENTIALS_FULL_URI. See Role.PodIdentityTokens.
func (s *Server) PodIdentityURL() string { return s.url + podIdentityPath }

var (
	rolePattern    = regexp.MustCompile(`^arn:(aws|aws-cn|aws-us-gov|aws-eusc):iam::(\d{12}):role/[\w+=,.@/-]+$`)
	sessionPattern = regexp.MustCompile(`^[\w+=,.@-]{2,64}$`)
)

// roleAccount returns "" for what is not a role's ARN.
func roleAccount(arn string) string {
	if m := rolePattern.FindStringSubmatch(arn); m != nil {
		return m[2]
	}
	return ""
}

func rolePartition(arn string) string { return strings.Split(arn, ":")[1] }

var stsService = &service{
	name: STS,
	operations: map[string]operation{
		"GetCallerIdentity":         {run: (*request).getCallerIdentity},
		"AssumeRole":                {run: (*request).assumeRole},
		"AssumeRoleWithWebIdentity": {run: (*request).assumeRoleWithWebIdentity, unsigned: true},
	},
	parse: func(_ *http.Request, body []byte, c *Call) *apiError {
		err := parseForm(body, c)
		c.Resource = c.Params["RoleArn"]
		c.Account = roleAccount(c.Resource) // The signature, if any, has the last word.
		return err
	},
	answer: func(w http.ResponseWriter, c *Call, result any) {
		writeXML(w, http.StatusOK, c.Operation+"Response", object{
			c.Operation + "Result": result,
			"ResponseMetadata":     object{"RequestId": c.RequestID},
		})
	},
	refuse: func(w http.ResponseWriter, c *Call, err *apiError) {
		writeXML(w, err.status, "ErrorResponse", object{
			"Error":     object{"Type": "Sender", "Code": err.code, "Message": err.message},
			"RequestId": c.RequestID,
		})
	},
	throttled:    badRequest("Throttling", "Rate exceeded"),
	denial:       apiError{status: http.StatusForbidden, code: "AccessDenied"},
	internalCode: "InternalFailure",
	authErrors: map[authFailure]*apiError{
		unsigned:    denied("MissingAuthenticationToken", "Request is missing Authentication Token"),
		unknownKey:  denied("InvalidClientTokenId", messageInvalidToken),
		wrongSecret: denied("SignatureDoesNotMatch", messageWrongSecret),
		expiredKey:  denied("ExpiredToken", messageExpiredToken),
	},
}

var podIdentityService = &service{
	name:       PodIdentityAgent,
	operations: map[string]operation{"GetCredentials": {run: (*request).podCredentials, unsigned: true}},
	parse: func(_ *http.Request, _ []byte, c *Call) *apiError {
		c.Operation = "GetCredentials"
		return nil
	},
	answer: func(w http.ResponseWriter, _ *Call, result any) {
		writeJSON(w, http.StatusOK, "application/json", result)
	},
	refuse: func(w http.ResponseWriter, _ *Call, err *apiError) {
		writeJSON(w, err.status, "application/json", object{"code": err.code, "message": err.message})
	},
	throttled:    refusal(http.StatusTooManyRequests, "ThrottlingException", "Rate exceeded"),
	denial:       apiError{status: http.StatusBadRequest, code: "AccessDeniedException"},
	internalCode: "InternalServerException",
}

func (k *accessKey) arn(region string) string {
	if k.role == "" {
		return "arn:" + partition(region) + ":iam::" + k.account + ":user/simulator"
	}
	return "arn:" + rolePartition(k.role) + ":sts::" + k.account + ":assumed-role/" + path.Base(k.role) + "/" + k.session
}

func (k *accessKey) userID() string {
	id := strings.ToUpper(digest([]byte(k.account + k.role))[:17])
	return choose(k.role == "", "AIDA"+id, "AROA"+id+":"+k.session)
}

func (q *request) getCallerIdentity() (any, *apiError) {
	return object{"Account": q.account, "Arn": q.caller.arn(q.region), "UserId": q.caller.userID()}, nil
}

func (q *request) assumeRole() (any, *apiError) {
	lifetime, err := q.checkSession()
	if err != nil {
		return nil, err
	}
	if q.caller.role != "" && lifetime > time.Hour {
		return nil, badRequest("ValidationError", "The requested DurationSeconds exceeds the 1 hour session limit for roles assumed by role chaining.")
	}
	role, ok := q.s.identity.roles[q.params["RoleArn"]]
	if !ok || !role.admits(q) {
		return nil, denied("AccessDenied", "User: %s is not authorized to perform: sts:AssumeRole on resource: %s", q.caller.arn(q.region), q.params["RoleArn"])
	}
	return q.issueKey(role, q.params["RoleSessionName"], lifetime).assumed(), nil
}

// optInRegions are some of the regions that an account must enable.
var optInRegions = []string{"af-south-1", "ap-east-1", "eu-central-2", "eu-south-1", "me-south-1"}

func (r Role) admits(q *request) bool {
	sent := q.params.tagList("Tags.member")
	for key, want := range r.RequiredTags {
		if got, ok := sent[key]; !ok || got != want {
			return false
		}
	}
	trusted := len(r.Trusts) == 0 || slices.Contains(r.Trusts, q.caller.account) || slices.Contains(r.Trusts, q.caller.role)
	enabled := !slices.Contains(optInRegions, q.region) || slices.Contains(r.OptedIn, q.region)
	return trusted && enabled && rolePartition(r.ARN) == partition(q.region) && (r.ExternalID == "" || r.ExternalID == q.params["ExternalId"])
}

func (q *request) assumeRoleWithWebIdentity() (any, *apiError) {
	lifetime, err := q.checkSession()
	if err != nil {
		return nil, err
	}
	role, ok := q.s.identity.roles[q.params["RoleArn"]]
	if !ok {
		return nil, denied("AccessDenied", "Not authorized to perform sts:AssumeRoleWithWebIdentity")
	}
	if !slices.Contains(role.WebIdentityTokens, strings.TrimSpace(q.params["WebIdentityToken"])) {
		return nil, badRequest("InvalidIdentityToken", "The web identity token could not be validated.")
	}
	return q.issueKey(role, q.params["RoleSessionName"], lifetime).assumed(), nil
}

func (q *request) podCredentials() (any, *apiError) {
	for _, arn := range sortedKeys(q.s.identity.roles) {
		role := q.s.identity.roles[arn]
		if !slices.Contains(role.PodIdentityTokens, q.header.Get("Authorization")) {
			continue
		}
		key := q.issueKey(role, "eks-pod-identity", 6*time.Hour)
		q.call.Account, q.call.Resource = key.account, arn
		return object{
			"AccessKeyId": key.AccessKeyID, "SecretAccessKey": key.SecretAccessKey, "Token": key.SessionToken,
			"AccountId": key.account, "Expiration": key.Expires.UTC().Format(time.RFC3339),
		}, nil
	}
	return nil, badRequest("InvalidTokenException", "The service account token is not valid.")
}

func (q *request) checkSession() (lifetime time.Duration, err *apiError) {
	seconds, _ := strconv.Atoi(cmp.Or(q.params["DurationSeconds"], "3600")) // What is no number is out of range.
	switch {
	case roleAccount(q.params["RoleArn"]) == "":
		return 0, badRequest("ValidationError", "%s is invalid", q.params["RoleArn"])
	case !sessionPattern.MatchString(q.params["RoleSessionName"]):
		return 0, badRequest("ValidationError", "Value at 'roleSessionName' failed to satisfy constraint: %s", sessionPattern)
	case seconds < 900 || seconds > 43200:
		return 0, badRequest("ValidationError", "Value at 'durationSeconds' must be between 900 and 43200")
	case q.params.has("ExternalId") && len(q.params["ExternalId"]) < 2:
		return 0, badRequest("ValidationError", "Value at 'externalId' must have length greater than or equal to 2")
	}
	return time.Duration(seconds) * time.Second, nil
}

func (q *request) issueKey(role Role, session string, lifetime time.Duration) *accessKey {
	key := &accessKey{
		Credentials: Credentials{
			AccessKeyID: "ASIA" + strings.ToUpper(randomHex(16)), SecretAccessKey: randomHex(40),
			SessionToken: randomHex(64), Expires: q.now.Add(lifetime),
		},
		account: roleAccount(role.ARN), role: role.ARN, session: session,
	}
	q.s.identity.keys[key.AccessKeyID] = key
	return key
}

func (k *accessKey) assumed() object {
	return object{
		"AssumedRoleUser": object{"Arn": k.arn(""), "AssumedRoleId": k.userID()},
		"Credentials": object{
			"AccessKeyId": k.AccessKeyID, "SecretAccessKey": k.SecretAccessKey,
			"SessionToken": k.SessionToken, "Expiration": k.Expires,
		},
	}
}
