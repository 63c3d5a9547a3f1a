"""Starts the `cudafilters` command that a wheel carries."""

import os
import signal
import sys


def main() -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.environ.setdefault("CUDAFILTERS_PYTHON", sys.executable)  # For Zarr stores.
    os.execv(os.path.join(os.path.dirname(__file__), "bin", "cudafilters"), ["cudafilters", *sys.argv[1:]])
