import pytest

from shoeleather.records import Quote
from shoeleather.report.changes.alignment import units_in
from shoeleather.report.markdown import quotation

FORM = "Owner: Jo Lin\nAuditor: Halden Ltd"
WRAPPED = "Correction: the fine\nwas never paid."


def stored(text, **keys):
    return Quote.model_validate({"source": "0" * 64, "text_sha256": "", "start": 0, "end": 1, "text": text, **keys})


@pytest.mark.parametrize(
    ("text", "is_record", "lines"), [(WRAPPED, False, 1), ("Jo Lin\nDirector since 2016", True, 2)]
)
def test_a_quote_is_laid_out_and_compared_as_its_block_was_whatever_it_looks_like(text, is_record, lines):
    quote = stored(text, is_record=is_record)
    assert len(quotation(quote).splitlines()) == len(units_in(quote)) == lines


def test_a_quote_of_release_1_is_judged_when_it_is_loaded():
    assert stored(FORM).is_record
    assert not stored("The fine was\nnever paid.").is_record


def test_the_items_of_a_quoted_list_are_compared_one_by_one():
    units = units_in(stored("It has two owners:\n- Jo Lin\n- Ida Prentice", is_record=False))
    assert [unit.text for unit in units] == ["It has two owners:", "Jo Lin", "Ida Prentice"]
