package identity

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

func TestSurveyRelatives(t *testing.T) {
	next := func(name string, age time.Duration) Relatives {
		return Relatives{Successor: &Successor{Relative: Relative{Name: name, Owner: us}, PendingCreate: PendingCreate{At: now.Add(-age)}}}
	}
	retired := func(name, owner string) Relatives { return Relatives{Retired: []Relative{{Name: name, Owner: owner}}} }
	missing := func(r Relatives, age time.Duration) Relatives {
		if r.Successor != nil {
			r.Successor.MissingSince = now.Add(-age)
		} else {
			r.Retired[0].MissingSince = now.Add(-age)
		}
		return r
	}
	aws := map[string]Resource{
		"deleted": {Presence: Dead}, "original's": taggedBy("original"), "ours": taggedBy(us), "restored": taggedBy("before"), "taken": taggedBy("another"), "main": taggedBy(us), "old": taggedBy(us),
		"untagged": taggedBy(""), "shown by a peer": taggedBy("before"),
	}

	cases := map[string]struct {
		have Relatives
		// listed are the resources that a search comes across, in order.
		listed []string
		object Object
		// restored means that the bound resource does not have the object's tag yet.
		restored bool
		held     bool
		want     Survey
		fails    bool
	}{
		"Successor":               {have: next("ours", 0), want: Survey{Relatives: next("ours", 0), Live: []string{"ours"}}},
		"NotShownYet":             {have: next("new", time.Second), want: Survey{Relatives: missing(next("new", time.Second), 0)}},
		"DeniedOnce":              {have: next("new", time.Hour), want: Survey{Relatives: missing(next("new", time.Hour), 0)}},
		"Back":                    {have: missing(next("ours", time.Hour), time.Minute), want: Survey{Relatives: next("ours", time.Hour), Live: []string{"ours"}}},
		"Vanished":                {have: missing(next("new", time.Hour), 2*visible)},
		"LostAndFound":            {have: next("", time.Hour), listed: []string{"main", "old", "ours"}, want: Survey{Relatives: next("", time.Hour).Named("ours"), Live: []string{"ours"}}},
		"LostMayYetShow":          {have: next("", time.Second), want: Survey{Relatives: next("", time.Second)}},
		"LostMadeNothing":         {have: next("", visible), listed: []string{"main", "old"}},
		"Retired":                 {have: retired("ours", us), want: Survey{Relatives: retired("ours", us), Live: []string{"ours"}}},
		"RestoredAndNamed":        {have: retired("restored", "before"), object: Object{TakeOverFrom: "before"}, want: Survey{Relatives: retired("restored", "before"), Live: []string{"restored"}}},
		"RestoredAndUnnamed":      {have: retired("restored", "before"), want: Survey{Relatives: retired("restored", "before")}, held: true},
		"RestoredAndNotTaggedYet": {have: retired("restored", "before"), object: Object{TakeOverFrom: "before"}, restored: true, want: Survey{Relatives: retired("restored", "before")}},
		"RestoredByAnother":       {have: retired("shown by a peer", "before"), object: Object{TakeOverFrom: "before"}},
		"UntaggedAndInStatus":     {have: retired("untagged", ""), object: Object{Owned: []string{"untagged"}}, want: Survey{Relatives: retired("untagged", ""), Live: []string{"untagged"}}},
		"UntaggedAndOnlyInMemory": {have: missing(retired("untagged", ""), flickerWindow)},
		"TakenOver":               {have: retired("taken", us)},
		"Copied":                  {have: retired("original's", "original")},
		"Deleted":                 {have: retired("deleted", us)},
		"Flickers":                {have: retired("gone", us), want: Survey{Relatives: missing(retired("gone", us), 0)}},
		"DeletedByHand":           {have: missing(retired("gone", us), flickerWindow)},
		"Unreadable":              {have: retired("denied", us), want: Survey{Relatives: retired("denied", us)}, fails: true},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			r := Record{UID: us, Name: "main", Replaced: []string{"old"}, Relatives: tc.have}
			if tc.restored {
				r.RestoredFrom = []string{"before"}
			}
			got, err := SurveyRelatives(t.Context(), Lookup{
				Visibility: visible,
				Read: func(_ context.Context, n Name) (Resource, error) {
					if n.ID == "denied" {
						return Resource{}, errors.New("denied")
					}
					return aws[n.ID], nil
				},
				Peers: func(_ context.Context, key Key) ([]Peer, error) {
					return map[Key][]Peer{WithUID("original"): {{}}, Showing("shown by a peer"): {{Relatives: []string{"shown by a peer"}}}}[key], nil
				},
				Find: func(_ context.Context, s Search) (string, error) {
					return append(slices.DeleteFunc(tc.listed, s.Known), "")[0], nil
				},
			}, tc.object, r, now)
			if held := got.Hold != nil; held != tc.held {
				t.Errorf("want a hold: %t, got %v", tc.held, got.Hold)
			}
			got.Hold = nil
			if diff := cmp.Diff(tc.want, got, cmpopts.EquateEmpty()); diff != "" || (err != nil) != tc.fails {
				t.Errorf("error %v, and -want +got:\n%s", err, diff)
			}
		})
	}
}

// The record is read from JSON, as its keys are part of the format.
func TestPromoted(t *testing.T) {
	var before Record
	if err := json.Unmarshal([]byte(`{"uid":"`+us+`","name":"old","left":["other"],"successors":2,"retired":[{"name":"older","owner":"a"}],`+
		`"successor":{"name":"new","owner":"before","at":"2026-03-01T11:00:00Z","request":"r","tags":["team"]}}`), &before); err != nil {
		t.Fatal(err)
	}
	want := Record{
		UID: us, Name: "new", Replaced: []string{"old"}, Left: []string{"other"}, CreatedAt: now, Match: Matched, RestoredFrom: []string{"before"}, Owned: tags.Owned{Keys: []string{"team"}},
		Relatives: Relatives{Successors: 2, Retired: []Relative{{Name: "older", Owner: "a"}, {Name: "old", Owner: us, ReplacedAt: now}}},
	}
	if diff := cmp.Diff(want, before.Promoted(taggedBy(us), now)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
