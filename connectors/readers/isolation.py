"""Reads files in other processes, one for each core. A parser that crashes there costs only its own file."""

import os
import queue
import signal
import threading
import time
from concurrent.futures import BrokenExecutor, wait
from contextlib import suppress
from dataclasses import replace

from loky import ProcessPoolExecutor, cpu_count

from connectors.errors import Unreadable
from connectors.processes import ProcessId
from connectors.readers.base import NO_AIDS, Aids, one_line
from connectors.readers.dispatch import read_document
from shoeleather.text.document import Document

_SPELL_SECONDS = 0.2  # between looks at whether the job has been stopped


class Parsers:
    """Each starts when it is first needed."""

    def __init__(self) -> None:
        self._count = cpu_count()
        self._idle: queue.LifoQueue[ProcessPoolExecutor | None] = queue.LifoQueue()
        self._callers: set[int] = set()
        for _ in range(self._count):
            self._idle.put(None)

    def close(self) -> None:
        while not self._idle.empty():
            if worker := self._idle.get():
                worker.shutdown()

    def read(self, data: bytes, name: str, content_type: str | None, base_url: str | None, aids: Aids) -> Document:
        """Takes the arguments of `read_document`. A vision model cannot be called from another process."""
        self._callers.add(threading.get_ident())
        worker = self._take(aids)
        try:
            # Scans that are read side by side share the cores.
            share = -(-self._count // len(self._callers))
            sent = replace(aids, checkpoint=NO_AIDS.checkpoint, ocr_threads=share)
            future = worker.submit(read_document, data, name, content_type, base_url, sent)
            while not wait([future], _SPELL_SECONDS).done:
                aids.checkpoint()
            failure = future.exception()
        except BaseException:
            self._discard(worker)
            raise
        finally:
            self._callers.discard(threading.get_ident())
        if isinstance(failure, BrokenExecutor):
            self._discard(worker)
            raise Unreadable(f"{one_line(name)} cannot be read: its reader crashed or ran out of memory.")
        self._idle.put(worker)
        document: Document = future.result()
        return document

    def _take(self, aids: Aids) -> ProcessPoolExecutor:
        while True:
            with suppress(queue.Empty):
                return self._idle.get(timeout=_SPELL_SECONDS) or _start()
            aids.checkpoint()

    def _discard(self, worker: ProcessPoolExecutor) -> None:
        worker.shutdown(kill_workers=True)
        self._idle.put(None)


def _start() -> ProcessPoolExecutor:
    # Without a safe path, Python would import from the user's working folder.
    return ProcessPoolExecutor(
        1, initializer=end_with, initargs=(ProcessId.of(os.getpid()),), env={"PYTHONSAFEPATH": "1"}
    )


def end_with(job: ProcessId) -> None:
    """Ctrl-C is for the job to handle, and a worker ends with its job however that dies."""

    def end_with_job() -> None:
        while job.find():
            time.sleep(_SPELL_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_job, daemon=True).start()
