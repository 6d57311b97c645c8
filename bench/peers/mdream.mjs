// Takes the URLs in a file through mdream's minimal preset, and writes JSON Lines.
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { htmlToMarkdown } from 'mdream';

const clients = {
  async fetch(url) {
    const response = await fetch(url, { redirect: 'error' });
    return response.text();
  },
  // This is cheaper than fetch's streams, and knows only plain HTTP with gzip.
  async http(url) {
    const response = await new Promise((resolve) => get(url, { headers: { 'accept-encoding': 'gzip' } }, resolve));
    return gunzipSync(Buffer.concat(await response.toArray()), { chunkSize: 256 * 1024 }).toString();
  },
};

const options = { client: { type: 'string' }, concurrency: { type: 'string' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const urls = readFileSync(positionals[0], 'utf8').split('\n').filter(Boolean).values();

async function convertAll() {
  for (const url of urls) {
    const html = await clients[values.client](url);
    const text = htmlToMarkdown(html, { minimal: true, origin: new URL(url).origin });
    // The others too keep a page's metadata apart from the text that is scored.
    const metadata = text.match(/^---\n.*?\n---/s)?.[0] ?? '';
    process.stdout.write(JSON.stringify({ url, metadata, markdown: text.slice(metadata.length) }) + '\n');
  }
}

await Promise.all(Array.from({ length: Number(values.concurrency) }, convertAll));
