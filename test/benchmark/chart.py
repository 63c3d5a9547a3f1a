#!/usr/bin/env python3
"""chart.py SWEEP.tsv CHART.png: draws kernel time against radius from the table of compare.py. Needs Matplotlib."""

import csv
import re
import sys

from matplotlib import pyplot, ticker

PANELS = {
    "2-D median, uint16": r"2d-median-r(\d+)-u16",
    "2-D ball dilation, uint16": r"2d-dilate-ball(\d+)-u16",
    "2-D box dilation, uint16": r"2d-dilate-box(\d+)-u16",
    "3-D median, int16": r"3d-median-r(\d+)-i16",
    "3-D ball dilation, int16": r"3d-dilate-ball(\d+)-i16",
    "3-D binary ball dilation, uint8": r"3d-binary-ball(\d+)-u8",
}
CURVES = {"ITKCudaFilters": "kernel_ms", "CuPy": "cupy_kernel_ms", "NPP": "npp_kernel_ms"}

with open(sys.argv[1]) as table:
    rows = list(csv.DictReader(table, delimiter="\t"))

figure, panels = pyplot.subplots(2, 3, figsize=(11, 6), sharey="row", layout="constrained")
for panel, (title, pattern) in zip(panels.flat, PANELS.items(), strict=True):
    for label, column in CURVES.items():
        matches = [(re.fullmatch(pattern, row["workload"]), row[column]) for row in rows]
        points = [(int(match[1]), float(time)) for match, time in matches if match and time != "-"]
        panel.loglog([radius for radius, _ in points], [time for _, time in points], "o-", label=label)
    panel.set(title=title, xlabel="radius")
    panel.grid(alpha=0.3)
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(ticker.NullFormatter())
    panel.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
for row in panels:
    row[0].set_ylabel("kernel time, ms")
panels[0, 2].legend(loc="upper left")
figure.savefig(sys.argv[2], dpi=90)
