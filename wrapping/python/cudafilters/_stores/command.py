"""The command's job if it reads or writes a store. wrapping/jobs/Stores.cxx has checked its options, and sends them."""

import contextlib
import importlib
import keyword
import math
import re
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import dask
import numpy as np
from distributed.system import MEMORY_LIMIT

from .. import _filters, _io, _runtime
from .._arrays import is_dask_array
from .._image import Image
from .._images.dask import NeedsWholeImage
from .._recipe.grid import pad_to_three
from . import cluster
from .writing import Draft, write_store

Step = tuple[str, list[tuple[str, str, str]]]

_UNITS = {"nm": 1e-6, "um": 1e-3, "\u00b5m": 1e-3, "\u03bcm": 1e-3, "mm": 1.0, "cm": 10.0}


def _number_or_text(text: str) -> Any:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return text


def _split_lengths(text: str) -> list[tuple[str, str]]:
    """Each number and its unit. One at the end applies to each that has none."""
    parts = [re.split(r"(?=[^\W\d]{2}$)", part.replace(" ", "")) + [""] for part in text.split(",")]
    return [(part[0], part[1] or parts[-1][1]) for part in parts]


class Job:
    def __init__(self, words: list[str]) -> None:
        self.settings: dict[str, Any] = {}
        self.steps: list[Step] = []
        for word in words:
            name, text = word.split("=", 1)
            if name == "step":
                self.steps.append((text, []))
            elif self.steps:
                kind, option = name.split(":")
                self.steps[-1][1].append((kind, option, text))
            else:
                self.settings[name] = (
                    (int(text) if name in ("channel", "time", "compress", "memory_limit") else text) if text else None
                )
        self.stores = [Path(self.settings["input"]).resolve()]

    def say(self, text: str) -> None:
        print(f"{self.settings['prefix'] or ''}{text}", flush=True)

    def complain(self, message: object, *_: object, kind: str = "warning: ", **__: object) -> None:
        line = " ".join(str(message).split())
        line = line.replace("resample it with like=image", "resample it first").replace(
            "resample it first", "move it to the input's grid with resample --like"
        )
        print(f"cudafilters: {kind}{self.settings['prefix'] or ''}{line}", file=sys.stderr, flush=True)

    def read(self, path: str, is_input: bool, labels: bool = True) -> Image:
        settings = self.settings
        picks, series = (settings["channel"], settings["time"]), settings["series"] if is_input else None
        self.stores += [Path(path).resolve()] * _io.is_store(path)
        return _io.read_picks(path, *picks, labels, series, settings["uneven_slices"], not is_input)

    def _to_argument(self, kind: str, option: str, text: str) -> Any:
        if kind == "file":
            return self.read(text, False, option != "image")
        if kind == "seeds":
            return [tuple(int(float(each)) for each in seed.split(",")) for seed in text.split(";")]
        if kind != "lengths":
            return text == "true" if kind == "flag" else _number_or_text(text)
        lengths = [_number_or_text(number + unit) for number, unit in _split_lengths(text)]
        if option == "affine":
            return np.reshape(lengths, (2 if len(lengths) == 6 else 3, -1))
        return lengths[0] if len(lengths) == 1 and option != "scales" else lengths

    def to_function(self, step: Step) -> Callable[[Any], Any]:
        names = {"type": "dtype", "image": "value"}
        arguments = {names.get(each[1], each[1].replace("-", "_")): self._to_argument(*each) for each in step[1]}
        return partial(getattr(_filters, step[0].replace("-", "_") + "_" * keyword.iskeyword(step[0])), **arguments)

    def with_voxel_size(self, image: Image) -> Image:
        text, grid = self.settings["voxel_size"], image.grid
        lengths = _split_lengths(text)
        lengths *= grid.dimension if len(lengths) == 1 else 1
        if not image.is_calibrated and lengths[-1][1] not in _UNITS:
            raise ValueError(f"--voxel-size {text}: the file names no unit, so give one, as in 0.5um or 1mm")
        unit = grid.unit if image.is_calibrated else min(_UNITS[lengths[-1][1]], 1)
        spacing = [
            float(number) * (_UNITS[name] / unit if name in _UNITS else old if name == "px" else 1)
            for (number, name), old in zip(lengths, grid.spacing, strict=False)
        ]
        if len(lengths) != grid.dimension or not all(0 < each < math.inf for each in spacing):
            raise ValueError(f"--voxel-size {text}: expected one positive length, or {grid.dimension}")
        return replace(image, grid=grid._replace(spacing=pad_to_three(spacing, 1.0), unit=unit), is_calibrated=True)

    def check_fits(self, image: Image, cause: str) -> None:
        """An image and its result, which may have wider pixels."""
        if image.pixels.size * (image.pixels.itemsize + 4) > (self.settings["memory_limit"] or MEMORY_LIMIT // 2):
            limit = "--host-memory-limit" if self.settings["memory_limit"] else "half of this machine's memory"
            raise ValueError(f"{cause} needs the whole image at once, and that does not fit into {limit}; crop a part")

    def filter(self, image: Image, functions: list[Callable[[Any], Any]]) -> Image:
        options = {"device": self.settings["device"], "keep_alpha": bool(self.settings["keep_alpha"])}
        if not functions:
            return self.with_voxel_size(image) if self.settings["voxel_size"] else image
        if is_dask_array(image.pixels) and image.pixels.npartitions > 1:
            try:
                return _filters.chain(image, *functions, **options)
            except NeedsWholeImage as error:
                self.check_fits(image, name := error.name.replace("_", "-"))
                self.complain(f"{name} needs the whole image at once, so all chunks are joined on this machine")
        return _filters.chain(image.with_pixels(np.asarray(image)), *functions, **options)

    def describe(self, image: Image) -> None:
        pixels, sizes = image.pixels, dict(zip(image.axes, image.pixels.shape, strict=True))
        finite = np.where(np.isfinite(pixels), pixels, np.nan) if pixels.dtype.kind == "f" else pixels
        low, high, is_finite = dask.compute(np.nanmin(finite), np.nanmax(finite), np.isfinite(pixels).all())
        values = " to ".join(f"{each:.7g}" if pixels.dtype.kind == "f" else str(int(each)) for each in (low, high))
        spacing = " x ".join(f"{each:.7g}" for each in image.spacing)
        lines = {"file": self.settings["input"], "size": " x ".join(map(str, image.grid.size[: image.grid.dimension]))}
        names = {"c": "channels", "t": "time points", "q": "volumes"}
        lines |= {name: sizes[letter] for letter, name in names.items() if sizes.get(letter, 1) > 1}
        lines["type"] = pixels.dtype.name + " (labels)" * image.holds_labels
        lines["spacing"] = f"{spacing} {image.unit or 'in no stated unit; convert --voxel-size sets it'}"
        lines["levels"] = len(image.header.levels)
        lines["range"] = "no finite values" if np.isnan(low) else values + ", and NaNs or infinities" * (not is_finite)
        for name, value in lines.items():
            self.say(f"{name + ':':13}{value}")

    def run(self) -> None:
        settings, began = self.settings, time.perf_counter()
        image = self.read(settings["input"], True, bool(settings["takes_labels"]))
        if not settings["output"]:
            self.describe(image)
            return

        functions, output = list(map(self.to_function, self.steps)), Path(settings["output"])
        compress = None if settings["compress"] is None else bool(settings["compress"])
        _runtime.watch_measures(lambda name, value: self.say(f"{name}: {int(value) if value == int(value) else value}"))
        with contextlib.ExitStack() as stack:
            draft = None
            if _io.is_store(output):
                draft = stack.enter_context(Draft(output))
                threading.Thread(target=importlib.import_module, args=["ome_zarr.writer"], daemon=True).start()
            client = None
            if settings["scheduler"] or (is_dask_array(image.pixels) and image.pixels.npartitions > 1 and functions):
                paths = [*self.stores, *([draft.path] if draft else [])]
                client = stack.enter_context(
                    cluster.connect(settings["scheduler"], settings["memory_limit"], settings["device"], paths)
                )
            result = self.filter(image, functions)
            if draft:
                write_store(result, draft, compress)
            else:
                self.check_fits(result, f"writing '{output}'")
                _io.write(result, output, compress=compress)
            reports = list(client.run(_runtime.last_run_of_process).values()) if client else []

        if settings["quiet"]:
            return
        if not functions:
            self.say(f"wrote {output}")
            return
        name, report = (
            self.steps[0][0] if len(self.steps) == 1 else "chain",
            next(filter(None, [*reports, _runtime.last_run()]), "cpu"),
        )
        where = (
            f", with {len(reports)} worker{'s' * (len(reports) > 1)},"
            if is_dask_array(result.pixels) and reports
            else ""
        )
        self.say(f"{name} ran on {report}{where} in {time.perf_counter() - began:.3g} s")


def main(words: list[str]) -> int:
    """A signal unwinds the job, which then removes its draft."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    job = Job(words)
    warnings.showwarning = job.complain
    warnings.simplefilter("ignore")
    warnings.filterwarnings("once", module="__main__")  # The package's own warnings name their outermost caller.
    try:
        job.run()
    except Exception as error:
        step = "".join(getattr(error, "__notes__", ())[:1]).removeprefix("In ").removesuffix(" of the chain.")
        job.complain(f"{step}: {error}" if step.startswith("step") else str(error) or type(error).__name__, kind="")
        return 1
    return 0
