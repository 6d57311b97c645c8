"""Drives /v2 with the Firecrawl loaders of LangChain and LlamaIndex, on the site in api_test.go."""

import importlib.util
import os
import runpy
import unittest

from langchain_community.document_loaders.firecrawl import FireCrawlLoader

API, SITE = os.environ["FETCHMILL_API"], os.environ["SITE"]
CRAWL = {"limit": 10, "ignore_query_parameters": True, "poll_interval": 1}

# To import the reader's package would load all its other readers, which need Selenium, Playwright and Scrapy.
[readers] = importlib.util.find_spec("llama_index.readers.web").submodule_search_locations
FireCrawlWebReader = runpy.run_path(readers + "/firecrawl_web/base.py")["FireCrawlWebReader"]


def langchain(mode, path, params):
    loader = FireCrawlLoader(SITE + path, api_url=API, api_key="flour", mode=mode, params=params)
    return [(document.page_content, document.metadata) for document in loader.load()]


def llama_index(mode, path, params):
    reader = FireCrawlWebReader(api_url=API, api_key="flour", mode=mode, params=params)
    return [(document.text, document.metadata) for document in reader.load_data(url=SITE + path)]


class Loaders(unittest.TestCase):
    def check(self, load):
        [(text, metadata)] = load("scrape", "/docs/a", {})
        self.assertRegex(text, "^# Alpha")
        self.assertEqual((metadata["title"], metadata["source_url"]), ("Alpha", SITE + "/docs/a"))
        headings = sorted(text.splitlines()[0] for text, _ in load("crawl", "/docs", CRAWL))
        self.assertEqual(headings, ["# Alpha", "# Deepest", "# Docs", "# Listed"])
        self.assertEqual([text for text, _ in load("map", "/", {"sitemap": "only", "search": "blog"})], [SITE + "/blog/listed"])

    def test_langchain(self):
        self.check(langchain)

    def test_llama_index(self):
        self.check(llama_index)


unittest.main()
