"""What the user asked for, from the words of wrapping/jobs/Stores.cxx. The command has checked them."""

import contextlib
import keyword
import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .. import _filters, _io
from .._image import Image
from .._recipe.grid import pad_to_three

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


class Request:
    """`stores` has the paths of those that it has opened."""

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
        self.stores: list[Path] = []

    def read(self, path: str, is_input: bool, labels: bool = True) -> Image:
        settings = self.settings
        picks, series = (settings["channel"], settings["time"]), settings["series"] if is_input else None
        self.stores += [Path(path).resolve()] * _io.is_store(path)
        return _io.read_picks(path, *picks, labels, series, settings["uneven_slices"], not is_input)

    def _to_argument(self, kind: str, option: str, text: str) -> Any:
        if kind == "file":
            return self.read(text, False, option != "image")
        if kind == "transforms":
            return [self.read(name, False) if _io.is_store(name) else name for name in text.split("\n")]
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
