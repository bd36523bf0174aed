"""Takes out the files inside archives, mailboxes and messages, however they are nested."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from connectors.errors import Unreadable
from connectors.readers.archives import SEVEN_ZIP_HEADER, allowance, check_expansion, is_archive, open_archive
from connectors.readers.base import NO_AIDS, Aids, Member, one_line
from connectors.readers.dispatch import is_container, is_saved_page
from connectors.readers.mail.formats import as_mail, attachments_of, is_mailbox, is_outlook_store, messages_of

MAX_MEMBERS = 200_000
MAX_NESTING = 10
MAX_REFUSED_ARCHIVES = 20


def members_of(data: bytes, name: str, aids: Aids = NO_AIDS) -> Iterator[Member]:
    """Every file inside, under a unique relative path. One that cannot be had has a `problem`; "" names the whole."""
    walk = _Walk(allowance(len(data)), aids)
    try:
        yield from walk.inside(data, name, "", 0)
    except _TooMuch as error:
        yield Member("", problem=f"{error}, and the rest was not read; unpack it and add the parts")


class _TooMuch(Exception):
    """Ends the whole walk, where `Unreadable` ends one archive."""


class _Walk:
    """Counts across all levels, as an archive of archives can be within the limits at each."""

    def __init__(self, allowed_bytes: int, aids: Aids) -> None:
        self._bytes_left = allowed_bytes
        self._aids = aids
        self._refused = 0
        self._paths: set[str] = set()
        self._copies: dict[str, int] = {}

    def inside(self, data: bytes, name: str, path: str, depth: int) -> Iterator[Member]:
        children = self._children(data, name, depth)
        while True:
            self._aids.checkpoint()
            try:
                child = next(children, None)
            except Unreadable as error:
                yield Member(path, problem=str(error))
                return
            if child is None:
                return
            child_path = self._unique(path, child.name)
            if child.problem or not is_container(child.data, child_path):
                yield Member(child_path, child.data, child.problem)
            yield from self.inside(child.data, child_path, child_path, depth + 1)

    def _children(self, data: bytes, name: str, depth: int) -> Iterator[Member]:
        if is_archive(data, name):
            children = self._entries(data, name)
        elif is_outlook_store(data):
            from connectors.readers.mail.outlook import messages_of_pst  # slow to import

            children = messages_of_pst(data)
        elif is_mailbox(data, name):
            children = messages_of(data)
        elif is_saved_page(data, name):
            return
        else:
            children = _attachments(data, name)
        for child in children:
            if depth >= MAX_NESTING:
                raise self._refusal(f"it is nested more than {MAX_NESTING} deep; unpack it and add the parts")
            yield child

    def _entries(self, data: bytes, name: str) -> Iterator[Member]:
        if data.startswith(SEVEN_ZIP_HEADER):
            from connectors.readers.seven_zip import open_seven_zip  # slow to import

            archive = open_seven_zip(data)
        else:
            archive = open_archive(data, name, self._bytes_left)
        if archive.files and archive.files > MAX_MEMBERS:
            raise self._refusal(f"it holds more than {MAX_MEMBERS:,} files; unpack it and add the parts")
        try:
            check_expansion(archive.size, self._bytes_left)
        except Unreadable as error:
            raise self._refusal(str(error)) from error
        self._bytes_left -= archive.size
        if not (first := next(archive.members, None)):
            raise self._refusal("it holds no files")
        yield first
        yield from archive.members

    def _refusal(self, reason: str) -> Exception:
        self._refused += 1
        if self._refused > MAX_REFUSED_ARCHIVES:
            return _TooMuch(f"more than {MAX_REFUSED_ARCHIVES} archives inside it were refused")
        return Unreadable(reason)

    def _unique(self, folder: str, name: str) -> str:
        if len(self._paths) >= MAX_MEMBERS:
            raise _TooMuch(f"it holds more than {MAX_MEMBERS:,} files")
        steps = [step for step in map(one_line, name.replace("\\", "/").split("/")) if step not in ("", ".", "..")]
        wanted = PurePosixPath(folder, *(steps or ["unnamed"]))
        path = str(wanted)
        while path in self._paths:
            copy = self._copies[str(wanted)] = self._copies.get(str(wanted), 1) + 1
            path = str(wanted.with_name(f"{wanted.stem} ({copy}){wanted.suffix}"))
        self._paths.add(path)
        return path


def _attachments(data: bytes, name: str) -> Iterator[Member]:
    try:
        mail = as_mail(data, name)
    except Unreadable:  # reading the message itself reports this
        return
    if mail:
        yield from attachments_of(mail.message)
