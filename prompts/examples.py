"""The examples that compiling learns from and is measured on: the shipped ones, and the user's JSON Lines files."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError, model_validator

from connectors.errors import Unreadable
from connectors.readers.decoding import decode
from prompts.signatures import PagePart, PlannedQuestion
from shoeleather.brief import Line
from shoeleather.errors import UsageError
from shoeleather.store.files import sha256
from shoeleather.text.terms import terms

SHIPPED_EXAMPLES = Path(__file__).parent / "training"
MAX_FILE_BYTES = 20_000_000

_ONE_A_LINE = "Write each example as one JSON object on one line"


def _has_words(text: str) -> str:
    if not terms(text):
        raise ValueError("it has no words that carry meaning")
    return text


Text = Annotated[Line, AfterValidator(_has_words)]
Texts = Annotated[list[Text], BeforeValidator(lambda one: [one] if isinstance(one, str) else one), Field(max_length=50)]
SomeTexts = Annotated[Texts, Field(min_length=1)]
Needs = Annotated[list[SomeTexts], Field(min_length=1, max_length=50)]
"""What should be asked about. Each is met by any one of its wordings."""


class LabelledQuestion(PlannedQuestion):
    question: Text
    query: Text


class LabelledPick(BaseModel):
    sentence: int


class LabelledDraft(BaseModel):
    text: Text
    quotes: list[int]


def _check_numbers(statements: Sequence[LabelledDraft], quotes: Sequence[str]) -> None:
    if not all(1 <= number <= len(quotes) for draft in statements for number in draft.quotes):
        raise ValueError(f"statements: the quotes are numbered from 1 to {len(quotes)}")


class Example(BaseModel):
    held_out: bool | None = None

    @property
    def material(self) -> str:
        """Examples that share it stay on one side of the split."""
        fields = self.model_dump()
        return str(fields.get("quotes") or fields.get("sentences") or fields.get("goal") or fields["question"])

    @property
    def asked(self) -> str:
        fields = self.model_dump()
        return str([fields.get("question"), fields.get("statement"), self.material])


class QueryExample(Example):
    """A model may repeat a demonstration in a web query, so one is never shown to it unless it says that it may be."""

    held_out: bool = True


class PlanExample(QueryExample):
    goal: Text
    perspectives: Texts = []
    needs: Needs
    questions: list[LabelledQuestion]


class FollowUpExample(QueryExample):
    question: Text
    quotes: Texts
    needs: Needs
    queries: Texts


class SelectExample(Example):
    question: Text
    sentences: SomeTexts
    picks: list[LabelledPick]
    others: list[int] = []
    """The sentences that are about another party."""

    @model_validator(mode="after")
    def _points_at_sentences(self) -> Self:
        if not all(1 <= pick.sentence <= len(self.sentences) for pick in self.picks):
            raise ValueError(f"picks: the sentences are numbered from 1 to {len(self.sentences)}")
        return self


class WriteExample(Example):
    question: Text
    quotes: SomeTexts
    statements: list[LabelledDraft]

    @model_validator(mode="after")
    def _points_at_quotes(self) -> Self:
        _check_numbers(self.statements, self.quotes)
        return self


class LabelledPageDraft(LabelledDraft):
    part: PagePart = "red_flag"
    kind: Literal["fact", "assessment"] = "fact"


class ConcludeExample(Example):
    question: Text
    quotes: SomeTexts
    statements: Annotated[list[LabelledPageDraft], Field(min_length=1)]
    """The quotes that they cite are the key facts."""
    others: list[int] = []
    """The quotes that are about another party."""

    @model_validator(mode="after")
    def _points_at_quotes(self) -> Self:
        _check_numbers(self.statements, self.quotes)
        return self


class RepairExample(Example):
    statement: Text
    quotes: SomeTexts
    rewritten: Text


class JudgeExample(Example):
    statement: Text
    quotes: SomeTexts
    supported: bool


KINDS: dict[str, type[Example]] = {
    "plan": PlanExample,
    "follow up": FollowUpExample,
    "select": SelectExample,
    "write": WriteExample,
    "conclude": ConcludeExample,
    "repair": RepairExample,
    "judge": JudgeExample,
}


def examples_folder(home: Path) -> Path:
    """Every compile reads the .jsonl files in it."""
    return home / "examples"


def load_examples(home: Path, given: Sequence[Path]) -> dict[str, list[Example]]:
    """By step, the user's newest first. A later example with the same input replaces an earlier one."""
    found: dict[str, dict[str, Example]] = {step: {} for step in KINDS}
    for path in [*_files_in(SHIPPED_EXAMPLES), *_files_in(examples_folder(home)), *given]:
        examples = list(read_examples(path))
        if not examples and path in given:
            raise UsageError(f"The examples file {path} is empty.")
        for step, example in examples:
            found[step].pop(example.asked, None)
            found[step][example.asked] = example
    return {step: list(reversed(examples.values())) for step, examples in found.items()}


def split(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """For training, and held out. An example's side does not depend on what was added before or after it."""

    def is_held_out(example: Example) -> bool:
        return int(sha256(example.material), 16) % 2 == 0 if example.held_out is None else example.held_out

    held_out = [example for example in examples if is_held_out(example)]
    unseen = {example.material for example in held_out}
    return [example for example in examples if example.material not in unseen], held_out


def read_examples(path: Path) -> Iterator[tuple[str, Example]]:
    for number, line in enumerate(re.split(r"\r\n|\r|\n", _text_of(path)), 1):
        if line := line.strip().strip("\ufeff\x1a"):
            try:
                yield _parse(line)
            except ValidationError as error:
                problem = error.errors()[0]
                place = f"{'.'.join(map(str, problem['loc']))}: " if problem["loc"] else ""
                reason = problem["msg"].removeprefix("Value error, ")
                raise UsageError(f"{path}, line {number}: {place}{reason}.") from None
            except json.JSONDecodeError as error:
                raise UsageError(f"{path}, line {number}, column {error.colno}: {error.msg}. {_ONE_A_LINE}.") from None
            except RecursionError:
                raise UsageError(f"{path}, line {number}: it is nested too deeply.") from None
            except ValueError as error:
                raise UsageError(f"{path}, line {number}: {error}.") from None


def _parse(line: str) -> tuple[str, Example]:
    def any_case(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {re.sub(r"[ -]", "_", name.strip().lower()): value for name, value in pairs}

    fields = json.loads(line, object_pairs_hook=any_case)
    if not isinstance(fields, dict):
        raise ValueError(_ONE_A_LINE)
    step = re.sub(r"[_-]", " ", str(fields.get("step")).strip().lower())
    if step not in KINDS:
        raise ValueError(f"`step` must be one of {', '.join(KINDS)}")
    return step, KINDS[step].model_validate(fields)


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == ".jsonl")


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise UsageError(f"The examples file {path} is larger than {MAX_FILE_BYTES:,} bytes.")
        return decode(data, None) if data else ""
    except OSError as error:
        raise UsageError(f"Cannot read the examples file {path}: {error.strerror}.") from error
    except Unreadable as error:
        raise UsageError(f"Cannot read the examples file {path}: {error}.") from error
