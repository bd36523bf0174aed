"""News articles, from the search feed of Google News."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from urllib.parse import urlsplit

from pydantic import Field

from connectors.errors import ChangedShape
from connectors.lookup import Connector, Family, Lead, Options, Service, keywords
from connectors.lookup.queries import with_names_quoted

_FULL_FEED = 90  # a feed has no pages or total, and is cut off at about a hundred
# What the site's own script sends of the reader's settings. Only its shape matters.
_CONTEXT = json.loads(
    '[["X","X",["X","X"],null,null,1,1,"US:en",null,1,null,null,null,null,null,0,1],"X","X",1,[1,1,1],1,1,null,0,0,null,0]'
)


class _Options(Options):
    since: date | None = Field(None, description="The first day of publication")


def search(service: Service, query: str, options: _Options) -> Iterator[Lead]:
    terms = keywords(with_names_quoted(query))
    if options.since:
        terms.append(f"when:{max((datetime.now(UTC).date() - options.since).days, 0) + 1}d")
    answer = service.get("/rss/search", {"q": " ".join(terms), "hl": "en-US", "gl": "US", "ceid": "US:en"})
    feed = answer.xml("rss")
    if feed.find("channel/title") is None:
        answer.refuse("the feed that we know")
    items = feed.findall("channel/item")
    if len(items) >= _FULL_FEED:
        service.shortfalls.append("Google News lists only about a hundred articles.")
    for item in service.listed(items):
        url = item.findtext("link", "").strip()
        if urlsplit(url).hostname == "news.google.com" and not service.failures:
            try:
                url = _at_the_publisher(service, url)
            except Exception as error:  # a person can still follow Google's link
                service.fail(error)
                service.shortfalls.append("Some links lead only to Google News, not to the article.")
        yield Lead(url=url, title=item.findtext("title", ""))


def _at_the_publisher(service: Service, link: str) -> str:
    """The feed's links lead to a page whose script asks for the article's address. This asks in the same way."""
    article = urlsplit(link).path.rpartition("/")[2]
    signed = "//*[@data-n-a-sg and @data-n-a-ts]"
    marks = service.get(f"/rss/articles/{article}").html(signed).xpath(signed)[0]
    question = json.dumps(["garturlreq", _CONTEXT, article, int(marks.get("data-n-a-ts")), marks.get("data-n-a-sg")])
    form = {"f.req": json.dumps([[["Fbv4je", question, None, "generic"]]])}
    answer = service.call("POST", "/_/DotsSplashUi/data/batchexecute", data=form)
    if not (reply := re.search(r'"Fbv4je",\s*("(?:[^"\\]|\\.)*")', answer.text)):
        raise ChangedShape("Google News did not give an article's address.")
    return Lead(url=json.loads(json.loads(reply[1]))[1]).url


SPEC = Connector(
    name="news",
    publisher="Google News",
    family=Family.NEWS,
    description="News articles of any age, from the US English edition of Google News",
    search=search,
    takes="keywords",
    options=_Options,
    endpoint="https://news.google.com",
    tested="documented",
    search_form="https://news.google.com/search?q={query}",
    probe="climate change",
    cues=("google news", "news coverage", "in the news", "recent news", "headlines"),
    opt_in="Google offers the feed only for personal, non-commercial use in a feed reader.",
    caveat="The feed, and the call that gives each article's address, are undocumented.",
)
