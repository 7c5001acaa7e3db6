package e2e

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

const (
	changeRecords = "ChangeResourceRecordSets"
	dnsAccount    = "444455556666"
)

var selfValidating = forProvider("certificateAuthorityArn: null, renewCertificate: null, dnsValidation: {route53: {}}")

func (c *certificateStory) addZone(name string) awssim.Zone {
	return c.aws.AddZone(awssim.Zone{Name: name})
}

// expectRecords checks that a zone has the validation records of these names, and no other CNAME.
func (c *certificateStory) expectRecords(in *awssim.Region, zone awssim.Zone, names ...string) {
	c.t.Helper()
	want, got := map[string]string{}, map[string]string{}
	for _, name := range names {
		record := c.aws.ValidationRecord(name)
		want[record.Name] = record.Values[0]
	}
	for _, record := range in.Records(zone.ID) {
		if record.Type == "CNAME" {
			got[record.Name] = record.Values[0]
		}
	}
	expectEqual(c.t, "the records in "+zone.Name, want, got)
}

func (c *certificateStory) route53Calls() int {
	return len(c.AWS.Calls(awssim.Filter{Service: awssim.Route53}))
}

// expectRoute53Idle lasts for more than one of the thorough polls, and outlasts the shared zones.
func (c *certificateStory) expectRoute53Idle() {
	c.t.Helper()
	before := c.route53Calls()
	c.Step(time.Hour)
	c.Polls(12)
	expectEqual(c.t, "calls to Route 53", before, c.route53Calls())
}

func TestCertificateValidatesItself(t *testing.T) {
	c := newCertificateStory(t)
	org, com := c.addZone("example.org"), c.addZone("example.com")
	shop, private := c.addZone("shop.example.org"), c.aws.AddZone(awssim.Zone{Name: "poc.example.org", Private: true})
	must(t, c.aws.Delegate(org.ID, shop.ID))

	c.apply(selfValidating, forProvider(`subjectAlternativeNames: ["*.example.org", example.org, example.com, a.shop.example.org]`))
	live := c.settle("RequestCertificate", changeRecords, changeRecords, changeRecords)
	c.expectRecords(c.aws, org, "poc.example.org", "example.org")
	c.expectRecords(c.aws, com, "example.com")
	c.expectRecords(c.aws, shop, "a.shop.example.org")
	c.expectRecords(c.aws, private)
	for _, r := range live.Status.AtProvider.DomainValidationOptions {
		expectEqual(t, "the status of "+r.DomainName, "SUCCESS", r.ValidationStatus)
	}
	c.RestartProvider()
	c.expectRoute53Idle()

	// Someone tidies the zone. That is found when a renewal waits for the record.
	tidy := func() { must(t, c.aws.DeleteRecord(com.ID, c.aws.ValidationRecord("example.com").Name, "CNAME")) }
	tidy()
	must(t, c.aws.SetInUse(c.arn(), balancer))
	must(t, c.aws.StartManagedRenewal(c.arn()))
	c.StepUntil(func() error { return equal("renewals", 1, c.inAWS().Renewals) })
	c.settle(changeRecords)

	// And on a reconcile request, and on an edit.
	tidy()
	c.Step(time.Hour)
	c.retry("now")
	c.ExpectAWSWrites(changeRecords)
	tidy()
	c.Step(7 * time.Hour)
	c.edit("renewal: {minInterval: 1h}")
	c.settle(changeRecords)

	must(t, c.aws.SetInUse(c.arn()))
	c.mg.Delete()
	c.mg.WaitGone()
	c.ExpectAWSWrites("DeleteCertificate")
	c.expectRecords(c.aws, com, "example.com")
}

func TestNamesThatCannotBeValidatedHoldUpNoOther(t *testing.T) {
	c := newCertificateStory(t)
	org, served, twin := c.addZone("example.org"), c.addZone("twice.example"), c.addZone("twice.example")
	elsewhere := c.AWS.In(dnsAccount, fixtures.CertificateRegion)
	team := elsewhere.AddZone(awssim.Zone{Name: "team.example.org"})
	must(t, c.aws.Delegate(org.ID, team.ID))
	taken := awssim.Record{Name: c.aws.ValidationRecord("taken.example.org").Name, Type: "CNAME", TTL: 60, Values: []string{"other.example."}}
	must(t, c.aws.PutRecord(org.ID, taken))

	c.apply(selfValidating, forProvider("subjectAlternativeNames: [twice.example, late.example, www.team.example.org, taken.example.org]"))
	c.ExpectAWSWrites("RequestCertificate", changeRecords)
	c.expectHold(acmv1alpha1.ReasonDNSValidationBlocked,
		served.ID, twin.ID, "matches late.example", "delegates team.example.org", "validates taken.example.org")
	c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonPendingValidation, "to validate late.example, taken.example.org, twice.example, www.team.example.org")
	expectEqual(t, "the record that was in the way", taken.Values, c.findRecord(org, taken.Name).Values)

	// A zone that is only late needs no edit.
	late := c.addZone("late.example")
	c.Step(time.Minute)
	c.ExpectAWSWrites(changeRecords)
	c.expectRecords(c.aws, late, "late.example")

	must(t, elsewhere.PutRecord(team.ID, c.aws.ValidationRecord("www.team.example.org")))
	must(t, c.aws.DeleteRecord(org.ID, taken.Name, "CNAME"))
	c.edit("dnsValidation: {route53: {hostedZoneIds: [" + org.ID + ", " + served.ID + ", " + late.ID + "]}}")
	c.ExpectAWSWrites(changeRecords, changeRecords)
	c.expectRecords(c.aws, twin)
	// What ACM has validated through another DNS host is not the provider's to fix.
	c.settle()
	c.expectRoute53Idle()
}

func (c *certificateStory) findRecord(zone awssim.Zone, name string) awssim.Record {
	for _, record := range c.aws.Records(zone.ID) {
		if record.Name == name {
			return record
		}
	}
	return awssim.Record{}
}

func TestPendingCertificateNamesTheZoneThatWasWrittenTo(t *testing.T) {
	c := newCertificateStory(t)
	c.addZone("example.org")
	unserved := c.addZone("poc.example.org")
	c.apply(selfValidating)
	c.ExpectAWSWrites("RequestCertificate", changeRecords)
	c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonPendingValidation, "to validate poc.example.org", unserved.ID)
	c.expectTrue(xpv2.TypeSynced, xpv2.ReasonReconcileSuccess)
}

func TestLosingTheRaceForARecordIsNoFailure(t *testing.T) {
	c := newCertificateStory(t)
	zone := c.addZone("example.org")
	c.AWS.AddHook(awssim.Hook{Before: func(call awssim.Call) awssim.Verdict {
		if call.Operation == changeRecords {
			if err := c.aws.PutRecord(zone.ID, c.aws.ValidationRecord("example.org")); err != nil {
				t.Error(err)
			}
		}
		return awssim.Proceed
	}})
	c.apply(selfValidating, forProvider("subjectAlternativeNames: [example.org]"))
	c.settle("RequestCertificate", changeRecords, changeRecords)
	c.expectRecords(c.aws, zone, "example.org", "poc.example.org")
	for _, e := range c.mg.Events() {
		expectEqual(t, "the type of event "+e.Reason, "Normal", e.Type)
	}
}

func TestZonesAreListedOnceForAllRegions(t *testing.T) {
	c := newCertificateStory(t)
	c.addZone("example.org")
	c.apply(selfValidating)
	c.ExpectAWSWrites("RequestCertificate", changeRecords)
	c.apply(selfValidating, forProvider("region: us-west-2, domainName: west.example.org"), "metadata: {name: west}")
	c.ExpectAWSWrites("RequestCertificate", changeRecords)
	expectEqual(t, "listings", 1, len(c.AWS.Calls(awssim.Filter{Operation: "ListHostedZones"})))
	c.Settle()
}

func TestMoveToDNSGetsItsRecordsAndEnds(t *testing.T) {
	for name, emailShown := range map[string]bool{"ShownAsDNS": false, "StillShownAsEmail": true} {
		t.Run(name, func(t *testing.T) {
			c := newCertificateStory(t)
			c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.EmailShownAfterMove = emailShown })
			zone := c.addZone("example.org")
			c.adopt(awssim.Certificate{DomainName: "poc.example.org", ValidationMethod: "EMAIL", KeyAlgorithm: "EC_prime256v1"}, selfValidating, forProvider("keyAlgorithm: null"))
			c.expectOneEvent(string(acmv1alpha1.ReasonValidationMigration), "set validationMethod to DNS")
			c.expectFalse(acmv1alpha1.TypeAutoRenewable, acmv1alpha1.ReasonNotEligible, "2027-03-31", "2027-09-30")
			c.edit("validationMethod: DNS")
			c.settle("UpdateCertificateOptions", changeRecords)
			c.expectRecords(c.aws, zone, "poc.example.org")

			c.Step(7 * day)
			c.retry("again")
			expectEqual(t, "the method", "DNS", c.settle().Status.AtProvider.ValidationMethod)
		})
	}
}

func TestDNSInAnotherAccount(t *testing.T) {
	c := newCertificateStory(t, harness.WithManager())
	dns := c.AWS.In(dnsAccount, fixtures.CertificateRegion)
	zone := dns.AddZone(awssim.Zone{Name: "example.org"})
	c.Restrict(dnsAccount, c.KindsPolicy().Only("FindHostedZones", "ReadValidationRecords", "CreateValidationRecords"))
	harness.Apply(c.World, harness.CredentialsSecret("dns", c.AWS.AddKey(dnsAccount, awssim.Credentials{})))
	manifest := c.ClusterConfig(c.Name("dns"), "dns")
	manifest.Spec.AllowedNamespaces = []string{"another"}
	config := harness.Apply(c.World, manifest)
	users := func(want int64) {
		t.Helper()
		config.Wait(func(live *v1alpha1.ClusterProviderConfig) error { return equal("users", want, live.Status.Users) })
	}

	c.apply(selfValidating, forProvider("dnsValidation: {route53: {providerConfigRef: {name: "+config.Name()+"}}}"))
	c.expectHold(v1alpha1.ReasonConfigUnusable, config.Name(), "allowedNamespaces")
	c.ExpectAWSWrites("RequestCertificate")
	expectEqual(t, "calls to Route 53", 0, c.route53Calls())

	config.Merge("spec: {allowedNamespaces: [" + c.Namespace + "]}")
	c.settle(changeRecords)
	c.expectRecords(dns, zone, "poc.example.org")
	users(1)

	config.Delete()
	c.Polls(3)
	c.expectTrue(xpv2.TypeSynced, xpv2.ReasonReconcileSuccess)
	c.edit("dnsValidation: null")
	config.WaitGone()
	expectEqual(t, "status.dnsValidation", nil, c.settle().Status.DNSValidation)
}

func TestDNSRoleIsAssumedInRoute53sHomeRegion(t *testing.T) {
	const optIn, role = "af-south-1", "arn:aws:iam::" + dnsAccount + ":role/dns"
	c := newCertificateStory(t, harness.WithManager())
	dns := c.AWS.In(dnsAccount, optIn)
	zone := dns.AddZone(awssim.Zone{Name: "example.org"})
	must(t, c.AWS.AddRole(awssim.Role{ARN: role}))
	config := harness.Apply(c.World, c.ClusterConfig(c.Name("dns"), harness.SecretName))
	config.Merge("spec: {assumeRoleChain: [{roleARN: " + role + "}]}")

	c.aws = c.AWS.Region(optIn)
	c.apply(selfValidating, forProvider("region: "+optIn+", dnsValidation: {route53: {providerConfigRef: {name: "+config.Name()+"}}}"))
	c.settle(requestCertificate, changeRecords)
	c.expectRecords(dns, zone, "poc.example.org")
	config.Wait(func(live *v1alpha1.ClusterProviderConfig) error { return equal("users", 1, live.Status.Users) })
	config.WaitFor(xpv2.TypeReady, corev1.ConditionTrue, "")
	expectEqual(t, "roles assumed in "+optIn, 0, c.AWS.Count(awssim.Filter{Operation: "AssumeRole", Region: optIn}))
}

func TestRoute53FailureHoldsUpNothingElse(t *testing.T) {
	c := issuedCertificate(t, publicExportable, noFlag)
	c.addZone("example.org")
	denial := c.fail("ListResourceRecordSets", awssim.Deny(), 0)
	c.edit("dnsValidation: {route53: {}}, exportTo: {secretName: tls}")
	c.expectHold(v1alpha1.ReasonAWSRefused, "route53:ListResourceRecordSets")
	c.ExpectAWSWrites("ExportCertificate")
	denial.Remove()
	c.settle(changeRecords)
}

func TestUnknownZoneHoldsUpOnlyItsOwnNames(t *testing.T) {
	c := newCertificateStory(t)
	zone := c.addZone("example.org")
	c.apply(selfValidating, forProvider("subjectAlternativeNames: [example.com], dnsValidation: {route53: {hostedZoneIds: ["+zone.ID+", Z0GONE]}}"))
	c.expectHold(acmv1alpha1.ReasonDNSValidationBlocked, "example.com", "not public zones of the account: Z0GONE")
	c.ExpectAWSWrites(requestCertificate, changeRecords)
	c.expectRecords(c.aws, zone, "poc.example.org")
}

func TestRefusedReadOfRoute53IsNotRepeatedAtEachPoll(t *testing.T) {
	c := issuedCertificate(t, public)
	c.addZone("example.org")
	denial := c.fail("ListHostedZones", awssim.Deny(), 0)
	c.edit("dnsValidation: {route53: {}}")
	c.expectHold(v1alpha1.ReasonAWSRefused, "ListHostedZones")
	hits, passes := denial.Hits(), c.Reconciles("Certificate")
	c.Polls(20)
	if hits, passes = denial.Hits()-hits, c.Reconciles("Certificate")-passes; hits > passes/10+2 {
		t.Errorf("want a call at every tenth pass, got %d in %d", hits, passes)
	}

	denial.Remove()
	c.ExpectAWSWrites(changeRecords)
}

func TestDroppedNameDoesNotGetItsRecordBack(t *testing.T) {
	c := newCertificateStory(t)
	c.addZone("example.org")
	dropped := c.addZone("example.com")
	c.apply(selfValidating, replaceable, forProvider("subjectAlternativeNames: [example.com]"))
	c.settle(requestCertificate, changeRecords, changeRecords)
	must(t, c.aws.DeleteRecord(dropped.ID, c.aws.ValidationRecord("example.com").Name, "CNAME"))

	c.edit("subjectAlternativeNames: [poc.example.org]")
	c.mg.Settle()
	c.ExpectAWSWrites(requestCertificate, deleteCertificate)
	c.expectRecords(c.aws, dropped)
}
