package jobs

// EmbedKeyVariable names the variable with the key of the embeddings server. The key is never stored.
const EmbedKeyVariable = "FETCHMILL_EMBED_KEY"
