import pytest

from shoeleather.rules.checks.numbers import figures_not_in


@pytest.mark.parametrize(
    ("quote", "right", "wrong"),
    [
        ("Une perte de 4,3 millions d'euros.", "A loss of 4.3 million euros.", "A loss of 43 million euros."),
        ("Штраф 5 тысяч рублей.", "A fine of 5,000 roubles.", "A fine of 5 billion roubles."),
        ("Выручка 1 200 000 рублей.", "Revenue of 1,200,000 roubles.", "Revenue of 200,000 roubles."),
        ("Eine Strafe von 1.500 Euro.", "A fine of 1,500 euros.", "A fine of 500 euros."),
        ("罚款300万元。", "A fine of 3 million yuan.", "A fine of 300 yuan."),
        ("تأسست عام ١٩٩٨.", "It was founded in 1998.", "It was founded in 1989."),
        ("Два директора были оштрафованы.", "Two directors were fined.", "Directors were fined five million."),
        ("Основана 5 марта 2010 года.", "Founded on 5 March 2010.", "Founded on 6 March 2010."),
    ],
)
def test_figures(quote, right, wrong):
    assert not figures_not_in(right, quote) and figures_not_in(wrong, quote)
