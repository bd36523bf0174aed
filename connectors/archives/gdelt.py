"""The world's online news of the last three months, from GDELT, which gives addresses but no text."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from pydantic import Field

from connectors.errors import Blocked, ChangedShape, Unavailable
from connectors.lookup import Answer, Connector, Family, Lead, Options, Service, Shape, every, keywords
from connectors.lookup.queries import with_names_quoted

_DAYS = 90  # further back, its answers are not dependable
_MAX_ARTICLES = 250
_SHORTEST_KEYWORD = 3
_TOO_FAST = "one every 5 seconds"
_ROUNDS = 3
_ALWAYS_IN_THE_NEWS = "government"


class _Options(Options):
    since: date | None = Field(None, description=f"The first day, at most {_DAYS} days ago")
    language: str = Field("english", pattern=r"^[A-Za-z]+$", description="Of the articles, named in English; or: any")


class _Article(Shape):
    url: str
    title: str = ""


class _Results(Shape):
    articles: list[_Article]


def search(service: Service, query: str, options: _Options) -> Iterator[Lead]:
    terms = keywords(with_names_quoted(query))
    if too_short := [term for term in terms if len(term) < _SHORTEST_KEYWORD]:
        if too_short == terms:
            raise Unavailable("GDELT cannot search for words of one or two letters.")
        service.notes.append(f"GDELT cannot search for {', '.join(too_short)}, which was left out.")
    terms = [term for term in terms if term not in too_short]
    service.notes.append(f"It was searched for {' '.join(terms)}.")
    if (language := options.language.lower()) != "any":
        terms.append(f"sourcelang:{language}")
        service.notes.append(f"Only articles in {language.title()} were searched.")
    days = (datetime.now(UTC).date() + timedelta(1) - options.since).days if options.since else _DAYS
    window = f"Only the last {min(max(days, 1), _DAYS)} days were searched."
    (service.shortfalls if days > _DAYS else service.notes).append(window)

    size = min(service.limit + 1, _MAX_ARTICLES)  # it gives no total, so one more shows whether there are more
    articles = _articles(service, " ".join(terms), min(max(days, 1), _DAYS), size)
    # "None" is a bare {}, which a faltering GDELT also sends.
    if not articles and not _articles(service, _ALWAYS_IN_THE_NEWS, 1, 1):
        raise ChangedShape("GDELT found nothing even for a word that is always in the news.")
    if len(articles) == _MAX_ARTICLES:
        service.shortfalls.append(f"GDELT lists at most {_MAX_ARTICLES} articles.")
    return (Lead(url=article.url, title=article.title) for article in service.listed(articles))


def _articles(service: Service, query: str, days: int, size: int) -> list[_Article]:
    params = {"query": query, "mode": "artlist", "format": "json", "sort": "hybridrel"}
    answer = _once_admitted(service, {**params, "timespan": f"{days}d", "maxrecords": str(size)})
    text = answer.text.strip()
    reasons = "too short", "too long", "too common", "illegal character"
    if not text.startswith("{") and any(reason in text for reason in reasons):  # with status 200
        raise Unavailable("GDELT refused the query: a word is too short, too long, too common or oddly spelt.")
    return [] if "".join(text.split()) == "{}" else answer.json(_Results).articles


def _once_admitted(service: Service, params: dict[str, str]) -> Answer:
    """When busy it refuses even a first request as too fast, with status 429 or 200. The rate spaces the tries."""
    for _ in range(_ROUNDS):
        try:
            answer = service.get("/doc/doc", params)
        except Blocked as error:
            if _TOO_FAST not in error.body:
                raise
            continue
        if answer.text.lstrip().startswith("{") or _TOO_FAST not in answer.text:
            return answer
    raise Blocked("GDELT kept asking for fewer requests.")


SPEC = Connector(
    name="gdelt",
    publisher="The GDELT Project",
    family=Family.NEWS,
    description="Online news from around the world in the last three months; search in English for any language",
    search=search,
    takes="keywords",
    options=_Options,
    endpoint="https://api.gdeltproject.org/api/v2",
    rates=[every(6)],  # it allows one in five seconds, counted as they arrive
    timeout=60,  # its TLS handshake alone can take over twenty seconds
    tested="recorded",
    search_form="https://api.gdeltproject.org/api/v2/doc/doc?mode=artlist&query={query}",
    probe="climate change",
    cues=("gdelt", "news coverage", "media coverage", "press coverage", "in the news", "recent news", "adverse media"),
    caveat=f"It covers the last {_DAYS} days. Each article is read at its publisher.",
)
