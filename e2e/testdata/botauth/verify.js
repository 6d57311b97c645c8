// Verifies the requests on standard input with Cloudflare's library, and prints their paths.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { verify as verifyMessage } from "http-message-sig";
import { HTTP_MESSAGE_SIGNATURES_DIRECTORY, helpers, jwkToKeyID, validateNonce, verify } from "web-bot-auth";
import { verifierFromJWK } from "web-bot-auth/crypto";

const { directory, notes, agent, requests } = await json(process.stdin);
const [key] = directory.keys;
const keyID = await jwkToKeyID(key, helpers.WEBCRYPTO_SHA256, helpers.BASE64URL_DECODE);
const verifier = await verifierFromJWK(key);

const nonces = new Set();
for (const { method, url, headers } of requests) {
  assert.deepEqual(headers["Signature-Agent"], [`"${agent}"`], url);
  await verify(new Request(url, { method, headers }), (data, signature, parameters) => {
    assert.equal(parameters.keyid, keyID);
    assert.ok(validateNonce(parameters.nonce));
    nonces.add(parameters.nonce);
    return verifier(data, signature, parameters);
  });
  await assert.rejects(verify(new Request("http://127.0.0.1:1/", { method, headers }), verifier), /invalid signature/);
}
assert.equal(nonces.size, requests.length);

const headers = [...notes.matchAll(/^([\w-]+): (.*)$/gm)].map((line) => line.slice(1));
const served = { request: new Request(agent + HTTP_MESSAGE_SIGNATURES_DIRECTORY), response: new Response("", { headers }) };
await verifyMessage(served, (data, signature, parameters) => {
  assert.equal(parameters.tag, "http-message-signatures-directory");
  return verifier(data, signature, parameters);
});

console.log([...new Set(requests.map(({ url }) => new URL(url).pathname))].sort().join(" "));
