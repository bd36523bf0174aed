"""The manual agrees with the code."""

import re

import pytest
import yaml

from shoeleather.settings.playbooks import Playbook
from tests.harness import REPOSITORY
from tests.manual import commands, generated

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/**/*.md"))]
SOURCE_FOLDERS = (".ci", "config", "connectors", "flows", "interfaces", "prompts", "shoeleather", "tasks", "tests")
SOURCE_SUFFIXES = ("", ".py", ".yaml", ".toml", ".md", ".j2", ".html", ".js", ".example")
DOC_PATH = re.compile(r"(?<![\w/.-])(docs/[\w/-]+(?:\.\w+)?)(?:#([\w-]+))?")


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    return [
        re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in re.findall(r"^#+ (.*)", prose.lower(), re.M)
    ]


def source_files():
    nested = [path for folder in SOURCE_FOLDERS for path in (REPOSITORY / folder).rglob("*")]
    files = [path for path in [*REPOSITORY.iterdir(), *nested] if path.is_file() and path.suffix in SOURCE_SUFFIXES]
    # Stored jobs name the paths of the release that wrote them.
    return [path for path in files if not path.is_relative_to(REPOSITORY / "tests/fixtures")]


@pytest.mark.parametrize("page", generated.PAGES)
def test_generated_pages_are_fresh(page):
    assert (REPOSITORY / page).read_text(encoding="utf-8") == generated.fresh(page), generated.MARK


def test_every_link_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"


def test_every_doc_that_the_source_names_exists():
    named = [
        (file, path, anchor)
        for file in source_files()
        for path, anchor in DOC_PATH.findall(file.read_text(encoding="utf-8", errors="replace"))
    ]
    assert named
    for file, path, anchor in named:
        assert (REPOSITORY / path).exists(), f"{file} names {path}"
        assert not anchor or anchor in anchors(REPOSITORY / path), f"{file} names {path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    pages = [page.relative_to(REPOSITORY).as_posix() for page in PAGES[1:] if "corpus" not in page.parts]
    assert [page for page in pages if f"]({page})" not in readme] == []


def test_every_command_that_is_shown_has_the_options_that_it_is_shown_with():
    options = {name: {flag for one in command.params for flag in one.opts} for name, command in commands.commands()}
    for page in PAGES:
        for shown in re.findall(r"(?:^|`)(research [^`#|\n]*)", page.read_text(encoding="utf-8"), re.M):
            if name := next((name for name in options if f"{shown} ".startswith(f"{name} ")), None):
                assert set(re.findall(r" (--[\w-]+)", shown)) <= options[name], f"{page.name}: {shown}"


def test_every_yaml_example_parses_and_the_playbook_is_valid():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    examples = [yaml.safe_load(block) for block in re.findall(r"^```yaml\n(.*?)^```", text, re.M | re.S)]
    assert [Playbook.model_validate(example).name for example in examples if "topics" in example] == ["landlord"]
