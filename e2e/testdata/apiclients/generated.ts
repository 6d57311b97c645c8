// Drives /v1 with a client that is generated from its OpenAPI document, so the compiler checks each name here against that.
import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { paths } from "./schema.js";

const [baseUrl, site] = process.argv.slice(2);
const client = createClient<paths>({ baseUrl, headers: { Authorization: "Bearer flour" } });
const path = { name: "team/docs" };

const receipt = await client.POST("/v1/batches", { body: { name: path.name, urls: [site + "/docs/"], options: { crawl: true } } });
assert.equal(receipt.data?.batch, path.name);
const batch = await client.GET("/v1/batches/{name}", { params: { path, query: { wait_s: 60 } } });
assert.deepEqual([batch.data?.state, batch.data?.failed], ["finished", 2]);

const urls: string[] = [];
let cursor: string | undefined;
do {
  const { data } = await client.GET("/v1/pages", { params: { query: { batch: path.name, limit: 1, cursor } } });
  urls.push(...data!.items.map((page) => page.url));
  cursor = data!.next_cursor;
} while (cursor);
assert.equal(new Set(urls).size, batch.data?.done);

const page = await client.POST("/v1/fetch", { body: { url: site + "/docs/a", options: { fields: ["name=h1"] } } });
assert.deepEqual([page.data?.title, page.data?.fields], ["Alpha", { name: "Alpha" }]);
const found = await client.GET("/v1/search", { params: { query: { q: "deepest", batch: path.name } } });
assert.equal(found.data?.items[0].url, site + "/docs/deep");
const refused = await client.POST("/v1/fetch", { body: { url: site, options: { selector: "p[" } } });
assert.equal(refused.error?.errors?.[0].location, "body.options.selector");
const deleted = await client.DELETE("/v1/pages", { params: { query: { url: [site + "/docs/deep"] } } });
assert.equal(deleted.data?.pages, 1);
