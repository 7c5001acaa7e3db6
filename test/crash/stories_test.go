package crash

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// A cell is one run of a story. It has a region and a name to itself, by which its
// calls are told from those of other cells.
type cell struct {
	fixtures.Site
	story
	t    *testing.T
	w    *harness.World
	name string
	// zone is the ID of its hosted zone, if it has one.
	zone  string
	mg    *object
	point point
}

// A story is one change. What prepare sets up has settled before act makes the change.
type story struct {
	title        string
	prepare, act func(*cell)
	// creates marks the stories that create a resource.
	creates bool
	// check, if set, must hold besides AWS equalling the spec.
	check func(*cell) error
}

func (c *cell) apply(mg v1alpha1.Managed) { c.mg = harness.Apply(c.w, mg) }

func (c *cell) edit(fields string) { c.mg.Merge("spec: {forProvider: {" + fields + "}}") }

func (c *cell) certificate() awssim.Certificate {
	found, _ := c.Certificate(c.mg.ExternalName())
	return found
}

func (c *cell) rotateSecret(domain string) {
	secret, err := fixtures.TLSSecret(c.name, fixtures.Leaf{Name: domain, NotBefore: time.Now().AddDate(0, 0, -7), NotAfter: time.Now().AddDate(0, 0, 90)})
	must(c.t, err)
	harness.Apply(c.w, secret)
}

func (c *cell) importCertificate() {
	c.rotateSecret("first.example.org")
	mg := &certificate{ObjectMeta: metav1.ObjectMeta{Name: c.name}}
	mg.Spec.ForProvider = acmv1alpha1.CertificateParameters{Region: v1alpha1.Region(c.Name), ImportFrom: &acmv1alpha1.TLSSecret{SecretName: c.name}}
	c.apply(mg)
}

// selfValidating applies a public certificate with a zone of its own.
func (c *cell) selfValidating(nameZone bool) {
	mg := c.NewCertificate(c.name)
	p := &mg.Spec.ForProvider
	c.zone = c.AddZone(awssim.Zone{Name: p.DomainName}).ID
	p.CertificateAuthorityARN, p.DNSValidation = "", &acmv1alpha1.DNSValidation{}
	if nameZone {
		p.DNSValidation.Route53.HostedZoneIDs = []string{c.zone}
	}
	c.apply(mg)
}

// joinSharedGateway applies a spoke that is to be in the production table.
func (c *cell) joinSharedGateway() {
	fixtures.ShareGateway(c.w.AWS, c.Name)
	mg := c.NewAttachment(c.name)
	p := &mg.Spec.ForProvider
	p.TransitGatewayID, p.GatewayOwner = fixtures.SharedGateway, &ec2v1alpha1.GatewayOwner{ProviderConfigRef: v1alpha1.ConfigReference{Name: c.w.Name(networkConfig)}}
	p.AssociationRouteTableID, p.PropagationRouteTableIDs = fixtures.ProductionRouteTable, []string{fixtures.ProductionRouteTable}
	c.apply(mg)
}

// onlyIn checks that the attachment is associated with a table, and propagates to that alone.
func onlyIn(table string) func(*cell) error {
	return func(c *cell) error {
		a := c.Snapshot().Attachments[0]
		return expect("the tables", fmt.Sprint(table, []string{table}), fmt.Sprint(a.RouteTable, a.Propagations))
	}
}

// requests checks how many certificates AWS has made for the story's change.
func (c *cell) requests(want int) error {
	made := sets.New[string]()
	for _, call := range c.w.AWS.Calls(awssim.Filter{Operation: "RequestCertificate", Region: c.Name, Applied: true}) {
		made.Insert(call.Resource)
	}
	if len(made) > want {
		return fmt.Errorf("want at most %d new certificates, got %v", want, sets.List(made))
	}
	return nil
}

// adopt seeds what a manifest describes, and applies that with its external name.
func (c *cell) adopt(mg v1alpha1.Managed) {
	var err error
	switch mg := mg.(type) {
	case *certificate:
		p := mg.Spec.ForProvider
		_, err = c.AddCertificate(awssim.Certificate{DomainName: p.DomainName, CertificateAuthorityARN: p.CertificateAuthorityARN, ValidationMethod: p.ValidationMethod})
	case *addon:
		p := mg.Spec.ForProvider
		_, err = c.AddAddon(awssim.Addon{Cluster: p.ClusterName, Name: p.AddonName, Version: p.AddonVersion, Configuration: p.ConfigurationValues})
	case *attachment:
		seed := awssim.Attachment{GatewayID: mg.Spec.ForProvider.TransitGatewayID}
		for _, subnet := range c.Snapshot().Subnets {
			if subnet.Tags["set"] == "blue" {
				seed.SubnetIDs = append(seed.SubnetIDs, subnet.ID)
			}
		}
		_, err = c.AddAttachment(seed)
	default:
		err = fmt.Errorf("cannot seed a %T", mg)
	}
	must(c.t, err)
	meta.SetExternalName(mg, storedIn(c.Snapshot())[0].ID)
	c.apply(mg)
}

// rename applies the object under another name, and deletes the old one.
func (c *cell) rename() {
	old := c.mg.Get()
	heir := old.DeepCopyObject().(v1alpha1.Managed)
	heir.SetName(c.name + "-renamed")
	heir.SetUID("")
	heir.SetResourceVersion("")
	heir.SetManagedFields(nil)
	heir.SetFinalizers(nil)
	heir.SetAnnotations(map[string]string{meta.AnnotationKeyExternalName: old.GetObservedID()})
	c.mg.Delete()
	c.apply(heir)
}

func (c *cell) keptItsResource() error {
	for _, call := range c.w.AWS.Calls(awssim.Filter{Region: c.Name, Mutates: true}) {
		if !strings.Contains(call.Operation, "Tag") {
			return fmt.Errorf("the rename has caused a call to %s", call.Operation)
		}
	}
	return nil
}

func expect[T comparable](what string, want, got T) error {
	if want != got {
		return fmt.Errorf("%s: want %v, got %v", what, want, got)
	}
	return nil
}

func stories() []story {
	var all []story
	creating := func(kind string) func(*cell) { return func(c *cell) { c.apply(c.New(kind, c.name)) } }
	editing := func(fields string) func(*cell) { return func(c *cell) { c.edit(fields) } }
	for _, k := range controller.Kinds {
		kind := k.Kind
		all = append(all,
			story{title: "create " + kind, act: creating(kind), creates: true},
			story{title: "adopt " + kind, act: func(c *cell) { c.adopt(c.New(kind, c.name)) }},
			story{title: "tag " + kind, prepare: creating(kind), act: editing("tags: {name: null, team: a}")},
			story{title: "delete " + kind, prepare: creating(kind), act: func(c *cell) { c.mg.Delete() }},
			story{title: "rename " + kind, prepare: creating(kind), act: (*cell).rename, check: (*cell).keptItsResource},
		)
	}
	newCertificate, newAddon, newAttachment := creating("Certificate"), creating("Addon"), creating("TransitGatewayVPCAttachment")
	const routes = "transitGatewayDefaultRouteTableAssociation: %[1]t, transitGatewayDefaultRouteTablePropagation: %[1]t"
	routed := func(want bool) func(*cell) error {
		return func(c *cell) error {
			a := c.Snapshot().Attachments[0]
			return errors.Join(expect("associated", want, a.RouteTable != ""), expect("propagating", want, len(a.Propagations) > 0))
		}
	}

	return append(all, story{
		title: "import", act: (*cell).importCertificate, creates: true,
	}, story{
		title: "import again", prepare: (*cell).importCertificate,
		act:   func(c *cell) { c.rotateSecret("second.example.org") },
		check: func(c *cell) error { return expect("the domain", "second.example.org", c.certificate().DomainName) },
	}, story{
		title: "export", prepare: newCertificate,
		act: func(c *cell) { c.edit("exportTo: {secretName: " + c.name + "}") },
		check: func(c *cell) error {
			return c.w.Client.Get(c.t.Context(), client.ObjectKey{Namespace: c.w.Namespace, Name: c.name}, &corev1.Secret{})
		},
	}, story{
		// With the Secret kept in step, and no minInterval, AWS would take any further call.
		title: "renew",
		prepare: func(c *cell) {
			newCertificate(c)
			c.edit("exportTo: {secretName: " + c.name + "}, renewal: {minInterval: 0s}")
		},
		act:   editing("renewCertificate: true"),
		check: func(c *cell) error { return expect("accepted renewal calls", 1, c.certificate().RenewCalls) },
	}, story{
		title: "move to DNS",
		prepare: func(c *cell) {
			mg := c.NewCertificate(c.name)
			mg.Spec.ForProvider.CertificateAuthorityARN, mg.Spec.ForProvider.ValidationMethod = "", "EMAIL"
			c.adopt(mg)
		},
		act: editing("validationMethod: DNS"),
	}, story{
		title: "validate", act: func(c *cell) { c.selfValidating(false) },
		check: func(c *cell) error { return c.requests(1) },
	}, story{
		title: "replace", prepare: func(c *cell) { c.selfValidating(true) }, creates: true,
		act: func(c *cell) {
			c.edit("replacementPolicy: CreateBeforeDelete, replacementGracePeriod: 0s, subjectAlternativeNames: [www." + c.name + ".example.org]")
		},
		check: func(c *cell) error { return c.requests(1) },
	}, story{
		title: "update", prepare: newAddon,
		act:   editing(`configurationValues: "env: {}", addonVersion: default, podIdentityAssociation: [{serviceAccount: aws-node, roleArn: "arn:aws:iam::111122223333:role/cni"}]`),
		check: func(c *cell) error { return expect("updates", 1, len(c.Snapshot().Addons[0].Updates)) },
	}, story{
		title: "move", prepare: newAttachment, act: editing("subnetTagSelector: {matchTags: {set: green}}"),
	}, story{
		title: "leave the route table", prepare: newAttachment, act: editing(fmt.Sprintf(routes, false)), check: routed(false),
	}, story{
		title: "join the route table",
		prepare: func(c *cell) {
			newAttachment(c)
			c.edit(fmt.Sprintf(routes, false))
		},
		act: editing(fmt.Sprintf(routes, true)), check: routed(true),
	}, story{
		title: "join a shared gateway", act: (*cell).joinSharedGateway, check: onlyIn(fixtures.ProductionRouteTable),
	}, story{
		title: "change tables", prepare: (*cell).joinSharedGateway, check: onlyIn(fixtures.StagingRouteTable),
		act: editing(fmt.Sprintf("associationRouteTableId: %[1]s, propagationRouteTableIds: [%[1]s]", fixtures.StagingRouteTable)),
	})
}

// done returns nil once the cell's change is complete.
func (c *cell) done(all []v1alpha1.Managed) error {
	// Someone creates the DNS records that a move waits for.
	for _, waiting := range c.Snapshot().Certificates {
		if waiting.Migration.Status == "PENDING_DOMAIN_VALIDATION" {
			must(c.t, c.ValidateCertificate(waiting.ARN))
		}
	}
	err := converged(c.Site, all)
	if err == nil && c.check != nil {
		err = c.check(c)
	}
	if err != nil {
		return fmt.Errorf("%s, stopped at %v: %w", c.title, c.point, err)
	}
	return nil
}
