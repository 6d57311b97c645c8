package options

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// fields are those of jobs.Options that hold an option, in their order.
var fields = slices.DeleteFunc(reflect.VisibleFields(reflect.TypeFor[jobs.Options]()), func(f reflect.StructField) bool {
	return f.Anonymous
})

func nameOf(field reflect.StructField) Name {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return Name(key)
}

// All returns the name of every option.
func All() []Name {
	names := make([]Name, len(fields))
	for i, field := range fields {
		names[i] = nameOf(field)
	}
	return names
}

// Patch is the options that a user has named, to be laid over those of a batch, a server or a page. The zero value changes nothing.
type Patch struct {
	values jobs.Options
	named  []reflect.StructField
}

// Pick returns the patch of the values that are named. It passes over names that are no option's.
func Pick(values jobs.Options, names ...string) Patch {
	patch := Patch{values: values}
	for _, field := range fields {
		if slices.Contains(names, string(nameOf(field))) {
			patch.named = append(patch.named, field)
		}
	}
	return patch
}

// Whole returns the patch that sets every option.
func Whole(values jobs.Options) Patch { return Patch{values: values, named: fields} }

// Of returns the patch that a face's struct stands for. Each of its fields has the Go name of an option, and is nil unless it was given.
// It points to a value of the option's type, or else to one with a method Option that returns such a value.
func Of[Request any](request *Request) Patch {
	var patch Patch
	given := reflect.ValueOf(request).Elem()
	for _, field := range fields {
		value := given.FieldByName(field.Name)
		if !value.IsValid() || value.IsNil() {
			continue
		}
		if convert := value.MethodByName("Option"); convert.IsValid() {
			value = convert.Call(nil)[0]
		} else if value.Type() != field.Type {
			value = value.Elem()
		}
		valueOf(&patch.values, field).Set(value)
		patch.named = append(patch.named, field)
	}
	return patch
}

// Names returns the options that the patch sets.
func (p Patch) Names() []Name {
	names := make([]Name, len(p.named))
	for i, field := range p.named {
		names[i] = nameOf(field)
	}
	return names
}

// Over returns base with the patch's options in place of its own.
func (p Patch) Over(base jobs.Options) jobs.Options {
	for _, field := range p.named {
		valueOf(&base, field).Set(valueOf(&p.values, field))
	}
	// A cap that is named holds for documents too, though its value alone cannot show that it was chosen.
	if slices.Contains(p.Names(), "max-bytes") && base.DocumentCap() > base.MaxBytes && base.MaxDocumentBytes == 0 {
		base.MaxDocumentBytes = base.MaxBytes
	}
	return base
}

// Loss is the items that a list of base has, and that the list in a patch lacks.
type Loss struct {
	Option Name
	Items  []string
}

// Losses returns what Over would take out of the lists of base. Credentials are never among them.
func (p Patch) Losses(base jobs.Options) (losses []Loss) {
	for _, field := range p.named {
		if field.Type.Kind() != reflect.Slice || classes[nameOf(field)].effect == onIdentity {
			continue
		}
		kept := itemsOf(valueOf(&p.values, field))
		var lost []string
		for _, item := range valueOf(&base, field).Seq2() {
			if !slices.Contains(kept, encode(item)) {
				lost = append(lost, show(item))
			}
		}
		if len(lost) > 0 {
			losses = append(losses, Loss{nameOf(field), lost})
		}
	}
	return losses
}

// show lets an item that may hold a secret, as a step does, describe itself.
func show(item reflect.Value) string {
	if described, ok := item.Interface().(fmt.Stringer); ok {
		return described.String()
	}
	return encode(item)
}

func itemsOf(list reflect.Value) (items []string) {
	for _, item := range list.Seq2() {
		items = append(items, encode(item))
	}
	return items
}

func valueOf(o *jobs.Options, field reflect.StructField) reflect.Value {
	return reflect.ValueOf(o).Elem().FieldByIndex(field.Index)
}
