package operator

import "github.com/fetchmill/fetchmill/internal/store/search"

type (
	// EmbedFlags name an embeddings server and its model.
	EmbedFlags = search.EmbedFlags
	// Embedding says how far a corpus is embedded.
	Embedding = search.Embedding
)
