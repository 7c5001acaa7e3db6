package awsclient

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/smithy-go"
)

var authorizationIDPattern = regexp.MustCompile(`(?i)\bauthorization ?id: ?([\w-]+)`)

// Denied reports whether a policy forbids the call itself.
func Denied(err error) bool {
	api, ok := errors.AsType[smithy.APIError](err)
	if !ok {
		return false
	}
	code := api.ErrorCode()
	return code == "AccessDenied" || code == "AccessDeniedException" || code == "UnauthorizedOperation"
}

// authorizationID returns the ID under which IAM explains a denial, if it gave one.
func authorizationID(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		if match := authorizationIDPattern.FindStringSubmatch(api.ErrorMessage()); match != nil {
			return match[1]
		}
	}
	return ""
}

// withPermission adds the IAM action to a denial, as AWS does not always name it, and
// never says that a condition was the cause.
func withPermission(text, service, operation string) string {
	advice := "and any action that AWS names, under conditions that the resource and all its tags meet"
	switch {
	case service == serviceRoute53:
		advice = "in the account that has the zone"
	case isRead(operation):
		advice = "with no tag condition, which a resource that is absent or untagged cannot meet"
	}
	return fmt.Sprintf("%s; allow %s:%s for that identity, %s", strings.TrimSuffix(text, "."), service, operation, advice)
}
