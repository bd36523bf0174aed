"""When a model's sentence needs a label to say whom it is about."""

import pytest

from shoeleather.report.views import ReportView
from tests.built import built_job

QUOTE = "Tarnwick Ferries runs three vessels."


@pytest.mark.parametrize(
    ("about", "text", "is_labelled"),
    [
        ("Jo Felder", "Officials knew, and Felder denied any fraud.", False),
        ("Jo Felder", "A geologist denied any fraud.", True),
        ("Bill Tarnwick", "Tarnwick was convicted.", True),
        ("Birch Foods Ltd", "Birch was wound up.", False),
        ("Tarnwick Holdings Ltd", "Tarnwick was wound up.", True),
        ("another party", "The party was fined.", True),
    ],
)
def test_a_short_name_serves_unless_the_subject_shares_it(configure, about, text, is_labelled):
    report = built_job(configure(), {"fleet.txt": QUOTE}, [QUOTE]).report()
    statement = report.statements[0].model_copy(update={"about": about, "text": text, "verbatim": False})
    assert bool(ReportView(report).unnamed_party(statement)) == is_labelled
