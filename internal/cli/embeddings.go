package cli

import (
	"fmt"

	"github.com/fetchmill/fetchmill/internal/operator"
)

// embedFlags convert to operator.EmbedFlags.
type embedFlags struct {
	URL      string `name:"embed-url" placeholder:"URL" help:"Search by meaning too: send the text of all pages to this server with OpenAI's protocol, such as http://localhost:11434/v1. Its key is FETCHMILL_EMBED_KEY. The database remembers it once worker, enqueue, mcp or api is given it, and forgets it and all vectors for none."`
	Model    string `name:"embed-model" placeholder:"NAME" help:"The model to ask that server for. With another one, all pages are embedded again."`
	Prefixes string `name:"embed-prefixes" placeholder:"'QUERY|TEXT'" help:"What that model wants before a question and before a text."`
}

// embeddingStatus is the part of a status report for a corpus that has an embeddings server.
type embeddingStatus struct {
	Model string `json:"model"`
	// Waiting counts the pages that are not yet embedded.
	Waiting int64  `json:"waiting"`
	Fault   string `json:"fault,omitempty"`
}

func statusOf(e operator.Embedding) *embeddingStatus {
	if e.URL == "" {
		return nil
	}
	return &embeddingStatus{Model: e.Model, Waiting: e.Waiting, Fault: e.Fault}
}

func (s *embeddingStatus) String() string {
	switch {
	case s.Fault != "":
		return fmt.Sprintf("%s to embed with %s, but %s", count(s.Waiting, "page"), s.Model, s.Fault)
	case s.Waiting > 0:
		return fmt.Sprintf("%s to embed with %s", count(s.Waiting, "page"), s.Model)
	default:
		return "every page is embedded with " + s.Model
	}
}
