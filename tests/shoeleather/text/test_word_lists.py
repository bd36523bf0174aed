import re
import shutil

import pytest
import yaml

from connectors.readers import cache
from shoeleather.text import lexicon
from shoeleather.text.word_lists import WORD_LISTS


def test_words_that_yaml_takes_for_booleans_and_nulls_stay_words():
    assert {"on", "off"} <= lexicon.PREPOSITIONS
    assert "no" in lexicon.NEGATORS and "yes" in lexicon.OPENERS
    assert lexicon.BOUNDS_BEFORE["~"] == "about"
    assert (frozenset({"true"}), frozenset({"false"})) in lexicon.OPPOSITES


@pytest.mark.parametrize("file", sorted(WORD_LISTS.glob("*.yaml")), ids=lambda file: file.stem)
def test_no_list_or_label_is_given_twice(file):
    """YAML would keep the later one and say nothing."""
    lists = yaml.compose(file.read_bytes(), yaml.BaseLoader)
    for mapping in [lists, *(value for _, value in lists.value if isinstance(value, yaml.MappingNode))]:
        keys = [key.value for key, _ in mapping.value]
        assert len(keys) == len(set(keys))


def test_the_quick_pattern_lets_every_entry_through():
    entries = [*lexicon.MONTHS, *lexicon.CURRENCIES_BEFORE, *lexicon.BOUNDS_BEFORE]
    starts = re.compile(lexicon.starts_of(entries))
    assert all(starts.match(entry) for entry in entries)
    assert not starts.match("company")


def test_documents_are_read_again_when_a_word_list_changes(tmp_path, monkeypatch):
    lists = shutil.copytree(WORD_LISTS, tmp_path / "words")
    monkeypatch.setattr(cache, "WORD_LISTS", lists)
    before = cache._software.__wrapped__()
    (lists / "names.yaml").write_text("particles: van\n")
    assert cache._software.__wrapped__() != before
