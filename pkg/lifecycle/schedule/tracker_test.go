package schedule

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func TestFreshness(t *testing.T) {
	object := func(uid types.UID, version string, generation int64) *metav1.PartialObjectMetadata {
		return &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: "a", UID: uid, ResourceVersion: version, Generation: generation}}
	}
	cases := map[string]struct {
		cached      *metav1.PartialObjectMetadata
		poll, after time.Duration
		want        Freshness
	}{
		"HasTheWrite":      {object("a", "10", 1), time.Minute, 0, Current},
		"HasMore":          {object("a", "11", 2), time.Minute, 0, Current},
		"Namesake":         {object("b", "9", 1), time.Minute, 0, Current},
		"Behind":           {object("a", "9", 1), time.Minute, time.Second, Lagging},
		"EditedMeanwhile":  {object("a", "9", 2), time.Minute, 0, Stale},
		"BehindForOnePoll": {object("a", "9", 1), time.Second, time.Second, Stale},
		"BehindForLong":    {object("a", "9", 1), time.Hour, time.Minute, Stale},
	}
	var tracker Tracker
	tracker.Set(object("a", "5", 1), State{}, "10", start)
	for name, tc := range cases {
		if _, got := tracker.Get(tc.cached, tc.poll, start.Add(tc.after)); got != tc.want {
			t.Errorf("%s: want %v, got %v", name, tc.want, got)
		}
	}
}
