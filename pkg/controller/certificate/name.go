package certificate

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
)

func checkName(c *acmv1alpha1.Certificate, name string) error {
	parsed, err := arn.Parse(name)
	id, isCertificate := strings.CutPrefix(parsed.Resource, "certificate/")
	if err != nil || parsed.Service != "acm" || parsed.AccountID == "" || !isCertificate || id == "" || strings.ContainsAny(name, " \t\r\n") {
		return errors.New("is not the ARN of an ACM certificate")
	}
	if parsed.Region != c.GetRegion() {
		return fmt.Errorf("is in %.32q, not in %s", parsed.Region, c.GetRegion())
	}
	return nil
}
