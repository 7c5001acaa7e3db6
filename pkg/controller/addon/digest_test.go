package addon

import "testing"

// TestStoredDigests pins what releases have stored in memory and in status.writes.
// The values never change: if one differs, fix the code.
func TestStoredDigests(t *testing.T) {
	plain := plan(settled().want, nil, memory{}, start).next

	in := settled()
	in.configure("a: 1")
	in.want.role, in.want.PodIdentityAssociation = resolved("serviceAccountRoleArn", "arn:role"), oneAssociation()
	in.want.ResolveConflicts, in.want.retryToken = "OVERWRITE", "token"
	full := in.plan().next

	left := func(in *input) string {
		in.want.AddonVersion = "v1.2.0"
		in.updated("Successful")
		return in.plan().memory.Attempt.Left
	}
	in.have.ConfigurationValues, in.have.ServiceAccountRoleARN, in.have.PodIdentityAssociation = "a: 2", "arn:old", oneAssociation()

	text := settled()
	text.configure("a: [")

	cases := map[string]struct{ got, want string }{
		"Request":     {plain.Request, "e9338bec91e6833ca82998b9f306c720"},
		"FullRequest": {full.Request, "81ca96cbd261718f646c5405428e5707"},
		"TextRequest": {text.plan().next.Request, "9b72465c71ba2fb7f3ac40e27afd7ec3"},
		"Left":        {left(settled()), "8191eea68f809a8cbe9621e0ef84053e"},
		"FullLeft":    {left(in), "d2a3c7b7a0700ae204f05a77031bd96d"},
		"Create":      {createDigest(name{cluster: "prod", addon: "vpc-cni"}, plain), "3795f94cd115a8f7ed6d50a6b17bfd21"},
		"Attempt":     {attemptDigest(full), "0853e510b31096ac18897bd1fbe86069"},
		"Delete":      {deleteDigest(testARN, true), "5c1d2dc4486f33d888536fb620971066"},
	}
	for name, tc := range cases {
		if tc.got != tc.want {
			t.Errorf("%s: want %s, got %s", name, tc.want, tc.got)
		}
	}
}
