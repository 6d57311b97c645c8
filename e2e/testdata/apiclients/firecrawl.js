// Drives /v2 with Firecrawl's own SDK. The arguments are the API's origin, and that of the site in api_test.go.
import assert from "node:assert/strict";
import Firecrawl from "@mendable/firecrawl-js";

const [apiUrl, site] = process.argv.slice(2);
const client = new Firecrawl({ apiUrl, apiKey: "flour" });
const paths = (items) => items.map((item) => (item.url ?? item.metadata.sourceURL).slice(site.length)).sort().join(" ");
const crawl = async (path, options) => paths((await client.crawl(site + path, { pollInterval: 1, ...options })).data);

const page = await client.scrape(site + "/docs/a", { formats: ["markdown", "links", { type: "html" }, "rawHtml"] });
assert.match(page.markdown, /^# Alpha/);
assert.match(page.html, /<h1>Alpha<\/h1>/);
assert.match(page.rawHtml, /<title>/);
assert.ok(page.links.includes(site + "/docs/deep"));
assert.equal(page.metadata.statusCode, 200);
assert.equal(page.metadata.title, "Alpha");

assert.equal((await client.scrape(site + "/docs/a", { includeTags: ["h1"] })).markdown.trim(), "# Alpha");
assert.doesNotMatch((await client.scrape(site + "/docs/a", { excludeTags: ["h1"], onlyMainContent: false })).markdown, /# Alpha/);
assert.equal((await client.scrape(site + "/docs/a")).markdown, page.markdown);
assert.match((await client.scrape(site + "/echo", { headers: { "X-Key": "oats" }, maxAge: 0 })).markdown, /oats/);
assert.match((await client.scrape(site + "/late", { waitFor: 2500 })).markdown, /arrived late/);

await assert.rejects(client.scrape(site + "/docs/a", { formats: ["summary"] }), { status: 400, message: /summary/ });
await assert.rejects(client.scrape(site + "/docs/a", { mobile: true }), { status: 400, message: /mobile/ });
await assert.rejects(client.scrape(site + "/held", { timeout: 1000 }), { status: 408 });
await assert.rejects(client.scrape(site + "/missing"), { code: "upstream_status" });
await assert.rejects(new Firecrawl({ apiUrl, apiKey: "wrong" }).scrape(site), { status: 401 });

const crawls = [
  ["/docs", {}, "/docs /docs/a /docs/a?page=2 /docs/deep /docs/listed"],
  ["/docs", { sitemap: "skip", ignoreQueryParameters: true, maxDiscoveryDepth: 1 }, "/docs /docs/a"],
  ["/docs", { sitemap: "only" }, "/docs /docs/listed"],
  ["/docs", { crawlEntireDomain: true, includePaths: ["^/(blog|docs)/"], excludePaths: ["^/docs/.+"] }, "/blog/b /blog/listed /docs"],
  ["/docs", { limit: 1 }, "/docs"],
];
await Promise.all(crawls.map(async ([path, options, want]) => assert.equal(await crawl(path, options), want, JSON.stringify(options))));
await assert.rejects(client.startCrawl(site, { includePaths: ["(?!a)"] }), { status: 400, message: /includePaths/ });

assert.equal(paths((await client.map(site + "/docs")).links), "/docs /docs/a /docs/listed /docs/missing /docs/private");
assert.equal(paths((await client.map(site, { sitemap: "only", search: "blog" })).links), "/blog/listed");

const many = Array.from({ length: 230 }, (_, i) => `${site}/p/${i}`);
const batch = await client.batchScrape([...many, site + "/missing", site + "/docs/private"], { pollInterval: 1, options: { formats: ["links"] } });
assert.deepEqual([batch.status, batch.completed, new Set(batch.data.map((d) => d.metadata.sourceURL)).size], ["completed", 230, 230]);
assert.ok(batch.data.every((d) => d.links && !d.markdown));
const failures = await client.getBatchScrapeErrors(batch.id);
assert.deepEqual([paths(failures.errors), failures.robotsBlocked], ["/missing", [site + "/docs/private"]]);

const begin = () => client.startBatchScrape(many.slice(0, 2), { idempotencyKey: "once" });
assert.equal((await begin()).id, (await begin()).id);
const slow = await client.startCrawl(site + "/docs", { delay: 60, scrapeOptions: { maxAge: 0 } });
assert.ok(await client.cancelCrawl(slow.id));
assert.equal((await client.getCrawlStatus(slow.id)).status, "cancelled");

const tracked = { formats: ["markdown", "images", { type: "changeTracking", modes: ["git-diff"] }] };
assert.equal((await client.scrape(site + "/counter", tracked)).changeTracking.changeStatus, "new");
const changed = await client.scrape(site + "/counter", tracked);
assert.match(changed.changeTracking.diff.text, /^\+# Visit 2$/m);
assert.deepEqual(changed.images, [site + "/sack.png"]);
assert.ok((await client.getCreditUsage()).remainingCredits > 0);
await assert.rejects(client.v1.scrapeUrl(site + "/docs/a"), { message: /use \/v2/ });
await assert.rejects(client.v1.asyncCrawlUrl(site + "/docs/a"), { message: /use \/v2/ });

assert.equal(typeof WebSocket, "function", "without it, the watcher would only poll");
const watcher = client.watcher((await client.startBatchScrape(many.slice(0, 30))).id, { kind: "batch" });
const watched = [];
let end;
watcher.on("document", (d) => watched.push(d.metadata.sourceURL)).on("done", (event) => (end = event));
await watcher.start();
assert.deepEqual([watched.sort(), end?.status, end?.data.length], [many.slice(0, 30).sort(), "completed", 30]);
