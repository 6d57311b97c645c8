package api

import (
	"reflect"
	"slices"
	"testing"

	"github.com/fetchmill/fetchmill/internal/options"
)

// allGiven returns the options that a request sets if it has every field.
func allGiven[Request any](t *testing.T) []options.Name {
	var request Request
	given := 0
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Request]()) {
		switch value := reflect.ValueOf(&request).Elem().FieldByIndex(field.Index); value.Kind() {
		case reflect.Pointer:
			value.Set(reflect.New(field.Type.Elem()))
		case reflect.Map:
			value.Set(reflect.MakeMap(field.Type))
		default:
			continue
		}
		given++
	}
	names := options.Of(&request).Names()
	if len(names) != given {
		t.Errorf("%T has %d fields, of which %d are named after an option", request, given, len(names))
	}
	return names
}

func TestRequestsSetTheOptionsWithinTheirReach(t *testing.T) {
	if got := allGiven[FetchOptions](t); !slices.Equal(got, options.OfFetch()) {
		t.Errorf("a fetch sets\n%v, and should set\n%v", got, options.OfFetch())
	}
	if got := allGiven[BatchOptions](t); !slices.Equal(got, options.OfBatch()) {
		t.Errorf("a batch sets\n%v, and should set\n%v", got, options.OfBatch())
	}
}
