from decimal import Decimal

import pytest

from shoeleather.rules.calculations import sandbox


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("n1 + len(open({secret!r}).read())", "PermissionError"),
        ("from pathlib import Path\nn1 + len(Path({secret!r}).read_text())", "PermissionError"),
        ("open({secret!r}, 'w').write('gone')", "PermissionError"),
        ("import os\nn1 + len(os.getenv('PATH'))", "not supported"),
        ("import time\nn1 + int(time.time())", "not supported"),
        ("import time\ntime.sleep(60)", "not supported"),
        ("import random\nn1 + random.randint(1, 9)", "not supported"),
        ("import socket", "socket|Permission"),
        ("while True: pass", "time limit exceeded'"),
        ("[0] * 10**9", "memory limit exceeded'"),
        ("def f(): return f()\nf()", "RecursionError"),
        ("print('x' * 100_000)", "MemoryError"),
        ("n1 / 0", "Division"),
        ("626400", "not an expression that computes"),
        ("n1 * n1.__class__('1e9999')", "the code"),
        ("n1" + " " * 2000, "longer than"),
    ],
)
def test_code_gets_nothing_but_its_inputs(tmp_path, capfd, code, reason):
    secret = tmp_path / "secret.txt"
    secret.write_text("kept")
    with pytest.raises(sandbox.CodeFailed, match=reason):
        sandbox.run(code.format(secret=str(secret)), {"n1": Decimal(1)})
    assert secret.read_text() == "kept" and capfd.readouterr() == ("", "")


def test_decimals_are_exact():
    assert sandbox.run("n1 + n2", {"n1": Decimal("0.1"), "n2": Decimal("0.2")}) == Decimal("0.3")
