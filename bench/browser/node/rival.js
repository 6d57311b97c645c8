// Renders each URL on standard input in a new tab of one shared context, and speaks as serve in ours.go does.
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const [executablePath, wait] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
const context = await browser.newContext();
for await (const url of createInterface({ input: process.stdin })) {
  const page = await context.newPage();
  if (wait === 'networkidle') {
    await page.goto(url, { waitUntil: wait });
  } else {
    await page.goto(url, { waitUntil: 'domcontentloaded' });
    await page.waitForSelector(wait);
  }
  console.log(JSON.stringify(await page.content()));
  await page.close();
}
await browser.close();
