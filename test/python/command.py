"""Runs the command as a user would, under a cap on memory and time."""

import os
import resource
import subprocess
from pathlib import Path

import pytest

MEMORY_CAP = 2 << 30
TIME_CAP = 60


def run(*words, variables=None, memory=MEMORY_CAP, file_size=None, program="cudafilters"):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        if file_size is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))

    return subprocess.run(
        [program, *map(str, words)],
        env=os.environ | (variables or {}),
        preexec_fn=limit,
        timeout=TIME_CAP,
        capture_output=True,
        text=True,
        errors="replace",
    )


def succeed(*words, **options):
    result = run(*words, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def snapshot():
    """The files under the working folder."""
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refuse(*words, saying, **options):
    """Expects one line that holds `saying`, a status that is no crash, and every file as it was."""
    before = snapshot()
    result = run(*words, **options)
    assert result.returncode in (1, 2), result
    assert result.stderr.count("\n") == 1 and result.stdout == "", result
    assert all(part in result.stderr for part in ([saying] if isinstance(saying, str) else saying)), result.stderr
    assert snapshot() == before


def data(name):
    path = Path(os.environ.get("CUDAFILTERS_TEST_DATA", "/nonexistent"), name)
    if not path.exists():
        pytest.skip("needs the data folder")
    return path.resolve()
