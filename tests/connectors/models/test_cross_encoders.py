"""With the real models, where `research doctor` has fetched them."""

import pytest

from connectors.errors import Unavailable
from connectors.models.cross_encoders import Entailment
from connectors.models.embeddings import SentenceEncoder
from connectors.models.local import has_extra
from shoeleather.rules.checks.evidence import Cited, Claim
from tasks.checking import Checker

HURT = "Nobody was hurt in the fire at the depot, which cost £240,000 to repair."


def test_the_model_vouches_for_wording_and_never_for_a_figure(entailment):
    checker = Checker(None, entailment)

    def failed(text):
        return [check.name for check in checker.check_all([Claim(text, [Cited(HURT)])])[0] if not check.passed]

    assert failed("Nobody got injured during the depot blaze.") == []
    assert failed("The depot blaze was lit by bored teenagers.") == ["entailment"]
    assert failed("The depot blaze left a bill of £420,000.") == ["numbers"]


@pytest.mark.skipif(not has_extra(), reason="It needs the extra.")
def test_a_reranker_is_refused_as_an_entailment_model(reranker, tmp_path):
    with pytest.raises(Unavailable, match="is no entailment model"):
        Entailment(reranker.name, tmp_path).load()


def test_an_embedding_model_that_cannot_be_had_is_named():
    cause = "could not be downloaded or loaded" if has_extra() else "needs the cross-encoders extra"
    with pytest.raises(Unavailable, match=f"nobody/nothing {cause}"):
        SentenceEncoder("nobody/nothing", 128)
