"""Classes, independence and confidence."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoeleather.errors import ConfigError
from shoeleather.records import Finding, Quote, Source
from shoeleather.rules.confidence import Support, confidence
from shoeleather.settings.source_classes import load_source_classes
from tasks.analyse.credibility import Credibility

FACT = "Acme Ltd employs 52 people."
STORY = f"{FACT} The firm opened a second depot on the ring road last spring and expects to hire drivers soon."
OTHER = f"Unions met managers on Tuesday to talk about pay and rotas, with no agreement reached by evening. {FACT}"
THIRD = f"Our yearly survey of hauliers in the county finds that most are small family businesses. {FACT}"


@pytest.mark.parametrize(
    "url, title, expected",
    [
        ("https://www.sec.gov/x", "Press release", "government or court"),
        ("https://pubmed.ncbi.nlm.nih.gov/1/", "", "peer-reviewed"),
        ("https://www.nature.com/articles/1", "", "peer-reviewed"),
        ("https://blogs.nature.com/a", "", "blog"),
        ("https://WWW.BBC.CO.UK/news/1", "", "news"),
        ("https://fr.wikipedia.org/wiki/A", "", "background"),
        ("https://old.reddit.com/r/a", "", "social"),
        ("https://sec.gov.acme.example/", "", "unclassed"),
        ("https://notreuters.com/", "", "unclassed"),
        ("https://acme.example/", "Judgment of the High Court", "unclassed"),
        ("https://acme.example/", "Press release", "publicity"),
    ],
)
def test_a_page_is_classed_by_its_site_and_cannot_promote_itself(tmp_path, url, title, expected):
    assert load_source_classes(tmp_path).of_page(url, title, "").name == expected


def test_a_file_takes_the_lowest_class_that_it_suggests(tmp_path):
    classes = load_source_classes(tmp_path)
    assert classes.of_file("case/Judgment.pdf", "A v B", "").name == "government or court"
    assert classes.of_file("a.txt", "Press release: we welcome the judgment", "").name == "publicity"
    assert classes.of_file("judgment/notes.txt", "Notes", "").name == "your file"


def test_the_users_classes_come_first(tmp_path):
    (tmp_path / "sources.yaml").write_text("classes: [{name: tabloid, weight: 1, sites: 'https://www.BBC.com/'}]")
    assert load_source_classes(tmp_path).of_page("https://bbc.com/a", "", "").name == "tabloid"
    (tmp_path / "sources.yaml").write_text("classes: [{name: tabloid, weight: 9}]")
    with pytest.raises(ConfigError, match=r"sources\.yaml: classes\.0\.weight"):
        load_source_classes(tmp_path)


def rated(home, pages, published=""):
    sources, texts, findings = {}, {}, []
    for number, (url, text) in enumerate(pages.items()):
        sha256 = f"{number:064}"
        texts[sha256] = text
        sources[sha256] = Source(
            sha256=sha256, text_sha256="", extractor="", origin="public", url=url, title="", extension="html"
        ).model_copy(update={"published": published, "retrieved_at": datetime(2026, 1, 1, tzinfo=UTC)})
        quote = Quote.cut(sources[sha256], text, text.index(FACT), text.index(FACT) + len(FACT), is_record=False)
        findings.append(Finding(id=str(number), claim=FACT, quotes=[quote]))
    standing = Credibility(load_source_classes(home), sources, texts.get)
    return standing.independent(findings), confidence(standing.support(findings))[0]


@pytest.mark.parametrize(
    "pages, expected",
    [
        ({"https://bbc.com/1": STORY}, (1, "medium")),
        ({"https://bbc.com/1": STORY, "https://ft.com/1": f"From the wires. {STORY}"}, (1, "medium")),
        ({"https://bbc.com/1": STORY, "https://www.bbc.com/2": OTHER}, (1, "medium")),
        ({"https://bbc.com/1": STORY, "https://ft.com/1": OTHER}, (2, "high")),
        ({"https://bbc.com/1": STORY, "https://wikipedia.org/1": OTHER}, (2, "medium")),
        ({"https://x.com/1": STORY, "https://reddit.com/1": OTHER, "https://t.me/1": THIRD}, (3, "low")),
        ({"https://a.example/": STORY}, (1, "low")),
        ({"https://sec.gov/": STORY}, (1, "high")),
    ],
)
def test_confidence_follows_from_class_and_independence(tmp_path, pages, expected):
    assert rated(tmp_path, pages) == expected


def test_an_old_source_counts_for_less(tmp_path):
    assert rated(tmp_path, {"https://sec.gov/": STORY}, published="2015-03-01") == (1, "medium")


@given(st.integers(0, 3), st.integers(0, 5), st.none() | st.integers(0, 30))
def test_more_support_never_lowers_confidence_and_a_doubt_always_does(weight, independent, age):
    def level(*support, doubt=""):
        return ["low", "medium", "high"].index(confidence(Support("", *support), doubt)[0])

    base = level(weight, independent, age)
    assert (
        min(level(weight + 1, independent, age), level(weight, independent + 1, age), level(weight, independent, 0))
        >= base
    )
    assert level(weight, independent, age, doubt="disputed") == 0
