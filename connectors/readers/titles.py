"""Chooses among the titles that a file declares."""


def choose_title(declared: list[str], text: str, name: str) -> str:
    return next(filter(str.strip, declared), "")
