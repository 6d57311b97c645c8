package mcptools

import (
	"encoding/json"
	"reflect"
	"strings"
)

// schema is the part of JSON Schema that every model API accepts.
type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Default     json.RawMessage   `json:"default,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

func inputSchema(params []param) schema {
	object := schema{Type: "object", Properties: map[string]schema{}}
	for _, p := range params {
		if object.Properties[p.name] = p.schema; p.isRequired {
			object.Required = append(object.Required, p.name)
		}
	}
	return object
}

// outputSchema gives names and types alone, since every word of it costs each conversation tokens.
// A value of the type must never encode a null.
func outputSchema(t reflect.Type) schema {
	switch t.Kind() {
	case reflect.Pointer:
		return outputSchema(t.Elem())
	case reflect.String:
		return schema{Type: "string"}
	case reflect.Float64:
		return schema{Type: "number"}
	case reflect.Bool:
		return schema{Type: "boolean"}
	case reflect.Int, reflect.Int64:
		return schema{Type: "integer"}
	case reflect.Slice:
		return schema{Type: "array", Items: new(outputSchema(t.Elem()))}
	case reflect.Map:
		return schema{Type: "object"}
	case reflect.Struct:
		object := schema{Type: "object", Properties: map[string]schema{}}
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			object.Properties[name] = outputSchema(field.Type)
		}
		return object
	default:
		panic("no schema for " + t.String())
	}
}
