package identity

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	gocmp "github.com/google/go-cmp/cmp"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

const (
	us      = "uid-ours"
	home    = "111111111111"
	abroad  = "222222222222"
	region  = "eu-west-1"
	visible = 2 * time.Minute
)

var now = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func taggedBy(uid string) Resource {
	return Resource{Presence: Live, Tags: map[string]string{v1alpha1.TagKeyUID: uid}}
}

// parse stands for the names of all kinds. One that starts with "addon" has namesakes,
// "@" adds an account, and a prefix says how it stands to the spec.
func parse(_ context.Context, text string) Name {
	prefix, rest, _ := strings.Cut(text, "/")
	id, account, _ := strings.Cut(cmp.Or(rest, text), "@")
	n := Name{ID: id, Account: account, Namesakes: strings.HasPrefix(id, "addon"), Redundant: prefix == "spec"}
	switch {
	case text == "???":
		return Name{Malformed: "is no name"}
	case strings.HasSuffix(id, "-prod"):
		n.Mismatch = Mismatchf(v1alpha1.ReasonImmutableField, text, "is in prod")
	case strings.HasSuffix(id, "-unresolved"):
		n.Mismatch, n.Unchecked = Mismatchf(v1alpha1.ReasonNoMatch, text, "cannot be checked"), true
	}
	return n
}

// A found is what a test asserts of a Location.
type found struct {
	Name, ExternalName                           string
	Live, Unknown, Replaced, Adopted, Awaited    bool
	Mismatch                                     xpv2.ConditionReason
	BoundElsewhere, BoundAccount, BoundName, Old string
	Pending                                      bool
}

func TestLocate(t *testing.T) {
	bound := func(name string) Record { return Record{Account: home, Name: name} }
	pending := func(age time.Duration) Record {
		return Record{Account: home, PendingCreate: &PendingCreate{At: now.Add(-age)}}
	}
	anothers := func(name string) Record { return Record{Account: home, Name: name, Bystander: Bystander{Owner: them}} }
	live := Resource{Presence: Live}
	type resources = map[string]Resource

	cases := map[string]struct {
		object Object
		record Record
		// caller is home unless set. STS tells it at once, only when asked again, or never.
		caller, sts string
		aws         resources
		find        string
		want        found
		fails       bool
	}{
		"NothingYet":          {},
		"Remembered":          {object: Object{ExternalName: "a"}, record: bound("a"), aws: resources{"a": live}, want: found{Name: "a", ExternalName: "a", Live: true, BoundAccount: home, BoundName: "a"}},
		"NameRemoved":         {record: bound("a"), aws: resources{"a": live}, want: found{Name: "a", ExternalName: "a", Live: true, BoundAccount: home, BoundName: "a"}},
		"OnlyStatusKnows":     {object: Object{ObservedID: "a"}, aws: resources{"a": live}, want: found{Name: "a", ExternalName: "a", Live: true, Adopted: true, BoundAccount: home, BoundName: "a"}},
		"StatusYieldsToAName": {object: Object{ExternalName: "b", ObservedID: "a"}, aws: resources{"a": live}, want: found{ExternalName: "b", Unknown: true}},
		"Import":              {object: Object{ExternalName: "a"}, aws: resources{"a": live}, want: found{Name: "a", ExternalName: "a", Live: true, Adopted: true, BoundAccount: home, BoundName: "a"}},
		"ImportOfNothing":     {object: Object{ExternalName: "a"}, find: "b", aws: resources{"b": live}, want: found{ExternalName: "a", Unknown: true}},
		"Malformed":           {object: Object{ExternalName: "???"}, want: found{ExternalName: "???", Unknown: true}},
		"Mistyped":            {object: Object{ExternalName: "b"}, record: bound("a"), aws: resources{"a": live}, want: found{Name: "a", ExternalName: "b", Live: true, Unknown: true, BoundAccount: home, BoundName: "a"}},
		"Moved":               {object: Object{ExternalName: "b"}, record: bound("a"), aws: resources{"a": live, "b": live}, want: found{Name: "b", ExternalName: "b", Live: true, Adopted: true, BoundAccount: home, BoundName: "b"}},
		"Gone":                {object: Object{ExternalName: "a", ObservedID: "a"}, record: bound("a"), want: found{Name: "a", ExternalName: "a", BoundAccount: home, BoundName: "a"}},
		"FoundBySpec":         {find: "addon", aws: resources{"addon": live}, want: found{Name: "addon", ExternalName: "addon", Live: true, Adopted: true, BoundAccount: home, BoundName: "addon"}},
		"DeletingAdoptsNothingThatItIsGiven": {
			object: Object{ExternalName: "b", Deleting: true}, record: bound("a"), aws: resources{"a": live, "b": live},
			want: found{Name: "a", ExternalName: "b", Live: true, Unknown: true, BoundAccount: home, BoundName: "a"},
		},
		"DeletingTakesNoOtherForItsCreate": {
			object: Object{Deleting: true}, record: pending(time.Second), find: "addon", aws: resources{"addon": live},
			want: found{Awaited: true, Pending: true, BoundAccount: home},
		},
		"DeletingKnowsItsOwnTag": {
			object: Object{ExternalName: "a", Deleting: true}, aws: resources{"a": taggedBy(us)},
			want: found{Name: "a", ExternalName: "a", Live: true, Adopted: true, BoundAccount: home, BoundName: "a"},
		},
		"DeletingAdoptsNothingThatItFinds": {object: Object{Deleting: true}, find: "addon", aws: resources{"addon": live}},

		"NoMoveToWhatTheSpecDoesNotDescribe": {
			object: Object{ExternalName: "payroll"}, record: bound("a"), aws: resources{"a": live, "payroll": live},
			want: found{Name: "a", ExternalName: "payroll", Live: true, Mismatch: v1alpha1.ReasonImmutableField, BoundAccount: home, BoundName: "a"},
		},
		"NorToThatInAnotherAccount": {
			object: Object{ExternalName: "payroll"}, record: bound("a"), caller: abroad, aws: resources{"payroll": live},
			want: found{ExternalName: "payroll", BoundElsewhere: home, BoundAccount: home, BoundName: "a"},
		},
		"AnothersIsForgottenWithItsName": {object: Object{ObservedID: "a"}, record: anothers("a"), aws: resources{"a": live}},
		"UnlessTheSpecLeadsToIt":         {record: anothers("a"), find: "a", aws: resources{"a": live}, want: found{Name: "a", ExternalName: "a", Live: true, BoundAccount: home, BoundName: "a"}},

		"NameThatRepeatsTheSpecIsNoImport": {object: Object{ExternalName: "spec/addon"}, find: "addon", want: found{ExternalName: "spec/addon"}},
		"AndKeepsItsSpelling": {
			object: Object{ExternalName: "spec/addon"}, aws: resources{"addon": live},
			want: found{Name: "addon", ExternalName: "spec/addon", Live: true, Adopted: true, BoundAccount: home, BoundName: "addon"},
		},
		"NameOfAnotherCluster": {object: Object{ExternalName: "addon-prod"}, aws: resources{"addon-prod": live}, want: found{ExternalName: "addon-prod", Mismatch: v1alpha1.ReasonImmutableField}},
		"DryRunShowsItUnbound": {
			object: Object{ExternalName: "addon-prod", DryRun: true}, aws: resources{"addon-prod": live},
			want: found{Name: "addon-prod", ExternalName: "addon-prod", Live: true, Mismatch: v1alpha1.ReasonImmutableField},
		},
		"AndStatusDoesNotBindIt": {object: Object{ObservedID: "addon-prod"}, aws: resources{"addon-prod": live}},
		"NameThatIsUnchecked":    {object: Object{ExternalName: "addon-unresolved"}, aws: resources{"addon-unresolved": live}, want: found{ExternalName: "addon-unresolved", Mismatch: v1alpha1.ReasonNoMatch}},
		"BoundNameNeedsNoCheck":  {record: bound("addon-unresolved"), aws: resources{"addon-unresolved": live}, want: found{Name: "addon-unresolved", ExternalName: "addon-unresolved", Live: true, BoundAccount: home, BoundName: "addon-unresolved"}},
		"SpecHasLeftTheResource": {record: bound("addon-prod"), aws: resources{"addon-prod": live}, want: found{Name: "addon-prod", ExternalName: "addon-prod", Live: true, Mismatch: v1alpha1.ReasonImmutableField, BoundAccount: home, BoundName: "addon-prod"}},
		"ARNOfANamesake":         {object: Object{ExternalName: "addon@" + abroad}, aws: resources{"addon": live}, want: found{ExternalName: "addon@" + abroad, Mismatch: v1alpha1.ReasonAccountMismatch}},
		"ARNOfANamesakeWithoutSTS": {
			object: Object{ExternalName: "addon@" + abroad}, sts: "never", aws: resources{"addon": live},
			want: found{ExternalName: "addon@" + abroad, Mismatch: v1alpha1.ReasonAccountMismatch},
		},
		"ARNOfOurResourcesNamesake": {
			object: Object{ExternalName: "addon@" + abroad}, record: bound("addon"), aws: resources{"addon": live},
			want: found{Name: "addon", ExternalName: "addon@" + abroad, Live: true, Mismatch: v1alpha1.ReasonAccountMismatch, BoundAccount: home, BoundName: "addon"},
		},

		"OldNameThatIsGone": {
			object: Object{ExternalName: "old"}, record: Record{Account: home, Name: "a", Replaced: []string{"old"}}, aws: resources{"a": live},
			want: found{Name: "a", ExternalName: "old", Live: true, Replaced: true, BoundAccount: home, BoundName: "a", Old: "old"},
		},
		"PredecessorIsNotAdoptedAgain": {
			object: Object{ExternalName: "old"}, record: Record{Account: home, Name: "a", Replaced: []string{"old"}, Relatives: Relatives{Successors: 1}}, aws: resources{"a": live, "old": live},
			want: found{Name: "a", ExternalName: "old", Live: true, Replaced: true, BoundAccount: home, BoundName: "a", Old: "old"},
		},
		"OldNameThatExistsAfterAll": {
			object: Object{ExternalName: "old"}, record: Record{Account: home, Name: "a", Replaced: []string{"old"}}, aws: resources{"a": live, "old": live},
			want: found{Name: "old", ExternalName: "old", Live: true, Adopted: true, BoundAccount: home, BoundName: "old"},
		},
		"NameOfARelative": {
			object: Object{ExternalName: "b"}, record: Record{Account: home, Name: "a", Relatives: Relatives{Retired: []Relative{{Name: "b"}}}}, aws: resources{"a": live, "b": live},
			want: found{Name: "a", ExternalName: "b", Live: true, Replaced: true, BoundAccount: home, BoundName: "a"},
		},

		"JustCreated": {
			object: Object{ExternalName: "a"}, record: Record{Account: home, Name: "a", CreatedAt: now.Add(time.Second - visible)},
			want: found{Name: "a", ExternalName: "a", Awaited: true, BoundAccount: home, BoundName: "a"},
		},
		"CreatedAndNeverShown": {
			object: Object{ExternalName: "a"}, record: Record{Account: home, Name: "a", CreatedAt: now.Add(-visible)},
			want: found{Name: "a", ExternalName: "a", BoundAccount: home, BoundName: "a"},
		},
		"LostCreateIsFound":      {record: pending(time.Second), find: "a", aws: resources{"a": taggedBy(us)}, want: found{Name: "a", ExternalName: "a", Live: true, BoundAccount: home, BoundName: "a"}},
		"LostCreateIsOnlyListed": {record: pending(time.Second), find: "a", want: found{Awaited: true, Pending: true, BoundAccount: home}},
		"LostCreateMayYetShow":   {record: pending(time.Second), want: found{Pending: true, BoundAccount: home}},
		"LostCreateMadeNothing":  {record: pending(visible)},

		"OtherKeys":                      {object: Object{ExternalName: "a"}, record: bound("a"), caller: abroad, want: found{ExternalName: "a", BoundElsewhere: home, BoundAccount: home, BoundName: "a"}},
		"OtherKeysAndALostCreate":        {record: pending(visible), caller: abroad, want: found{BoundElsewhere: home, BoundAccount: home, Pending: true}},
		"OtherKeysAndAMistake":           {object: Object{ExternalName: "b"}, record: bound("a"), caller: abroad, want: found{ExternalName: "b", BoundElsewhere: home, BoundAccount: home, BoundName: "a"}},
		"OtherKeysAndALateSTS":           {object: Object{ExternalName: "a"}, record: bound("a"), caller: abroad, sts: "again", want: found{ExternalName: "a", BoundElsewhere: home, BoundAccount: home, BoundName: "a"}},
		"GoneAndSTSIsDown":               {object: Object{ExternalName: "a"}, record: bound("a"), sts: "never", fails: true},
		"DeletedAndSTSIsDown":            {object: Object{Deleting: true, DeleteAccepted: true}, record: bound("a"), sts: "never", want: found{Name: "a", BoundAccount: home, BoundName: "a"}},
		"GoneWhereSTSNeverAnswers":       {object: Object{ObservedAccount: home}, record: Record{Name: "a"}, sts: "never", fails: true},
		"LostCreateWithoutSTSAndNewKeys": {object: Object{Credentials: "new"}, record: Record{Credentials: "old", PendingCreate: pending(time.Second).PendingCreate}, sts: "never", fails: true},
		"CreatedWithoutSTSAndNewKeys":    {object: Object{Credentials: "new"}, record: Record{Credentials: "old", Name: "a"}, caller: abroad, fails: true},
		"LostCreateWithoutSTS":           {object: Object{Credentials: "old"}, record: Record{Credentials: "old", PendingCreate: pending(visible).PendingCreate}, sts: "never"},
		"BystanderGoesWithoutSTS":        {object: Object{Deleting: true}, record: anothers("a"), sts: "never", want: found{Name: "a", BoundAccount: home, BoundName: "a"}},
		"OtherKeysAndNoMemory":           {object: Object{ExternalName: "spec/addon", ObservedID: "addon", ObservedAccount: home}, caller: abroad, want: found{ExternalName: "spec/addon", BoundElsewhere: home}},
		"NamesakeBetraysOtherKeys":       {record: bound("addon"), caller: abroad, sts: "never", aws: resources{"addon": live}, want: found{BoundElsewhere: home, BoundAccount: home, BoundName: "addon"}},
		"MoveToAnotherAccount": {
			object: Object{ExternalName: "b"}, record: bound("a"), caller: abroad, aws: resources{"b": live},
			want: found{Name: "b", ExternalName: "b", Live: true, Adopted: true, BoundAccount: abroad, BoundName: "b"},
		},
		"AddonMovesByARN": {
			object: Object{ExternalName: "addon@" + abroad}, record: bound("addon"), caller: abroad, aws: resources{"addon": live},
			want: found{Name: "addon", ExternalName: "addon@" + abroad, Live: true, Adopted: true, BoundAccount: abroad, BoundName: "addon"},
		},
		"AddonMovesByNoOtherName": {
			object: Object{ExternalName: "addon2"}, record: bound("addon"), caller: abroad, aws: resources{"addon2": live},
			want: found{ExternalName: "addon2", BoundElsewhere: home, BoundAccount: home, BoundName: "addon"},
		},

		"FirstReleaseIsBoundWhenSeen": {record: Record{Name: "a"}, aws: resources{"a": live}, want: found{Name: "a", ExternalName: "a", Live: true, BoundAccount: home, BoundName: "a"}},
		"FirstReleaseIsBoundByItsARN": {object: Object{ObservedAccount: home}, record: Record{Name: "addon"}, caller: abroad, aws: resources{"addon": live}, want: found{BoundElsewhere: home, BoundName: "addon"}},
		"FirstReleaseUnderOtherKeys":  {object: Object{ObservedAccount: home}, record: Record{Name: "a"}, caller: abroad, want: found{BoundElsewhere: home, BoundName: "a"}},
		"FirstReleaseAsGatewayOwner": {
			object: Object{ObservedAccount: home}, record: Record{Name: "a"}, caller: abroad, aws: resources{"a": live},
			want: found{Name: "a", ExternalName: "a", Live: true, BoundAccount: abroad, BoundName: "a"},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			caller := cmp.Or(tc.caller, home)
			if tc.object.Region, tc.record.UID = region, us; tc.sts == "" {
				tc.object.Account = caller
			}
			at, err := Locate(t.Context(), Lookup{
				Visibility: visible,
				Parse:      parse,
				Find:       func(context.Context, Search) (string, error) { return tc.find, nil },
				Account:    func(context.Context) string { return map[string]string{"again": caller}[tc.sts] },
				Inspect: func(_ context.Context, n Name) (_ Resource, c Comparison, _ error) {
					if n.ID == "payroll" {
						c.Differs("domainName", "shop", "payroll")
					}
					return tc.aws[n.ID], c, nil
				},
				Read: func(_ context.Context, n Name) (Resource, error) {
					if n.Namesakes && n.Account != "" && n.Account != caller && tc.aws[n.ID].Presence == Live {
						return Resource{}, NamesakeError{Account: caller}
					}
					return tc.aws[n.ID], nil
				},
			}, tc.object, tc.record, now)
			if (err != nil) != tc.fails {
				t.Fatalf("want an error: %t, got %v", tc.fails, err)
			} else if tc.fails {
				return
			}
			got := found{
				Name: at.Name, ExternalName: at.ExternalName, Live: at.Presence == Live, Unknown: at.Unknown, Replaced: at.Replaced,
				Adopted: at.NewlyBound, Awaited: at.Awaited, BoundElsewhere: at.BoundElsewhere, BoundAccount: at.Record.Account,
				BoundName: at.Record.Name, Old: strings.Join(at.Record.Replaced, " "), Pending: at.Record.PendingCreate != nil,
			}
			if at.Mismatch != nil {
				got.Mismatch = at.Mismatch.Reason
			}
			if diff := gocmp.Diff(tc.want, got); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}

func TestFailedReadIsNeverAbsence(t *testing.T) {
	failure := errors.New("throttled")
	_, err := Locate(t.Context(), Lookup{
		Parse: parse,
		Read:  func(context.Context, Name) (Resource, error) { return Resource{}, failure },
	}, Object{ExternalName: "a"}, Record{Account: home, Name: "a"}, now)
	if !errors.Is(err, failure) {
		t.Errorf("want the read's error, got %v", err)
	}
}
