package api

import (
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// refuseUnread refuses the input that the library would pass over. A filter or a dry_run that is taken for absent erases more than was meant.
func refuseUnread(v1 huma.API) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		faults := queryFaults(ctx.URL().RawQuery)
		if ctx.Operation().RequestBody == nil && hasContent(ctx.BodyReader()) {
			faults = append(faults, &huma.ErrorDetail{Location: "body", Message: "this route takes none"})
		}
		if len(faults) > 0 {
			_ = huma.WriteErr(v1, ctx, http.StatusUnprocessableEntity, "validation failed", faults...) // the client has gone
			return
		}
		next(ctx)
	}
}

// mayBeEmpty are the positions that a first request lacks.
var mayBeEmpty = []string{"cursor", "changed_since"}

func declareEmptyValues(_ *huma.OpenAPI, op *huma.Operation) {
	for _, parameter := range op.Parameters {
		parameter.AllowEmptyValue = slices.Contains(mayBeEmpty, parameter.Name)
	}
}

// queryFaults allows no other empty value, such as an unset variable gives.
func queryFaults(rawQuery string) (faults []error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return []error{&huma.ErrorDetail{Location: "query", Message: err.Error() + "; percent-encode each value"}}
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !slices.Contains(mayBeEmpty, name) && slices.Contains(query[name], "") {
			faults = append(faults, &huma.ErrorDetail{Location: "query." + name, Message: "is empty"})
		}
	}
	return faults
}

// hasContent takes an empty object for no body, since some clients send one with every POST.
func hasContent(body io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(body, 64)) // what has arrived is enough to tell
	return strings.Trim(string(start), "{} \t\r\n") != ""
}
