package v1alpha1

import (
	"encoding/json"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
)

func TestStatusIsOneObject(t *testing.T) {
	// Callers rely on spelling a status so.
	status := xpv2.ProviderConfigStatus{Users: 2}
	for config, read := range map[Config]Config{&ProviderConfig{Status: status}: &ProviderConfig{}, &ClusterProviderConfig{Status: status}: &ClusterProviderConfig{}} {
		if text, err := json.Marshal(read); err != nil || strings.Contains(string(text), "status") {
			t.Errorf("want no status while it is empty, got %s and %v", text, err)
		}
		config.GetIdentity().Account = "111122223333"
		text, err := json.Marshal(config)
		if want := `"status":{"users":2,"account":"111122223333"}`; err != nil || !strings.Contains(string(text), want) {
			t.Errorf("want %s, got %s and %v", want, text, err)
		}
		if err := json.Unmarshal(text, read); err != nil || !cmp.Equal(config, read) {
			t.Errorf("%s reads back as %+v, with %v", text, read, err)
		}
	}
}
