package plantest

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"
	"time"
)

// SurvivesForgedMemory fails the test if plan panics on a memory that a tenant could write.
// It sets each field of a real memory to extreme values, one at a time.
func SurvivesForgedMemory[M any](t *testing.T, memory M, plan func(M)) {
	t.Helper()
	forge(reflect.ValueOf(&memory).Elem(), func() {
		text, err := json.Marshal(memory)
		var forged M
		if err != nil || json.Unmarshal(text, &forged) != nil {
			t.Fatalf("the memory does not survive JSON: %s", text)
		}
		defer func() {
			if cause := recover(); cause != nil {
				t.Errorf("%s causes a panic: %v", text, cause)
			}
		}()
		plan(forged)
	})
}

// forge calls try once for each extreme value of each field, and then restores the field.
func forge(v reflect.Value, try func()) {
	var extremes []any
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		extremes = []any{time.Unix(0, 0), time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)}
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			forge(field, try)
		}
		return
	case v.CanInt():
		extremes = []any{-1, 64, math.MinInt64, math.MaxInt64}
	case v.Kind() == reflect.String:
		extremes = []any{"forged"}
	case v.Kind() == reflect.Bool:
		extremes = []any{true}
	case v.Kind() == reflect.Slice:
		extremes = []any{reflect.MakeSlice(v.Type(), 2, 2).Interface()}
	}

	original := reflect.ValueOf(v.Interface())
	defer v.Set(original)
	v.SetZero()
	try()
	for _, value := range extremes {
		v.Set(reflect.ValueOf(value).Convert(v.Type()))
		try()
	}
}
