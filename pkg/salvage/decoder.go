package salvage

import (
	"encoding/json"
	"fmt"
	"io"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/watch"
)

// A decoder reads the objects of one type from a list, or as a watch.Decoder from a watch.
type decoder struct {
	stream     io.Closer
	text       *json.Decoder
	objectType reflect.Type
}

func newDecoder(stream io.ReadCloser, example runtime.Object) decoder {
	return decoder{stream: stream, text: json.NewDecoder(&shallowReader{text: stream}), objectType: reflect.TypeOf(example).Elem()}
}

func (d decoder) Close() { _ = d.stream.Close() } // It is only read.

func (d decoder) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type   watch.EventType
		Object json.RawMessage
	}
	if err := d.text.Decode(&event); err != nil {
		// Unwrapped, as client-go tells the end of a watch by it.
		return "", nil, err
	}
	if event.Type == watch.Error {
		status := &metav1.Status{}
		return event.Type, status, utiljson.Unmarshal(event.Object, status)
	}
	o, err := d.object(event.Object)
	return event.Type, o, err
}

func (d decoder) list(trim func(runtime.Object) runtime.Object) (*internalversion.List, error) {
	list := &internalversion.List{}
	var raw json.RawMessage
	item := func() error {
		if err := d.text.Decode(&raw); err != nil {
			return err
		}
		o, err := d.object(raw)
		if err == nil {
			list.Items = append(list.Items, trim(o))
		}
		return err
	}
	return list, d.each('{', func() error {
		switch field, err := d.text.Token(); {
		case err != nil:
			return err
		case field == "items":
			return d.each('[', item)
		case field == "metadata":
			return d.text.Decode(&list.ListMeta)
		default:
			return d.text.Decode(&raw)
		}
	})
}

// each has read consume every member of an object or array. One that is cut short is an error.
func (d decoder) each(open json.Delim, read func() error) error {
	token, err := d.text.Token()
	if err == nil && token != open {
		return fmt.Errorf("the API server's list lacks a %v", open)
	}
	for err == nil && d.text.More() {
		err = read()
	}
	if err == nil {
		_, err = d.text.Token()
	}
	return err
}

func (d decoder) object(raw json.RawMessage) (runtime.Object, error) {
	if o := d.newObject(); !tooDeep(raw) && utiljson.Unmarshal(raw, o) == nil {
		return o, nil
	}
	salvaged, err := object(raw, d.objectType)
	if err != nil {
		return nil, err
	}
	o := d.newObject()
	return o, utiljson.Unmarshal(salvaged, o)
}

func (d decoder) newObject() runtime.Object {
	return reflect.New(d.objectType).Interface().(runtime.Object) //nolint:forcetypeassert // It has the example's type.
}
