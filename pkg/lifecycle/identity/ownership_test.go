package identity

import (
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

const (
	them    = "uid-theirs"
	someARN = "arn:a"
)

// summary spells a permit as the tables below do.
func summary(p Permit) string {
	var words []string
	for word, granted := range map[string]bool{
		"create": p.Create, "update": p.Update, "delete": p.Delete, "claim": p.Claim, "unclaim": p.Unclaim,
		"go": p.Release, "wait": p.Waiting, "donor": p.Donor != nil, "heir": p.Heir != nil,
	} {
		if granted {
			words = append(words, word)
		}
	}
	if p.Hold != nil {
		words = append(words, string(p.Hold.Reason))
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

var config = xpv2.ProviderConfigReference{Kind: "ClusterProviderConfig", Name: "default"}

func fullControl() Object {
	return Object{NamespacedName: types.NamespacedName{Namespace: "team", Name: "second"}, KubectlName: "eksaddon", Config: config, MayUpdate: true, MayDelete: true}
}

// peer returns an object beside the one under test, which owns the resource, after some edits.
func peer(edits ...func(*Peer)) Peer {
	p := Peer{
		NamespacedName: types.NamespacedName{Namespace: "team", Name: "first"}, UID: them, Config: config,
		Resource: someARN, Ownership: v1alpha1.OwnershipOwner, MayUpdate: true, MayDelete: true,
	}
	for _, edit := range edits {
		edit(&p)
	}
	return p
}

func deleting(p *Peer)       { p.Deleting = true }
func orphaning(p *Peer)      { p.MayDelete = false }
func observing(p *Peer)      { p.MayUpdate, p.MayDelete = false, false }
func notOwner(p *Peer)       { p.Ownership = v1alpha1.OwnershipNone }
func fromOutside(p *Peer)    { p.Ownership = v1alpha1.OwnershipOtherAccount }
func notUpgraded(p *Peer)    { p.Ownership = "" }
func otherNamespace(p *Peer) { p.Namespace = "tenant" }
func otherConfig(p *Peer)    { p.Config.Name = "other" }
func mismatched(p *Peer)     { p.Mismatched = true }
func movedOn(p *Peer)        { p.Resource = "arn:b" }

func tagged(edits ...func(*Peer)) Peers  { return Peers{Tagged: new(peer(edits...))} }
func showing(edits ...func(*Peer)) Peers { return Peers{Showing: []Peer{peer(edits...)}} }

// located returns the location of a bound resource with a tag, which may be "".
func located(tag string, r Record) Location {
	r.UID, r.Name, r.Account = us, "a", home
	at := Location{Resource: taggedBy(tag), Name: "a", Account: home, Record: r}
	at.ARN = someARN
	return at
}

func TestJudge(t *testing.T) {
	var (
		owned    = Record{Name: "a", Match: Matched}
		beside   = Record{Name: "a", Match: Matched, Bystander: Bystander{Owner: them, Here: true}}
		afar     = Record{Name: "a", Match: Matched, Bystander: Bystander{Owner: them}}
		restored = Record{Name: "a", Match: Matched, Bystander: Bystander{Owner: them}, RestoredFrom: []string{them}}
		never    = Record{Name: "a", Match: NeverMatched}
		pending  = Record{PendingCreate: &PendingCreate{At: now}}
		mismatch = Mismatchf(v1alpha1.ReasonImmutableField, "b", "is in prod")

		with = func(at Location, edit func(*Location)) Location { edit(&at); return at }

		misnamed  = func(at *Location) { at.Mismatch = mismatch }
		mistyped  = func(at *Location) { at.Unknown = true }
		unmatched = func(at *Location) { at.Unmatched = mismatch }
		spokes    = func(at *Location) { at.OwnerAccount = abroad }

		namesOwner = func(o *Object) { o.TakeOverFrom = them }
		hadIt      = func(o *Object) { o.Owned = []string{someARN} }
	)
	cases := map[string]struct {
		at     Location
		peers  Peers
		object func(*Object)
		// alive is the permit of an object that is not being deleted. deleted is that of one
		// which is, and has waited for an heir.
		alive, deleted string
		bystander      Bystander
	}{
		"OtherAccount":            {at: Location{BoundElsewhere: home, Record: owned}, alive: "AccountMismatch", deleted: "AccountMismatch"},
		"OtherAccountAsBystander": {at: Location{BoundElsewhere: home, Record: beside}, alive: "AccountMismatch", deleted: "go", bystander: beside.Bystander},
		"OtherAccountMidCreate":   {at: Location{BoundElsewhere: home, Record: pending}, alive: "AccountMismatch", deleted: "AccountMismatch"},

		"NameNotTheSpecs":         {at: Location{Mismatch: mismatch}, alive: "ImmutableField", deleted: "go"},
		"NameNotTheSpecsAndBound": {at: with(located(us, owned), misnamed), alive: "ImmutableField", deleted: "ImmutableField"},
		"Mistyped":                {at: with(located(us, owned), mistyped), alive: "NotFound", deleted: "NotFound"},
		"MistypedAsBystander":     {at: with(located(them, beside), mistyped), peers: tagged(), alive: "NotFound", deleted: "go", bystander: beside.Bystander},
		"ImportOfNothing":         {at: Location{Unknown: true}, alive: "NotFound", deleted: "go"},

		"NeverMatched":             {at: with(located("", never), unmatched), alive: "ImmutableField", deleted: "go"},
		"OnlyMemorySaysMatched":    {at: with(located("", owned), unmatched), alive: "ImmutableField", deleted: "ImmutableField"},
		"NeverMatchedWithOurTag":   {at: with(located(us, never), unmatched), alive: "ImmutableField", deleted: "go"},
		"NeverMatchedAndTakenOver": {at: with(located(them, never), unmatched), object: namesOwner, alive: "ImmutableField", deleted: "go"},

		"SpokesAttachment":             {at: with(located("", owned), spokes), alive: "update", deleted: "go"},
		"SpokesAttachmentWithOurTag":   {at: with(located(us, owned), spokes), alive: "update", deleted: "go"},
		"SpokesObjectIsHere":           {at: with(located(us, owned), spokes), peers: showing(observing, notOwner), alive: "OwnedByAnother", deleted: "go", bystander: beside.Bystander},
		"SpokesAttachmentIsSeenTwice":  {at: with(located(us, owned), spokes), peers: showing(fromOutside), alive: "update", deleted: "go"},
		"AttachmentOfAnUnknownAccount": {at: with(located("", owned), func(at *Location) { at.OwnerAccount, at.Account, at.Record.Account = abroad, "", "" }), alive: "update", deleted: "AWSUnavailable"},

		"OurTag":                {at: located(us, owned), alive: "update", deleted: "delete"},
		"BystanderHasTakenOver": {at: located(us, beside), alive: "update", deleted: "delete"},
		"OurTagUnderOrphan":     {at: located(us, owned), object: func(o *Object) { o.MayDelete = false }, alive: "update", deleted: "go unclaim"},

		"TagOfAnObjectHere":          {at: located(them, owned), peers: tagged(), alive: "OwnedByAnother", deleted: "go", bystander: beside.Bystander},
		"AnOwnerHereAlwaysWins":      {at: located(them, restored), peers: tagged(observing), object: namesOwner, alive: "OwnedByAnother", deleted: "go", bystander: beside.Bystander},
		"OwnerHandsOver":             {at: located(them, beside), peers: tagged(deleting), alive: "claim donor wait", deleted: "go", bystander: beside.Bystander},
		"OwnerOrphans":               {at: located(them, beside), peers: tagged(deleting, orphaning), alive: "OwnedByAnother", deleted: "go", bystander: beside.Bystander},
		"NoHeirInAnotherNamespace":   {at: located(them, beside), peers: tagged(deleting, otherNamespace), alive: "OwnedByAnother", deleted: "go", bystander: beside.Bystander},
		"NoHeirWithAnotherConfig":    {at: located(them, beside), peers: tagged(deleting, otherConfig), alive: "OwnedByAnother", deleted: "go", bystander: beside.Bystander},
		"LeftoverTag":                {at: located(them, afar), peers: tagged(movedOn), object: namesOwner, alive: "claim wait", deleted: "claim wait", bystander: afar.Bystander},
		"HeirsStatusLags":            {at: located(them, owned), peers: tagged(movedOn), alive: "OwnedByAnother", deleted: "go", bystander: beside.Bystander},
		"LeftoverTagOfAnotherTenant": {at: located(them, beside), peers: tagged(movedOn, otherNamespace), object: namesOwner, alive: "OwnedByAnother", deleted: "go", bystander: beside.Bystander},

		"TagOfNoObjectHere":     {at: located(them, owned), alive: "ManagedElsewhere", deleted: "go", bystander: afar.Bystander},
		"OwnerHereHasGone":      {at: located(them, beside), alive: "ManagedElsewhere", deleted: "go", bystander: afar.Bystander},
		"Restored":              {at: located(them, restored), alive: "ManagedElsewhere", deleted: "go", bystander: afar.Bystander},
		"TakeOver":              {at: located(them, afar), object: namesOwner, alive: "claim wait", deleted: "claim wait", bystander: afar.Bystander},
		"TakeOverFromAnother":   {at: located(them, afar), object: func(o *Object) { o.TakeOverFrom = "uid-earlier" }, alive: "ManagedElsewhere", deleted: "go", bystander: afar.Bystander},
		"TakeOverWithoutUpdate": {at: located(them, afar), object: func(o *Object) { o.TakeOverFrom, o.MayUpdate = them, false }, alive: "ManagedElsewhere", deleted: "ManagedElsewhere", bystander: afar.Bystander},
		"OurTagDoesNotShowYet":  {at: located(them, owned), object: func(o *Object) { o.JustTagged = true }, alive: "wait", deleted: "wait"},

		"NoTag":                     {at: located("", owned), alive: "update", deleted: "delete"},
		"NoTagAndRestored":          {at: located("", restored), alive: "ManagedElsewhere", deleted: "go", bystander: afar.Bystander},
		"NoTagRestoredAndTakenOver": {at: located("", restored), object: namesOwner, alive: "update", deleted: "go"},
		"NoTagAndAWrongImport":      {at: located("", owned), peers: showing(otherNamespace, notOwner, mismatched), object: hadIt, alive: "update", deleted: "delete"},
		"NoTagAndAnObserver":        {at: located("", owned), peers: showing(observing, notOwner), alive: "update", deleted: "delete"},
		"NoTagAndAnEarlierManager":  {at: located("", owned), peers: showing(otherNamespace), alive: "OwnedByAnother", deleted: "go", bystander: beside.Bystander},
		"NoTagAndALaterManager":     {at: located("", owned), peers: showing(otherNamespace, notOwner), object: hadIt, alive: "update", deleted: "go"},
		"NoTagAndBothFromARelease":  {at: located("", owned), peers: showing(notUpgraded), object: hadIt, alive: "update", deleted: "go heir"},
		"NoTagAndTheManagerIsGoing": {at: located("", owned), peers: showing(deleting), alive: "donor update", deleted: "go"},

		"Gone":                  {at: Location{ExternalName: "a", Record: owned}, alive: "create", deleted: "go"},
		"GoneAndWasAnothers":    {at: Location{ExternalName: "a", Record: beside}, alive: "NotFound", deleted: "go", bystander: beside.Bystander},
		"GoneAndNeverMatched":   {at: Location{ExternalName: "a", Record: never}, alive: "NotFound", deleted: "go"},
		"BystanderNamedBySpec":  {at: Location{ExternalName: "a", Given: Name{Redundant: true}, Record: afar}, alive: "create", deleted: "go", bystander: afar.Bystander},
		"BystanderWithoutAName": {at: Location{Record: beside}, alive: "create", deleted: "go", bystander: beside.Bystander},
		"NotShownYet":           {at: Location{Awaited: true, Record: owned}, alive: "wait", deleted: "wait"},
		"CreatePending":         {at: Location{Record: pending}, alive: "create wait", deleted: "wait"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			o := fullControl()
			if tc.object != nil {
				tc.object(&o)
			}
			p := Judge(o, tc.at, tc.peers, now)
			if got := summary(p); got != tc.alive {
				t.Errorf("want %q, got %q", tc.alive, got)
			}
			if diff := cmp.Diff(tc.bystander, p.Record.Bystander); diff != "" {
				t.Errorf("the bystander: -want, +got:\n%s", diff)
			}

			o.Deleting, tc.at.Record.HeirWait = true, HeirWait{Since: now.Add(-heirWait), Over: true}
			p = Judge(o, tc.at, tc.peers, now)
			if got := summary(p); got != tc.deleted {
				t.Errorf("being deleted: want %q, got %q", tc.deleted, got)
			}
			if p.Hold != nil && !strings.Contains(p.Hold.Message, letGo) {
				t.Errorf("the hold does not say how to let go: %s", p.Hold.Message)
			}
		})
	}
}

func TestOwnerWaitsForAnHeir(t *testing.T) {
	const namesIt = "WaitingForDependency heir wait"
	naming := func(edits ...func(*Peer)) Peers { return Peers{Naming: []Peer{peer(append(edits, notOwner)...)}} }
	over := func(age time.Duration) HeirWait { return HeirWait{Since: now.Add(-age), Over: true} }
	cases := map[string]struct {
		wait     HeirWait
		peers    Peers
		accepted bool
		want     string
		recheck  time.Duration
	}{
		"JustDeleted":      {want: "wait", recheck: heirWait},
		"Waiting":          {wait: HeirWait{Since: now.Add(-4 * time.Second)}, want: "wait", recheck: 6 * time.Second},
		"LooksOnceMore":    {wait: HeirWait{Since: now.Add(-heirWait)}, want: "wait", recheck: nextLook},
		"NoHeir":           {wait: over(heirWait), want: "delete"},
		"Heir":             {wait: over(time.Hour), peers: naming(), want: namesIt},
		"HeirHasTakenOver": {wait: over(time.Hour), peers: showing(), want: namesIt},
		"HeirIsTooLate":    {wait: over(time.Hour), peers: naming(), accepted: true, want: "delete"},
		"HeirIsDeleted":    {wait: over(heirWait), peers: naming(deleting), want: "delete"},
		"HeirOnlyObserves": {wait: over(heirWait), peers: naming(observing), want: "delete"},
		"AnotherConfig":    {wait: over(heirWait), peers: naming(otherConfig), want: "delete"},
		"AnotherNamespace": {wait: over(heirWait), peers: showing(otherNamespace), want: "delete"},
		"LateDependency":   {wait: over(time.Minute), peers: Peers{MayBeNaming: []Peer{peer(notOwner)}}, want: namesIt},
		"ItNeverResolves":  {wait: over(24 * time.Hour), peers: Peers{MayBeNaming: []Peer{peer(notOwner)}}, want: namesIt},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			o := fullControl()
			o.Deleting, o.DeleteAccepted = true, tc.accepted
			p := Judge(o, located(us, Record{Match: Matched, HeirWait: tc.wait}), tc.peers, now)
			if got := summary(p); got != tc.want || p.Recheck != tc.recheck {
				t.Errorf("want %q and a recheck in %s, got %q and %s", tc.want, tc.recheck, got, p.Recheck)
			}
			if p.Hold != nil && !strings.Contains(p.Hold.Message, "team/first") {
				t.Errorf("the hold does not name the heir: %s", p.Hold.Message)
			}
			if p.Replace != p.Delete {
				t.Errorf("the relatives may be deleted: %t, and the resource: %t", p.Replace, p.Delete)
			}
		})
	}
}

func TestRelativesAfterTheResourceHasGoneToAnother(t *testing.T) {
	o := fullControl()
	o.Deleting = true
	if !Judge(o, located(them, Record{Match: Matched}), tagged(), now).Replace {
		t.Error("an owner that has handed over cannot delete its relatives")
	}
	if Judge(o, located(them, Record{Match: Matched}), Peers{}, now).Replace {
		t.Error("an owner may delete the relatives that another cluster has taken over")
	}
}

func TestTakeOverCommand(t *testing.T) {
	for tag, want := range map[string]string{
		them:          "run: kubectl annotate eksaddon second -n team --overwrite steady.crossplane.io/take-over-from=" + them,
		"x; rm -rf /": "annotation to the value of that tag",
	} {
		if got := Judge(fullControl(), located(tag, Record{Match: Matched}), Peers{}, now).Hold.Message; !strings.HasSuffix(got, want) {
			t.Errorf("want a message that ends in %q, got %q", want, got)
		}
	}
}

func TestCompared(t *testing.T) {
	var agrees, differs, undecided Comparison
	differs.Differs("vpcId", "vpc-1", "vpc-2")
	undecided.Undecided(*Mismatchf(v1alpha1.ReasonNoMatch, "a", "waits"))
	cases := map[string]struct {
		before             Match
		comparison         Comparison
		tag                string
		deleting, observes bool
		want               Match
	}{
		"Agrees":                    {before: NeverMatched, comparison: agrees, want: Matched},
		"Differs":                   {before: NeverMatched, comparison: differs, want: NeverMatched},
		"Unresolved":                {before: NeverMatched, comparison: undecided, want: NeverMatched},
		"Observes":                  {before: NeverMatched, comparison: agrees, observes: true, want: MatchedForNow},
		"ObservedAndThenDiffers":    {before: MatchedForNow, comparison: differs, want: NeverMatched},
		"ObservedAndThenUnresolved": {before: MatchedForNow, comparison: undecided, want: NeverMatched},
		"DeletingAdoptsNothing":     {before: NeverMatched, comparison: agrees, deleting: true, want: NeverMatched},
		"DeletingKnowsItsOwnTag":    {before: NeverMatched, comparison: agrees, deleting: true, tag: us, want: Matched},
		"EarlierReleaseAgrees":      {comparison: agrees, deleting: true, want: Matched},
		"EarlierReleaseDiffers":     {comparison: differs, tag: us, want: NeverMatched},
		"EarlierReleaseUnresolved":  {comparison: undecided},
	}
	for name, tc := range cases {
		if got := located(tc.tag, Record{Match: tc.before}).Compared(tc.comparison, Object{Deleting: tc.deleting, MayUpdate: !tc.observes}).Record.Match; got != tc.want {
			t.Errorf("%s: want %q, got %q", name, tc.want, got)
		}
	}
}
