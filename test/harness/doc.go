// Package harness runs the real provider against a real API server and the AWS
// simulator, so that a test reads like a user's story:
//
//	func TestMain(m *testing.M) { harness.Main(m) }
//
//	func TestUpgrade(t *testing.T) {
//		t.Parallel()
//		w := harness.New(t)
//		w.AWS.Region("us-east-1").AddCluster(awssim.Cluster{Name: "dev"})
//
//		addon := harness.ApplyYAML[*eksv1alpha1.Addon](w, manifest)
//		addon.Settle()
//		w.ExpectAWSWrites("CreateAddon")
//
//		addon.Edit(func(a *eksv1alpha1.Addon) { a.Spec.ForProvider.AddonVersion = "v1.19.2-eksbuild.1" })
//		addon.Settle()
//		w.ExpectAWSWrites("UpdateAddon")
//	}
//
// # Worlds
//
// The tests of a package share one control plane. Each has a World: a namespace, a
// simulator, a clock, a ClusterProviderConfig, and a provider that sees nothing of
// other worlds. That provider has only the rights that Crossplane grants, and may
// read other providers' kinds. Of those, upjet's cluster-scoped ones are installed;
// add others with w.ControlPlane.InstallCRDs, which is safe to repeat.
//
// The demo, the benchmark and test/xpkg use package sandbox, on which a World is built.
//
// A provider sees a cluster-scoped or foreign object only if its own world applied
// it, so labels never collide. Cluster-scoped names do: make them with World.Name.
//
// # With and without a manager
//
// By default no manager runs. The harness calls the provider's Reconcile itself, one call at
// a time, whenever the test waits. Decisions, the scheduler, the rate limits and AWS all use the
// world's fake clock, so nothing waits for real time. See Object.Reconcile and World.Run.
//
// Give WithManager to a story that needs watches, the controllers of configs, or two things at
// once, such as an edit while AWS is slow to answer. Polls then come every 100 ms of real time. A
// world also changes to a manager when the test applies another provider's object.
//
// # Time
//
// Wait, WaitFor, Eventually, Polls and ExpectAWSWrites move the clock by microseconds at most: use
// them to show that something happens at once, or not yet. Step moves it further. Settle,
// WaitGone and StepUntil move it for as long as it takes.
//
// # IAM
//
// Every account is under the kinds' policies in cluster/iam, but fixtures.NetworkAccount,
// which is under the gateway owner's. A denial fails the test, unless World.Restrict named it.
//
// # Silence
//
// Every test ends with World.ExpectSilence, without asking. So finish the story:
// a change that is still on its way fails the test. A steady hold or refusal is
// fine. After a failure, the test's output shows the resources, the events, the
// AWS calls and the provider's log.
//
// # Running
//
// Run `make control-plane` once. After that, plain `go test` works.
package harness
