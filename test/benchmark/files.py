#!/usr/bin/env python3
"""Times the command from file to file, and measures its memory and the size of what it writes.

    files.py IMAGE [FILTER [OPTIONS...]]

The default is a median of radius 0 on the CPU. Where SimpleITK is installed, its reading and writing are timed too.
"""

import importlib.util
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 5
BATCH = 4

SIMPLEITK = """
import sys, time, SimpleITK as sitk
start = time.perf_counter()
sitk.WriteImage(sitk.ReadImage(sys.argv[1]), sys.argv[2], True)
print(time.perf_counter() - start)
"""


def measure(*words: str | Path) -> tuple[float, float, float]:
    """The seconds of one process, those outside its filters, and its peak MiB."""
    start = time.perf_counter()
    with subprocess.Popen(["cudafilters", *words], stdout=subprocess.PIPE, text=True) as process:
        report = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit("the command failed")
    seconds = time.perf_counter() - start
    times = re.findall(r" in ([0-9.]+) (m?)s$", report, re.MULTILINE)
    filtering = sum(float(number) / (1000 if milli else 1) for number, milli in times)
    return seconds, seconds - filtering, usage.ru_maxrss / 1024


def main(image: Path, name: str = "median", *options: str) -> None:
    options = options or ("--radius", "0", "--device", "cpu")
    extension = "".join(image.suffixes[-2 if image.suffix == ".gz" else -1 :])
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        ours, theirs = folder / f"ours{extension}", folder / f"theirs{extension}"
        seconds, rests, peaks = zip(*(measure(name, image, ours, *options) for _ in range(RUNS)), strict=True)
        print(f"job\t{statistics.median(seconds):.2f} s\t({min(seconds):.2f} to {max(seconds):.2f})")
        print(f"without the filter\t{statistics.median(rests):.2f} s")
        print(f"peak memory\t{max(peaks):.0f} MiB")
        print(f"output\t{ours.stat().st_size} bytes")

        inputs = [folder / f"{number}{extension}" for number in range(BATCH)]
        for link in inputs:
            link.symlink_to(image.resolve())
        total, _, peak = measure(name, *inputs, f"{folder}/batch/", *options)
        print(f"batch of {BATCH}\t{total / BATCH:.2f} s a file\t{peak:.0f} MiB")

        if importlib.util.find_spec("SimpleITK"):
            reference = float(subprocess.check_output([sys.executable, "-c", SIMPLEITK, image, theirs]))
            print(f"SimpleITK's reading and writing\t{reference:.2f} s")
            subprocess.check_output([sys.executable, "-c", SIMPLEITK, ours, theirs])
            print(f"size beside SimpleITK's\t{ours.stat().st_size / theirs.stat().st_size:.3f}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), *sys.argv[2:])
