package digest

import "testing"

// Digests are stored, so a change here would make every release see edits that nobody made.
func TestDigestNeverChanges(t *testing.T) {
	// printf '["a",1,{"x":true,"y":false}]\n' | sha256sum
	const want = "9e517ece13bd8881d7f723bc7f54f5a2"
	if got := Of("a", 1, map[string]bool{"y": false, "x": true}); got != want {
		t.Errorf("want %s, got %s", want, got)
	}
}
