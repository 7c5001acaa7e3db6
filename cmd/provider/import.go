package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/util/validation"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/caller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/importer"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
)

type importCommand struct {
	Regions   []string `name:"region" required:"" help:"A region to read. Repeat the flag for more."`
	Kinds     []string `name:"kind" help:"Only these kinds: Certificate, Addon or TransitGatewayVPCAttachment."`
	Clusters  []string `name:"cluster" help:"Only the add-ons of these EKS clusters. Without --kind, no other kind is read."`
	Tags      []string `name:"tag" sep:"none" placeholder:"KEY[=VALUE]" help:"Only resources with this tag. Repeat the flag to require more."`
	Namespace string   `short:"n" help:"The namespace of the objects. Default: none, so that kubectl chooses."`
	Config    string   `placeholder:"[KIND/]NAME" help:"The objects' ClusterProviderConfig, or ProviderConfig/NAME. Default: the ClusterProviderConfig called default."`
	Manage    bool     `help:"Give the provider control, with deletionPolicy: Orphan. Default: only observe."`

	AWS awsFlags `embed:""`
}

var regionName = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)

// Run prints nothing to standard output unless all can be read.
func (c *importCommand) Run(command *kong.Context) error {
	request, err := c.request()
	if err != nil {
		return err
	}
	result, err := importer.Run(context.Background(), c.AWS.access(), request, caller.Progress("Read"))
	if err != nil {
		return err
	}
	return printManifests(command, result.YAML, result.Notes)
}

func (c *importCommand) request() (r importer.Request, err error) {
	r = importer.Request{Regions: c.Regions, Clusters: c.Clusters, Namespace: c.Namespace, Manage: c.Manage, Tags: map[string]string{}}
	if len(c.Regions) == 0 || slices.ContainsFunc(c.Regions, func(region string) bool { return !regionName.MatchString(region) }) {
		return r, errors.New("--region must be the name of a region, such as us-east-1")
	}
	for _, tag := range c.Tags {
		key, value, _ := strings.Cut(tag, "=")
		if _, repeated := r.Tags[key]; repeated {
			return r, fmt.Errorf("--tag has the key %q twice, and a tag has only one value", key)
		}
		r.Tags[key] = value
	}
	var kindErr, configErr error
	r.Kinds, kindErr = c.kinds()
	r.Config, configErr = c.config()
	return r, errors.Join(kindErr, configErr, checkNamespace(c.Namespace))
}

func (c *importCommand) kinds() (kinds []controller.Kind, _ error) {
	names := c.Kinds
	switch {
	case len(names) == 0 && len(c.Clusters) == 0:
		return controller.Kinds, nil
	case len(names) == 0:
		names = []string{eksv1alpha1.AddonGroupVersionKind.Kind}
	}
	for _, name := range names {
		i := slices.IndexFunc(controller.Kinds, func(k controller.Kind) bool { return strings.EqualFold(k.Kind, name) })
		if i < 0 {
			return nil, fmt.Errorf("--kind must be Certificate, Addon or TransitGatewayVPCAttachment, and not %q", name)
		}
		kinds = append(kinds, controller.Kinds[i])
	}
	if len(c.Clusters) > 0 && !slices.ContainsFunc(kinds, func(k controller.Kind) bool { return k.GroupVersionKind == eksv1alpha1.AddonGroupVersionKind }) {
		return nil, errors.New("--cluster selects add-ons, so --kind must include Addon")
	}
	return kinds, nil
}

func (c *importCommand) config() (*xpv2.ProviderConfigReference, error) {
	if c.Config == "" {
		return nil, nil //nolint:nilnil // The CRD's default applies.
	}
	cluster, namespaced := v1alpha1.ClusterProviderConfigGroupVersionKind.Kind, v1alpha1.ProviderConfigGroupVersionKind.Kind
	kind, name, qualified := strings.Cut(c.Config, "/")
	if !qualified {
		kind, name = cluster, c.Config
	}
	if kind != cluster && kind != namespaced || len(validation.IsDNS1123Subdomain(name)) > 0 {
		return nil, errors.New("--config must be the name of a ClusterProviderConfig, or ProviderConfig/NAME")
	}
	return &xpv2.ProviderConfigReference{Kind: kind, Name: name}, nil
}
