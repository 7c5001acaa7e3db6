package addon

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/schema"
)

func TestSchemaViolationsOnlyWarn(t *testing.T) {
	closed, err := schema.Compile(`{"additionalProperties": false, "properties": {"replicas": {"type": "integer"}}}`)
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]struct {
		text   string
		schema *schema.Schema
		want   []v1alpha1.Warning
	}{
		"Fits":     {"replicas: 1", closed, nil},
		"NoSchema": {"replica: 1", nil, nil},
		"Violates": {"{replicas: two, replica: 2}", closed, []v1alpha1.Warning{{Reason: "SchemaViolation", Message: "spec.forProvider.configurationValues does not fit the schema of v1.2.0, " +
			"so AWS may refuse it: configurationValues.replica is not a known key (the nearest is replicas); configurationValues.replicas must be of type integer, not string"}}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := onCluster("v1.2.0", "v1.1.0")
			in.configure(tc.text)
			in.want.schemas = map[string]*schema.Schema{"v1.2.0": tc.schema}
			d := in.plan()
			if diff := cmp.Diff(tc.want, d.Warnings) + cmp.Diff("update NONE version=v1.2.0 configuration="+tc.text, sends(&d)); diff != "" || len(d.Holds) > 0 {
				t.Errorf("holds %v, -want +got:\n%s", d.Holds, diff)
			}
		})
	}
}
