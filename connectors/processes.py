"""The operating system's processes: starting one in the background, finding it again, and keeping the machine awake."""

import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

import psutil
from pydantic import BaseModel

GRACE_SECONDS = 15

_INHIBITORS = (
    ["caffeinate", "-i"],
    ["systemd-inhibit", "--what=idle:sleep", "--who=Shoeleather", "--why=A research job is running"],
)


class ProcessId(BaseModel):
    """A pid alone could by now be someone else's, so the start time goes with it."""

    pid: int
    started: float

    @classmethod
    def of(cls, pid: int) -> Self:
        return cls(pid=pid, started=_start_time(psutil.Process(pid)))

    def find(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            if abs(_start_time(process) - self.started) < 2 and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None

    def works_elsewhere(self, folder: Path) -> bool:
        """Whether it is alive and has another working folder. A copy of a folder names the original's processes."""
        with suppress(psutil.Error):
            if process := self.find():
                its_own = Path(process.cwd())
                return not (its_own.exists() and its_own.samefile(folder))
        return False

    def stop(self, grace_seconds: float = GRACE_SECONDS) -> bool:
        """Ends the process and its children. Returns whether it was running."""
        if not (process := self.find()):
            return False
        with suppress(psutil.NoSuchProcess):
            # A server or worker that a job's command started has a session of its own, and is not part of the job.
            family = [process, *(child for child in process.children(recursive=True) if _is_kin(child, process))]
            process.terminate()
            deadline = time.monotonic() + grace_seconds
            while self.find() and time.monotonic() < deadline:
                time.sleep(0.1)
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        return True


def start_detached(command: Sequence[str], environment: Mapping[str, str], folder: Path, log: Path) -> ProcessId:
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("wb") as output:
        process = subprocess.Popen(
            command,
            env=environment,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()  # or it would linger as a zombie while we live
    return ProcessId.of(process.pid)


@contextmanager
def staying_awake() -> Iterator[None]:
    """Keeps a laptop from idling to sleep."""
    with ExitStack() as stack:
        if command := next((command for command in _INHIBITORS if shutil.which(command[0])), None):
            # `cat` ends when its pipe closes, so the hold ends with this process, even one that is killed.
            quiet = subprocess.DEVNULL
            stack.enter_context(subprocess.Popen([*command, "cat"], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet))
        yield


def _is_kin(child: psutil.Process, parent: psutil.Process) -> bool:
    with suppress(OSError):
        return sys.platform == "win32" or os.getsid(child.pid) == os.getsid(parent.pid)
    return False


def _start_time(process: psutil.Process) -> float:
    # On Linux psutil derives it from the boot time, which moves when the clock is set.
    return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)
