from shoeleather.records.reports import Allegation, Proceeding
from tasks.analyse.findings import Analysis


def case(outcome, via=None, denials=()):
    steps = [Proceeding(status=status, speaker="", date="", finding_id=status) for status in ("charged", outcome)]
    return Allegation(status=outcome, accused=[], steps=steps, denials=list(denials), via=via)


def test_a_joint_charge_comes_with_every_outcome():
    companions = Analysis(allegations=[case("dismissed"), case("convicted")]).companions()
    assert set(companions["dismissed"]) == {"charged", "dismissed", "convicted"}


def test_a_namesakes_case_follows_nothing_into_the_summary():
    assert Analysis(allegations=[case("convicted", via="Marek Doyle", denials=["appeal"])]).companions() == {}
