"""With the real models, where the extra is installed and `research doctor` has fetched them."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from connectors.errors import Unavailable
from connectors.models.cross_encoders import Entailment, Reranker, has_extra
from connectors.models.pretrained import SentenceEncoder
from shoeleather.files import sha256
from shoeleather.index import Index
from shoeleather.records import Source
from shoeleather.text.composing import over_text
from tasks.answer.library import Library
from tasks.answer.passages import rank_passages
from tasks.checking import Checker

HURT = "Nobody was hurt in the fire at the depot, which cost £240,000 to repair."


@pytest.fixture
def load(configure):
    settings = configure()

    def model(kind):
        try:
            name = getattr(settings, f"{kind.role}_model")
            return stack.enter_context(kind.opened(name, settings.data_dir)) or pytest.skip("It needs the extra.")
        except Unavailable:
            pytest.skip("The model is not downloaded. `research doctor` fetches it.")

    with ExitStack() as stack:
        yield model


def test_the_model_vouches_for_wording_and_never_for_a_figure(load):
    checker = Checker(None, load(Entailment))

    def failed(text):
        return [check.name for check in checker.without_judge(text, [HURT]) if not check.passed]

    assert failed("Nobody got injured during the depot blaze.") == []
    assert failed("The depot blaze was lit by bored teenagers.") == ["entailment"]
    assert failed("The depot blaze left a bill of £420,000.") == ["numbers"]


def library_of(*texts):
    index = Index()
    for text in texts:
        fields = {"sha256": sha256(text), "text_sha256": "", "extractor": "", "origin": "local", "url": ""}
        index.add(Source(**fields, title="Notes", extension="txt"), over_text(text))
    return Library(index, None)


def test_the_reranker_reorders_the_leaders_and_keeps_their_scores(load):
    answer = "Jo Lin is the boss of the ferry company."
    library = library_of("The boss boarded a ferry in good company.", answer)
    before, after = (
        rank_passages(each, "Who is the boss of the ferry company?", [], 0)
        for each in (library, replace(library, reranker=load(Reranker)))
    )
    assert before[1].passage.text == after[0].passage.text == answer
    assert [ranked.score for ranked in after] == pytest.approx([ranked.score for ranked in before])


def test_the_reranker_does_not_bury_a_second_hop(load):
    hops = ["The boss of the ferry company is Marta Quillon.", "Marta Quillon grew up on a farm near Oslo."]
    library = library_of(*hops, "The ferry sails from Hull.", "The company is from Leeds.")
    ranked = rank_passages(replace(library, reranker=load(Reranker)), "Where is the ferry company's boss from?", [], 1)
    assert [one.passage.text for one in ranked[:2]] == hops


def test_a_reranker_is_refused_as_an_entailment_model(load, tmp_path):
    with pytest.raises(Unavailable, match="is no entailment model"):
        Entailment(load(Reranker).name, tmp_path)


def test_an_embedding_model_that_cannot_be_had_is_named():
    cause = "could not be downloaded or loaded" if has_extra() else "needs the cross-encoders extra"
    with pytest.raises(Unavailable, match=f"nobody/nothing {cause}"):
        SentenceEncoder("nobody/nothing", 128)
