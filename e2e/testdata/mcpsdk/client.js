// Drives fetchmill with the official SDK, which checks each message and each structured result against its schema.
//   node client.js SITE PROGRAM   over stdio
//   node client.js SITE URL       over streamable HTTP, with FETCHMILL_TOKEN
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { getEncoding } from "js-tiktoken";

const [site, server] = process.argv.slice(2);
const headers = { Authorization: `Bearer ${process.env.FETCHMILL_TOKEN}` };
const client = new Client({ name: "test", version: "1" });
await client.connect(
  server.startsWith("http:")
    ? new StreamableHTTPClientTransport(new URL(server), { requestInit: { headers } })
    : new StdioClientTransport({ command: server, args: ["mcp"], env: process.env }),
);

const encoding = getEncoding("o200k_base");
const tokens = (value) => encoding.encode(JSON.stringify(value)).length;
const { tools } = await client.listTools();
console.log(`tools/list has ${tokens(tools)} tokens`);
assert.ok(tokens(tools) < 2500);

const uncalled = new Set(tools.map((tool) => tool.name));
async function call(name, args, options) {
  uncalled.delete(name);
  const result = await client.callTool({ name, arguments: args }, undefined, options);
  assert.ok(!result.isError, result.content[0].text);
  if (!result.structuredContent) return result.content[0].text;
  assert.ok(tokens(result) < 20_000);
  return result.structuredContent;
}

const url = `${site}/manual`;
assert.match(await call("fetch_url_as_markdown", { url }), /Grease the bearing/);
assert.equal(JSON.parse(await call("fetch_url", { url })).status, 200);
const { version, next_offset } = await call("read_page", { url });
assert.ok((await call("read_page", { url, version, offset: next_offset })).markdown);
assert.equal((await call("read_page", { url, version, outline: true })).outline.length, 2);
assert.equal((await call("read_page", { url, version, find: "bearing" })).passages.length, 1);
assert.deepEqual((await call("read_page", { url, version, find: "turbine" })).passages, []);

const { batch } = await call("submit_batch", { urls: [url, `${site}/missing`] });
assert.deepEqual((await call("batch_status", { batch, wait_s: 45 })).errors, { upstream_status: 1 });
assert.equal((await call("search_pages", { query: "grease", batch })).matches[0].url, url);
assert.deepEqual((await call("search_pages", { query: "turbine" })).matches, []);
assert.equal((await call("cancel_batch", { batch })).state, "finished");
assert.ok((await client.callTool({ name: "read_page", arguments: { url: `${site}/missing` } })).isError);
assert.deepEqual([...uncalled], []);

// The first progress note cancels a call that would never end.
const abort = new AbortController();
const options = { signal: abort.signal, onprogress: () => abort.abort("enough") };
await assert.rejects(call("read_page", { url: `${site}/held` }, options), /enough/);

// The longest reply, of the characters that grow most in JSON, does not end the connection.
assert.match(await call("fetch_url_as_markdown", { url: `${site}/huge` }), /read_page has the rest/);
await client.ping();
await client.close();
