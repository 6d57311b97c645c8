package jobs

// Source says what made a batch.
type Source string

// The sources of a batch.
const (
	// SourceEnqueue is Client.Submit or "fetchmill enqueue".
	SourceEnqueue Source = "enqueue"
	// SourceMCP is the MCP tool submit_batch. MCP callers can watch and cancel no other batches.
	SourceMCP Source = "mcp"
	// SourceScrape is a crawl or a batch of the API's /v2. Like [SourceMCP], it is a read: it updates a stored page only
	// if that was fetched and extracted in the same way.
	SourceScrape Source = "scrape"
	// SourceNATS is plain NATS messages that name the batch.
	SourceNATS Source = "nats"
	// SourceCalls is an internal batch for the jobs of Client.Fetch and of the MCP tools that fetch one URL.
	SourceCalls Source = "calls"
)
