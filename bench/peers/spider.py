"""Takes the URLs in a file through Scrapy and trafilatura, and writes JSON Lines."""

import argparse
from pathlib import Path

import trafilatura
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response


class Pages(Spider):
    name = "pages"

    def parse(self, response: Response) -> dict[str, str]:
        markdown = trafilatura.extract(response.text, response.url, output_format="markdown", include_links=True, include_comments=False)
        return {"url": response.url, "markdown": markdown or ""}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--concurrency", type=int, required=True)
    parser.add_argument("urls", type=Path)
    args = parser.parse_args()
    process = AsyncCrawlerProcess(
        {
            "CONCURRENT_REQUESTS": args.concurrency,
            "FEEDS": {"stdout:": {"format": "jsonlines", "encoding": "utf-8"}},
            "LOG_LEVEL": "ERROR",
            # Saved pages name other hosts, and only the given URLs may be fetched.
            "REDIRECT_ENABLED": False,
            "METAREFRESH_ENABLED": False,
            "HTTPPROXY_ENABLED": False,
            # The cookie jar downloads the public suffix list.
            "COOKIES_ENABLED": False,
            # Each of these listens on a port.
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
        }
    )
    process.crawl(Pages, start_urls=args.urls.read_text().split())
    process.start()


if __name__ == "__main__":
    main()
