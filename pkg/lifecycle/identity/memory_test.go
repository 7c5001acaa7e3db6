package identity

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

const (
	ourMemory   = `{"v":1,"uid":"uid-ours","name":"a"}`
	laterMemory = `{"v":1,"uid":"uid-ours","revision":1,"name":"b"}`
	theirMemory = `{"v":1,"uid":"uid-theirs","region":"eu-west-1","name":"a"}`
)

func annotations(memory, externalName string) map[string]string {
	all := map[string]string{}
	for key, value := range map[string]string{v1alpha1.AnnotationKeyMemory: memory, meta.AnnotationKeyExternalName: externalName} {
		if value != "" {
			all[key] = value
		}
	}
	return all
}

func objectWith(memory, externalName, mirror string) *eksv1alpha1.Addon {
	o := &eksv1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{UID: us, Annotations: annotations(memory, externalName)}}
	o.Spec.ForProvider.Region, o.Status.Memory = region, mirror
	return o
}

func TestOvertaken(t *testing.T) {
	revision := func(uid string, n int) string { return fmt.Sprintf(`{"v":1,"uid":%q,"revision":%d}`, uid, n) }
	for live, want := range map[string]bool{
		revision(us, 3): true, revision(us, 2): false, revision(us, 1): false, revision(them, 3): false, "": false, `{"v":1}`: false, "spoilt": false,
	} {
		if got := Overtaken(objectWith(revision(us, 2), "", ""), objectWith(live, "", "")); got != want {
			t.Errorf("%s: want %t, got %t", live, want, got)
		}
	}
}

func TestLoad(t *testing.T) {
	restored := Record{Name: "a", Region: region, Match: NeverMatched, RestoredFrom: []string{them}, Bystander: Bystander{Owner: them}}
	cases := map[string]struct {
		memory, externalName, mirror string
		want                         Record
		fails                        bool
	}{
		"None":                 {},
		"Ours":                 {memory: ourMemory, want: Record{Name: "a"}},
		"Restored":             {memory: theirMemory, externalName: "a", want: restored},
		"RestoredAfterACreate": {memory: `{"v":1,"uid":"uid-theirs","region":"eu-west-1","name":"a","match":"yes"}`, externalName: "a", want: restored},
		"RestoredInAReplacement": {
			memory: `{"v":1,"uid":"uid-theirs","name":"a","match":"yes","successor":{"name":"b"}}`, externalName: "a",
			want: Record{Name: "a", Match: Matched, RestoredFrom: []string{them}, Bystander: Bystander{Owner: them}, Relatives: Relatives{Successor: &Successor{Relative: Relative{Name: "b"}}}},
		},
		"EarlierReleaseCreatedIt":           {memory: `{"v":1,"uid":"uid-ours","name":"a","createdAt":"2026-03-01T12:00:00Z"}`, want: Record{Name: "a", CreatedAt: now, Match: Matched}},
		"EarlierReleaseAdoptedACertificate": {memory: `{"v":1,"uid":"uid-ours","name":"arn:aws:acm:a"}`, want: Record{Name: "arn:aws:acm:a", Match: Matched}},
		"EarlierReleaseSawAMismatch":        {memory: `{"v":1,"uid":"uid-ours","name":"arn:aws:acm:a","kind":{"mismatch":"x"}}`, want: Record{Name: "arn:aws:acm:a", Match: NeverMatched}},
		"CopiedWithoutAName":                {memory: theirMemory},
		"RestoredAndThenUnnamed":            {memory: theirMemory, mirror: theirMemory, want: restored},
		"CopiedToOtherRegion":               {memory: `{"v":1,"uid":"uid-theirs","region":"us-east-1","name":"a"}`, externalName: "a"},
		"Reset":                             {memory: `{"v":1}`, externalName: "a"},
		"NewerFormat":                       {memory: `{"v":2,"uid":"uid-ours","name":"a"}`, fails: true},
		"NotJSON":                           {memory: "a", fails: true},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got, err := Load[struct{}](objectWith(tc.memory, tc.externalName, tc.mirror))
			if (err != nil) != tc.fails {
				t.Errorf("want an error: %t, got %v", tc.fails, err)
			}
			tc.want.Format, tc.want.UID = 1, us
			if diff := cmp.Diff(tc.want, got.Record); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}

// TestStoredForm has every key of the format. None may be renamed or dropped.
func TestLoadMarksAnEarlierReleasesEmptyNames(t *testing.T) {
	const marked = `{"checked":true,"ignored":true,"retryToken":"earlier"}`
	for kind, want := range map[string]string{
		`{"renewal":{"begun":true}}`:                               marked,
		`{"renewal":{"begun":true},"emptyNames":{"checked":true}}`: `{"checked":true}`,
		`{"renewal":{"begun":false}}`:                              "",
		`{}`:                                                       "",
	} {
		o := objectWith(`{"v":1,"uid":"uid-ours","name":"a","kind":`+kind+`}`, "", "")
		o.Annotations[meta.AnnotationKeyReconcileRequestedAt] = "earlier"
		got, err := Load[map[string]json.RawMessage](o)
		if err != nil || string(got.Kind["emptyNames"]) != want {
			t.Errorf("%s: want %s, got %s and error %v", kind, want, got.Kind["emptyNames"], err)
		}
	}
}

func TestStoredForm(t *testing.T) {
	const (
		at     = `"2026-03-01T12:00:00Z"`
		stored = `{"v":1,"uid":"uid-ours","revision":2,"inherited":["x"],"account":"111111111111","region":"eu-west-1","name":"a","match":"yes","replaced":["old"],"createdAt":` + at +
			`,"doubt":{"at":` + at + `,"request":"r","target":"t"},"retryToken":"1","tags":["j","k"],"unseenTags":["j"],"droppedTags":{"k":` + at + `}` +
			`,"bystander":{"owner":"x","here":true,"ownerGoneAt":` + at + `},"takeover":{"from":["x"],"at":` + at + `,"retryToken":"1"}` +
			`,"heirWait":{"since":` + at + `,"over":true},"pins":{"vpcId":{"query":"q","values":["v"]}},"kind":7}`
	)
	o := objectWith(stored, "", "")
	if m, err := Load[int](o); err != nil || !m.IsStored(o) {
		t.Errorf("the memory does not read back whole: %+v, %v", m, err)
	}
}

func TestFieldsOfANewerReleaseAreKept(t *testing.T) {
	type kind struct {
		Count int64 `json:"count,omitempty"`
		Flag  bool  `json:"flag,omitempty"`
	}
	const stored = `{"v":1,"uid":"uid-ours","name":"a","match":"yes","newer":[1],"retired":[{"name":"old","newer":2}],"kind":{"flag":true,"newer":9007199254740993}}`
	cases := map[string]struct {
		edit func(*Memory[kind])
		want string
	}{
		"Unchanged": {func(*Memory[kind]) {}, stored},
		"Changed": {
			func(m *Memory[kind]) { m.Kind = kind{Count: 9007199254740995} },
			`{"v":1,"uid":"uid-ours","revision":1,"name":"a","match":"yes","newer":[1],"retired":[{"name":"old","newer":2}],"kind":{"count":9007199254740995,"newer":9007199254740993}}`,
		},
		"MovedToAnotherResource": {
			func(m *Memory[kind]) {
				*m = Memory[kind]{Record: Record{Format: 1, UID: us, Name: "b", Left: []string{"a"}}}
			},
			`{"v":1,"uid":"uid-ours","revision":1,"name":"b","left":["a"]}`,
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			o := objectWith(stored, "a", "")
			m, err := Load[kind](o)
			tc.edit(&m)
			if err := errors.Join(err, m.Annotate(o)); err != nil {
				t.Fatal(err)
			}
			var want, got any
			if err := errors.Join(kjson.Unmarshal([]byte(tc.want), &want), kjson.Unmarshal([]byte(o.Annotations[v1alpha1.AnnotationKeyMemory]), &got)); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
			if again, _ := Load[kind](o); !again.IsStored(o) {
				t.Error("the memory would be saved again")
			}
		})
	}
}

func TestRestored(t *testing.T) {
	deleted := func(o metav1.Object) { o.SetDeletionTimestamp(&metav1.Time{Time: now}) }
	observed := func(o metav1.Object) { o.(*eksv1alpha1.Addon).Status.AtProvider.ID = "a" }
	paused := func(o metav1.Object) {
		meta.AddAnnotations(o, map[string]string{meta.AnnotationKeyReconciliationPaused: "true"})
	}
	cases := map[string]struct {
		object *eksv1alpha1.Addon
		edit   func(metav1.Object)
		// What the object has afterwards.
		memory, externalName string
		finalizer            bool
	}{
		"New":                  {object: objectWith("", "", "")},
		"Replaced":             {object: objectWith("", "", ourMemory), memory: ourMemory, externalName: "a", finalizer: true},
		"ReplacedWithAName":    {object: objectWith("", "b", ourMemory), memory: ourMemory, externalName: "b", finalizer: true},
		"ReplacedByABackup":    {object: objectWith(theirMemory, "a", ourMemory), memory: ourMemory, externalName: "a", finalizer: true},
		"AppliedWithOldMemory": {object: objectWith(ourMemory, "a", laterMemory), memory: laterMemory, externalName: "a", finalizer: true},
		"MirrorLagsBehind":     {object: objectWith(laterMemory, "b", ourMemory), memory: laterMemory, externalName: "b", finalizer: true},
		"FirstReleaseReplaced": {object: objectWith("", "a", ""), edit: observed, externalName: "a", finalizer: true},
		"ReplacedAndPaused":    {object: objectWith("", "", ourMemory), edit: paused, memory: ourMemory, externalName: "a", finalizer: true},
		"LetGoWhilePaused":     {object: objectWith(ourMemory, "a", ourMemory), edit: paused, memory: ourMemory, externalName: "a"},
		"Reset":                {object: objectWith(`{"v":1}`, "a", ourMemory), memory: `{"v":1}`, externalName: "a", finalizer: true},
		"Spoilt":               {object: objectWith("x", "a", ourMemory), memory: "x", externalName: "a", finalizer: true},
		"SpoiltAndDeleted":     {object: objectWith("x", "a", ourMemory), edit: deleted, memory: ourMemory, externalName: "a"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if tc.edit != nil {
				tc.edit(tc.object)
			}
			before := tc.object.DeepCopy()
			got, changed := Restored(tc.object)
			notPause := cmpopts.IgnoreMapEntries(func(key, _ string) bool { return key == meta.AnnotationKeyReconciliationPaused })
			if diff := cmp.Diff(annotations(tc.memory, tc.externalName), got.Annotations, notPause); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
			if has := meta.FinalizerExists(&got, managed.FinalizerName); has != tc.finalizer {
				t.Errorf("the finalizer: want %t, got %t", tc.finalizer, has)
			}
			if want := tc.finalizer || !cmp.Equal(before.Annotations, got.Annotations); changed != want || !cmp.Equal(before, tc.object) {
				t.Errorf("want changed %t and the object as it was, got %t and %v", want, changed, tc.object.ObjectMeta)
			}
		})
	}
}

func TestMirrorKeepsTheLastGoodMemory(t *testing.T) {
	for annotation, want := range map[string]string{ourMemory: ourMemory, "": theirMemory, `{"v":2}`: theirMemory} {
		if got := Mirror(objectWith(annotation, "", theirMemory)); got != want {
			t.Errorf("with the annotation %q: want %s, got %s", annotation, want, got)
		}
	}
}

func TestCopyIsNotMirrored(t *testing.T) {
	if got := Mirror(objectWith(theirMemory, "", "")); got != "" {
		t.Errorf("want nothing, or the next pass would inherit it; got %s", got)
	}
}

func TestRevisionCountsChanges(t *testing.T) {
	o := objectWith(`{"v":1}`, "", laterMemory)
	for i, step := range []struct {
		name string
		want int64
	}{{"a", 2}, {"a", 2}, {"b", 3}} {
		if err := (Memory[int]{Record: Record{Format: 1, UID: us, Name: step.name}}).Annotate(o); err != nil {
			t.Fatal(err)
		}
		if m, _ := Load[int](o); m.Revision != step.want {
			t.Errorf("step %d: want revision %d, got %d", i, step.want, m.Revision)
		}
	}
}
