"""Drives /v2 with firecrawl-py, on the site in api_test.go."""

import asyncio
import os
import threading
import unittest

from firecrawl import AsyncFirecrawl, Firecrawl
from firecrawl.v2.types import ChangeTrackingFormat, PaginationConfig, ScrapeOptions
from firecrawl.v2.utils.error_handler import BadRequestError, UnauthorizedError

API, SITE = os.environ["FETCHMILL_API"], os.environ["SITE"]
DOCS = ["/docs", "/docs/a", "/docs/a?page=2", "/docs/deep", "/docs/listed"]
client = Firecrawl(api_url=API, api_key="flour")


def paths(documents):
    return sorted(document.metadata.source_url.removeprefix(SITE) for document in documents)


class SDK(unittest.TestCase):
    def test_scrape(self):
        page = client.scrape(SITE + "/docs/a", formats=["markdown", "links", "html", "raw_html"])
        self.assertRegex(page.markdown, "^# Alpha")
        self.assertIn("<h1>Alpha</h1>", page.html)
        self.assertIn("<title>", page.raw_html)
        self.assertIn(SITE + "/docs/deep", page.links)
        self.assertEqual((page.metadata.title, page.metadata.status_code), ("Alpha", 200))

    def test_changes_and_images(self):
        attributes = {"type": "attributes", "selectors": [{"selector": "img", "attribute": "src"}]}
        formats = ["markdown", "images", attributes, ChangeTrackingFormat(modes=["git-diff"])]
        first, second = (client.scrape(SITE + "/counter", formats=formats) for _ in range(2))
        self.assertEqual([first.change_tracking["changeStatus"], second.change_tracking["changeStatus"]], ["new", "changed"])
        self.assertIn("\n+# Visit 2\n", second.change_tracking["diff"]["text"])
        self.assertEqual(second.images, [SITE + "/sack.png"])

    def test_crawl_and_map(self):
        job = client.crawl(SITE + "/docs", poll_interval=1)
        self.assertEqual((job.status, paths(job.data)), ("completed", DOCS))
        self.assertEqual(client.get_crawl_errors(job.id).robots_blocked, [SITE + "/docs/private"])
        self.assertFalse(client.cancel_crawl(job.id))
        job = client.crawl(SITE + "/docs", exclude_paths=[r"\?page="], regex_on_full_url=True, sitemap="skip", poll_interval=1)
        self.assertEqual(paths(job.data), ["/docs", "/docs/a", "/docs/deep"])
        self.assertEqual([link.url for link in client.map(SITE, sitemap="only", search="blog").links], [SITE + "/blog/listed"])

    def test_a_running_crawl_is_paged_and_cancelled(self):
        job = client.start_crawl(SITE + "/docs", delay=60, scrape_options=ScrapeOptions(max_age=0))
        self.assertEqual(client.get_crawl_status(job.id).status, "scraping")
        self.assertIn("skip=", client.get_crawl_status(job.id, PaginationConfig(auto_paginate=False)).next)
        self.assertTrue(client.cancel_crawl(job.id))

    def test_batch(self):
        many = sorted(f"/p/{i}" for i in range(120))
        job = client.batch_scrape([SITE + path for path in many], poll_interval=1)
        self.assertEqual((job.completed, paths(job.data)), (120, many))

    def test_refusals(self):
        self.assertGreater(client.get_credit_usage().remaining_credits, 0)
        self.assertRaises(UnauthorizedError, Firecrawl(api_url=API, api_key="bran").get_credit_usage)
        self.assertRaisesRegex(BadRequestError, "summary", client.scrape, SITE, formats=["summary"])
        self.assertRaisesRegex(Exception, "use /v2", client.v1.scrape_url, SITE)

    def watch(self, job):
        watcher, events, ended = client.watcher(job.id), [], threading.Event()
        for name in "document", "done", "error":
            watcher.add_event_listener(name, lambda event, name=name: events.append((name, event)))
        for name in "done", "error":
            watcher.add_event_listener(name, lambda _: ended.set())
        watcher.start()
        self.addCleanup(watcher.stop)
        self.assertTrue(ended.wait(120))
        return events

    def test_watcher(self):
        events = self.watch(client.start_crawl(SITE + "/docs"))
        self.assertEqual([name for name, _ in events], ["document"] * len(DOCS) + ["done"])
        self.assertEqual(len(events[-1][1]["data"]), len(DOCS))
        [(name, event)] = self.watch(client.start_crawl(SITE + "/missing"))
        self.assertEqual(name, "error")
        self.assertIn("404", event["error"])

    def test_async_watcher(self):
        async def watch():
            aio = AsyncFirecrawl(api_url=API, api_key="flour")
            job = await aio.start_batch_scrape([SITE + "/slow", SITE + "/docs/a"])
            return [snapshot async for snapshot in aio.watcher(job.id, kind="batch")]

        snapshots = asyncio.run(watch())
        self.assertEqual((snapshots[-1].status, paths(snapshots[-1].data)), ("completed", ["/docs/a", "/slow"]))


unittest.main()
