from decimal import Decimal

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from shoeleather.records import Calculation, Operand
from shoeleather.rules.calculations import shown
from shoeleather.rules.calculations.amounts import quoted_amounts
from shoeleather.rules.calculations.arithmetic import Operation, code_for
from shoeleather.rules.calculations.formulas import work_out
from shoeleather.rules.calculations.obvious import worded
from shoeleather.rules.calculations.recheck import calculation_faults
from shoeleather.rules.checks.evidence import Cited

pennies = st.integers(1, 10**9).map(lambda number: Decimal(number) / 100)
styles = st.sampled_from(["£{:,.2f}", "${:,.2f} million", "CHF {:,.2f}", "{:,.2f} tonnes", "€{:.2f}bn"])


@settings(max_examples=20, deadline=None, derandomize=True)
@given(pennies, pennies, styles, st.sampled_from([Operation.TOTAL, Operation.SHARE, Operation.GROWTH]))
def test_a_result_verifies_until_its_first_digit_is_changed(one, other, style, kind):
    assume(one != other)
    one, other = sorted([one, other]) if kind == Operation.SHARE else (one, other)
    quotes = {"a": [f"It paid {style.format(one)} in 2024."], "b": [f"It paid {style.format(other)} in 2023."]}
    offered = {finding: quoted_amounts(finding, Cited(quote))[0] for finding, (quote,) in quotes.items()}
    calculation, amounts = work_out(kind, code_for(kind, ["a", "b"]), offered)
    cited = {finding: [Cited(quote)] for finding, (quote,) in quotes.items()}
    text = worded(calculation, amounts)
    assert list(calculation_faults(text, calculation, cited)) == []

    result = shown(calculation).rpartition("= ")[2].lstrip("-")
    digit = next(char for char in result if char in "123456789")
    wrong = text.removesuffix(f"{result}.") + result.replace(digit, str((int(digit) + 4) % 9 + 1), 1)
    assert text.endswith(f" {result}.") and list(calculation_faults(wrong, calculation, cited))


def test_a_later_versions_kind_is_shown_as_its_code():
    operands = [Operand(name="n1", value="9", spelling="£9", finding_id="1")]
    calculation = Calculation(kind="root", code="x = n1\nx.sqrt()", operands=operands, result="3")
    assert shown(calculation) == "n1 = £9; x = n1; x.sqrt() = 3"
