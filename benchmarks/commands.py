"""Time a command, and measure the memory of all its processes together."""

import subprocess
import sysconfig
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import psutil

SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(folder: Path, *lines: list[str]) -> Cost:
    """Run installed commands side by side. Shared pages count once (proportional set size)."""
    scripts, peak, start = Path(sysconfig.get_path("scripts")), 0, time.perf_counter()
    with TemporaryFile() as log:
        running = [
            psutil.Popen([scripts / name, *rest], cwd=folder, stdout=log, stderr=subprocess.STDOUT)
            for name, *rest in lines
        ]
        for process in running:
            while process.returncode is None:
                try:
                    process.wait(SAMPLE_SECONDS)
                except psutil.TimeoutExpired:
                    peak = max(peak, sum(map(_memory, psutil.Process().children(recursive=True))))
        seconds = time.perf_counter() - start
        if any(process.returncode for process in running):
            log.seek(0)
            raise SystemExit(f"{lines} failed:\n{log.read().decode()}")
    return Cost(seconds, peak / 2**20)


def _memory(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_full_info().pss
    return 0
