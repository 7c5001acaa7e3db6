package tags

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestOwnedNext(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	tag, key := map[string]string{"k": "v"}, []string{"k"}
	dropped := func(ago time.Duration) Owned {
		return Owned{Keys: key, Dropped: map[string]time.Time{"k": now.Add(-ago)}}
	}
	cases := map[string]struct {
		before, want      Owned
		desired, observed map[string]string
	}{
		"SomeoneElses":         {observed: tag},
		"Added":                {desired: tag, want: Owned{Keys: key, Unseen: key}},
		"Shown":                {before: Owned{Keys: key, Unseen: key}, desired: tag, observed: tag, want: Owned{Keys: key}},
		"Dropped":              {before: Owned{Keys: key}, observed: tag, want: Owned{Keys: key}},
		"Removed":              {before: Owned{Keys: key}},
		"DroppedBeforeItShows": {before: Owned{Keys: key, Unseen: key}, want: dropped(0)},
		"MayStillShow":         {before: dropped(time.Second), want: dropped(time.Second)},
		"ShowsLate":            {before: dropped(time.Hour), observed: tag, want: Owned{Keys: key}},
		"NeverShows":           {before: dropped(time.Minute)},
		"WantedAgain":          {before: dropped(time.Second), desired: tag, want: Owned{Keys: key, Unseen: key}},
	}
	for name, tc := range cases {
		if diff := cmp.Diff(tc.want, tc.before.Next(tc.desired, tc.observed, now)); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
	}
}
