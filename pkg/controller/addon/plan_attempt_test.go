package addon

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

// after runs a reconcile that sends nothing, and lets time go by.
func (in *input) after(d time.Duration) { in.memory, in.now = in.plan().memory, in.now.Add(d) }

// updated sends the update that is due, and has AWS report a status for it.
func (in *input) updated(status string) {
	d := in.plan()
	in.memory = d.memory
	in.memory.Attempt, in.memory.Update = d.next, &eksv1alpha1.AddonUpdate{ID: "update", Status: updateInProgress}
	in.have.LastUpdate = &eksv1alpha1.AddonUpdate{ID: "update", Status: status}
}

// failed has an update fail each time that it is due.
func (in *input) failed(times int) {
	for range times {
		in.after(2 * time.Hour)
		in.updated("Failed")
	}
}

func TestPlanAfterUpdate(t *testing.T) {
	const update = "update NONE version=v1.2.0"
	held := func(recheck time.Duration) verdict {
		return verdict{Holds: "UpdateFailed", Pending: "addonVersion", Recheck: recheck}
	}
	cases := map[string]struct {
		planCase
		// remembered and next are the counts of the attempt in memory, and of the one that is sent.
		remembered, next int
	}{
		"Running": {planCase{"Our update counts, even while AWS says ACTIVE.", func(in *input) { in.updated("InProgress") },
			verdict{Pending: "addonVersion", Busy: true}, ""}, 1, 0},
		"Worked": {planCase{"A match ends the attempt.", func(in *input) { in.updated("Successful"); in.have.AddonVersion = "v1.2.0" }, verdict{}, ""}, 0, 0},
		"WorkedThenAnother": {planCase{"A match ends the attempt, though another's update runs.", func(in *input) {
			in.updated("Successful")
			in.have.AddonVersion, in.have.Status = "v1.2.0", "UPDATING"
		}, verdict{Busy: true}, ""}, 0, 0},

		"Failed":      {planCase{"The first retry waits 5 minutes.", func(in *input) { in.failed(1) }, held(5 * time.Minute), ""}, 1, 0},
		"Cancelled":   {planCase{"A cancelled update has failed.", func(in *input) { in.updated("Cancelled") }, held(5 * time.Minute), ""}, 1, 0},
		"Waiting":     {planCase{"The wait runs from when the failure was first seen.", func(in *input) { in.failed(1); in.after(time.Minute) }, held(4 * time.Minute), ""}, 1, 0},
		"FailedTwice": {planCase{"The second retry waits 20 minutes.", func(in *input) { in.failed(2) }, held(20 * time.Minute), ""}, 2, 0},
		"FailedAgain": {planCase{"The third retry waits 80 minutes.", func(in *input) { in.failed(3) }, held(80 * time.Minute), ""}, 3, 0},
		"GivenUp":     {planCase{"There is no fourth retry.", func(in *input) { in.failed(4); in.after(24 * time.Hour) }, held(0), ""}, 4, 0},
		"Due": {planCase{"The request is sent again when the wait is over.", func(in *input) { in.failed(1); in.after(5 * time.Minute) },
			verdict{Pending: "addonVersion"}, update}, 1, 2},
		"AskedAgain": {planCase{"A new retry token starts afresh.", func(in *input) { in.failed(4); in.want.retryToken = "again" },
			verdict{Pending: "addonVersion"}, update}, 4, 1},
		"OtherMode": {planCase{"Another conflict mode is another request.", func(in *input) { in.failed(1); in.want.ResolveConflictsOnUpdate = "OVERWRITE" },
			verdict{Pending: "addonVersion"}, "update OVERWRITE version=v1.2.0"}, 1, 1},
		"FailedStep": {planCase{"No step builds on one that failed, though AWS shows it as taken.", func(in *input) {
			in.want.AddonVersion = "latest"
			in.failed(1)
			in.have.AddonVersion, in.have.Status, in.have.LastUpdate.Errors = "v1.2.0", "UPDATE_FAILED", []eksv1alpha1.Issue{{Code: "ConfigurationConflict"}}
		}, verdict{Conditions: "Ready=False/UpdateFailed", Dead: true, Holds: "UpdateFailed", Pending: "resolveConflictsOnUpdate", Recheck: 5 * time.Minute}, ""}, 1, 0},

		"StaleRead": {planCase{"A difference just after a success gets a second look.", func(in *input) { in.updated("Successful") },
			verdict{Pending: "addonVersion", Busy: true}, ""}, 1, 0},
		"NotConverging": {planCase{"A success that leaves a difference is not repeated.", func(in *input) { in.updated("Successful"); in.after(time.Second) },
			verdict{Holds: "NotConverging", Pending: "addonVersion"}, ""}, 1, 0},
		"Drift": {planCase{"Values that move afterwards are drift.", func(in *input) {
			in.updated("Successful")
			in.after(time.Second)
			in.have.AddonVersion = "v1.1.5"
		}, verdict{Pending: "addonVersion"}, update}, 1, 1},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := settled()
			in.want.AddonVersion = "v1.2.0"
			d := tc.check(t, in, ready)
			got := []int{d.memory.Attempt.Count, 0}
			if d.update != nil {
				got[1] = d.next.Count
			}
			if diff := cmp.Diff([]int{tc.remembered, tc.next}, got); diff != "" {
				t.Errorf("%s\ncounts -want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestPlanAfterFailedCreate(t *testing.T) {
	const (
		create = "create prod:vpc-cni NONE version=v1.1.0 update NONE version=v1.1.0"
		mode   = "resolveConflictsOnCreate"
	)
	cases := map[string]planCase{
		"Failed":  {"The same create waits.", func(*input) {}, verdict{Holds: "CreateFailed", Pending: mode, Recheck: 5 * time.Minute}, ""},
		"Due":     {"It is created again, or else updated, and never deleted.", func(in *input) { in.after(5 * time.Minute) }, verdict{Pending: mode}, create},
		"GivenUp": {"There is no fourth retry.", func(in *input) { in.after(0); in.memory.Attempt.Count = 4 }, verdict{Holds: "CreateFailed", Pending: mode}, ""},
		"Adopted": {"Another's failed create is tried at once.", func(in *input) { in.memory = memory{} }, verdict{Pending: mode}, create},
		"OtherMode": {"An edit is tried at once.", func(in *input) { in.want.ResolveConflictsOnCreate = "OVERWRITE" },
			verdict{Pending: mode}, "create prod:vpc-cni OVERWRITE version=v1.1.0 update OVERWRITE version=v1.1.0"},
		"Latest": {"What never ran needs no steps.", func(in *input) { in.want.AddonVersion = "latest" },
			verdict{Pending: "addonVersion"}, "create prod:vpc-cni NONE version=v1.3.0 update NONE version=v1.3.0"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := settled()
			in.memory, in.have.Status = plan(in.want, nil, memory{}, in.now).memory, "CREATE_FAILED"
			tc.want.Dead = true
			tc.check(t, in, "Ready=False/CreateFailed")
		})
	}
}
