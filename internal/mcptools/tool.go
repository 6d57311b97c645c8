package mcptools

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/fetchmill/fetchmill/jobs"
)

var allTools = []tool{readPageTool, fetchMarkdownTool, fetchURLTool, searchPagesTool, submitBatchTool, batchStatusTool, cancelBatchTool}

type tool struct {
	name        string
	description string
	hints       mcp.ToolAnnotation
	newRequest  func() request
	// output is the type of a structured result, or nil.
	output reflect.Type
}

// request is one call of a tool.
type request interface {
	// params point into the request, and have set their defaults there.
	params() []param
	answer(context.Context, *Server) (reply, error)
	failed(*jobs.Failure) reply
}

// A hint that is left out has the protocol's default: not read-only, destructive, open to the world.
var (
	readsWeb   = mcp.ToolAnnotation{ReadOnlyHint: new(true), DestructiveHint: new(false)}
	readsStore = mcp.ToolAnnotation{ReadOnlyHint: new(true), OpenWorldHint: new(false)}
)

func namesOf(tools []tool) (names []string) {
	for _, t := range tools {
		names = append(names, t.name)
	}
	return names
}

func (t tool) describe() mcp.Tool {
	described := mcp.Tool{
		Name: t.name, Description: t.description, Annotations: t.hints,
		RawInputSchema: json.RawMessage(encode(inputSchema(t.newRequest().params()))),
	}
	if t.output != nil {
		described.RawOutputSchema = json.RawMessage(encode(outputSchema(t.output)))
	}
	return described
}
