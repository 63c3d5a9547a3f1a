#!/usr/bin/env python3
"""Times a fork before 2 GiB of results, while they are in use, and after they are freed."""

import os
import time
import warnings

import numpy as np

import cudafilters


def time_fork(when: str) -> None:
    start = time.perf_counter()
    if (child := os.fork()) == 0:
        os._exit(0)
    print(f"{when}\t{1000 * (time.perf_counter() - start):.0f} ms")
    os.waitpid(child, 0)


warnings.simplefilter("ignore", DeprecationWarning)  # Of forking beside threads; this child only exits.
print(cudafilters.device_info().name)
volume = np.ones((256, 512, 512), np.int16)
time_fork("before")
results = [cudafilters.median(volume, device="gpu") for _ in range(16)]
time_fork("in use")
del results
time_fork("freed")
