package salvage

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

func addonDecoder(text ...io.Reader) decoder {
	return newDecoder(io.NopCloser(io.MultiReader(text...)), &eksv1alpha1.Addon{})
}

func nameOnly(o runtime.Object) runtime.Object {
	return &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: o.(metav1.Object).GetName()}}
}

func TestSourceSalvagesEachObject(t *testing.T) {
	object := func(name, fields string) string { return `{"metadata":{"name":"` + name + `"},` + fields + `}` }
	stored := []string{object("sound", forProvider("")), object("deep", nested(9997)), object("odd", forProvider(`,"addonName":1`)), object("last", forProvider(""))}
	want := []string{
		"sound eu-west-1 ",
		"deep eu-west-1 spec.forProvider.configuration is nested more than 1000 levels deep",
		"odd eu-west-1 spec.forProvider.addonName has a value of the wrong type or form",
		"last eu-west-1 ",
	}
	var listed, watched []string
	describe := func(o runtime.Object) string {
		a := o.(*eksv1alpha1.Addon)
		return a.Name + " " + a.GetRegion() + " " + a.Annotations[annotationKey]
	}

	_, err := addonDecoder(strings.NewReader(`{"items":[` + strings.Join(stored, ",") + `]}`)).list(func(o runtime.Object) runtime.Object {
		listed = append(listed, describe(o))
		return o
	})
	must(t, err)
	events := addonDecoder(strings.NewReader(`{"type":"ADDED","object":` + strings.Join(stored, "}\n"+`{"type":"ADDED","object":`) + "}"))
	for range stored {
		_, o, err := events.Decode()
		must(t, err)
		watched = append(watched, describe(o))
	}
	if diff := cmp.Diff([][]string{want, want}, [][]string{listed, watched}); diff != "" {
		t.Errorf("listed and watched: -want, +got:\n%s", diff)
	}
}

const twoItems = `{"apiVersion":"v1","items":[{"metadata":{"name":"a","uid":"1"}},{"metadata":{"name":"b"}}],"other":{"items":[1]},"metadata":{"continue":"c","resourceVersion":"7"}}`

func TestListKeepsWhatIsTrimmed(t *testing.T) {
	list, err := addonDecoder(iotest.OneByteReader(strings.NewReader(twoItems))).list(nameOnly)
	must(t, err)
	want := []runtime.Object{
		&metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: "b"}},
	}
	if diff := cmp.Diff(want, list.Items) + cmp.Diff(metav1.ListMeta{Continue: "c", ResourceVersion: "7"}, list.ListMeta); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

// A cache would take the objects that are missing for deleted.
func TestListThatIsCutShortIsNoList(t *testing.T) {
	for end := range len(twoItems) {
		if _, err := addonDecoder(strings.NewReader(twoItems[:end])).list(nameOnly); err == nil {
			t.Errorf("want an error for %s", twoItems[:end])
		}
	}
	if _, err := addonDecoder(strings.NewReader(`{"items":{}}`)).list(nameOnly); err == nil {
		t.Error("want an error for items that are no array")
	}
}

func TestWatchGetsEachEventBeforeTheStreamEnds(t *testing.T) {
	const event = `{"type":"ADDED","object":{` + addon + `}}`
	for name, tc := range map[string]struct {
		rest io.Reader
		want error
	}{
		"Closed":   {strings.NewReader("\n"), io.EOF},
		"CutShort": {strings.NewReader(event[:20]), io.ErrUnexpectedEOF},
		"Broken":   {iotest.ErrReader(io.ErrClosedPipe), io.ErrClosedPipe},
	} {
		t.Run(name, func(t *testing.T) {
			events := addonDecoder(strings.NewReader(event+"\n"+event), tc.rest)
			for _, want := range []error{nil, nil, tc.want} {
				if _, _, err := events.Decode(); err != want { //nolint:errorlint // client-go compares them so.
					t.Errorf("want %v, got %v", want, err)
				}
			}
		})
	}
}

// The code tells an informer to list again.
func TestWatchPassesOnTheServersError(t *testing.T) {
	eventType, o, err := addonDecoder(strings.NewReader(`{"type":"ERROR","object":{"status":"Failure","reason":"Expired","code":410}}`)).Decode()
	must(t, err)
	want := watch.Event{Type: watch.Error, Object: &metav1.Status{Status: metav1.StatusFailure, Reason: metav1.StatusReasonExpired, Code: 410}}
	if diff := cmp.Diff(want, watch.Event{Type: eventType, Object: o}); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}
