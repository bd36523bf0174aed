"""The main text of real pages against the text that people marked, and how many of them are refused or rendered."""

import json
import re
from collections import Counter
from statistics import mean

from connectors.errors import ConnectorError
from connectors.http import Page
from connectors.readers import read_document
from connectors.readers.html.obstacles import is_shell, markup_of, refuse_obstacle


def four_grams(text):
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)))


def f1(text, gold):
    found, wanted = four_grams(text), four_grams(gold)
    return 2 * (found & wanted).total() / (found.total() + wanted.total())


def holds(text, snippet):
    return " ".join(snippet.split()) in " ".join(text.split())


def read_all(files):
    """The documents that would be stored, by path."""
    documents, refused, shells = {}, [], []
    for file, url in files.items():
        page = Page(url, file.read_bytes(), "text/html", {})
        try:
            document = read_document(page.content, file.name, page.content_type, url)
            if is_shell(markup_of(page), document.text):
                shells.append(file.name)
            refuse_obstacle(document, "the site", markup_of(page))
            documents[file] = document
        except ConnectorError as error:
            refused.append(f"\n  {file.name}: {error}")
    print(f"refused: {len(refused)} of {len(files)}", *refused)
    print(f"taken for shells: {len(shells)} of {len(files)}", *shells)
    return documents


def measure(data):
    folder = data / "pages"
    rows = [json.loads(line) for line in (folder / "gold.jsonl").read_bytes().splitlines()]
    documents = read_all({folder / row["file"]: row["url"] for row in rows})
    texts = [(row, getattr(documents.get(folder / row["file"]), "text", "")) for row in rows]
    scores = [f1(text, row["text"]) for row, text in texts if row.get("text")]
    print(f"mean F1 over word 4-grams: {mean(scores):.3f} on {len(scores)} pages")
    for kind in ("must_contain", "must_not_contain"):
        found = [holds(text, snippet) for row, text in texts for snippet in row.get(kind) or []]
        print(f"{kind} snippets present: {sum(found)} of {len(found)}")
    for field in ("author", "date"):
        print(f"{field} declared: {sum(bool(getattr(each.card, field)) for each in documents.values())} of {len(rows)}")
    print("\nsnapshots of terms and policies")
    read_all(dict.fromkeys(sorted((data / "changes" / "html").iterdir()), "https://site.example/"))
