package awsclient

import (
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

func TestDenialNamesTheActionAndLogsItsID(t *testing.T) {
	for action, call := range map[string]func(*Session) error{
		"acm:DeleteCertificate": func(s *Session) error { return write(t.Context(), s) },
		"eks:DescribeCluster": func(s *Session) error {
			_, err := s.EKS.DescribeCluster(t.Context(), &eks.DescribeClusterInput{Name: new("dev")})
			return err
		},
		"ec2:DescribeSubnets": func(s *Session) error {
			_, err := s.EC2.DescribeSubnets(t.Context(), &ec2.DescribeSubnetsInput{})
			return err
		},
	} {
		t.Run(action, func(t *testing.T) {
			w, sim := simulate(t)
			sim.Inject(awssim.Fault{Effect: awssim.Deny()})
			s := w.session(t, w.factory(t))
			first, second := call(s), call(s)
			wantError(t, first, " action; allow "+action+" for that identity", "The way out follows AWS's words.")
			if !Denied(first) || Transient(first) || first.Error() != second.Error() {
				t.Errorf("want the same lasting denial twice, got:\n%v\n%v", first, second)
			}

			id := regexp.MustCompile(`\w+$`).FindString(sim.Calls(awssim.Filter{})[0].ErrorMessage)
			if log := strings.Join(w.logs, "\n"); !strings.Contains(log, `"authorizationID"="`+id+`"`) {
				t.Errorf("the log lacks the ID %s:\n%s", id, log)
			}
		})
	}
}

func TestDeniedRoleIsNoDenialOfTheCall(t *testing.T) {
	w, sim := simulate(t)
	useChain(w)
	sim.Inject(awssim.Fault{Effect: awssim.Deny()})
	if err := read(t.Context(), w.session(t, w.factory(t))); Denied(err) || !strings.HasSuffix(err.Error(), "the sts:AssumeRole action.") {
		t.Errorf("want STS's words without the ID, and no denial of the read, got: %v", err)
	}
}
