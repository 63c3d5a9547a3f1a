"""`cudafilters info` for a store."""

from typing import Any

import dask.array as da
import numpy as np

from .._image import Image


def describe(image: Image, name: str) -> str:
    pixels, sizes = image.pixels, dict(zip(image.axes, image.pixels.shape, strict=True))
    finite = np.where(np.isfinite(pixels), pixels, np.nan) if pixels.dtype.kind == "f" else pixels
    low, high, is_finite = da.compute(np.nanmin(finite), np.nanmax(finite), np.isfinite(pixels).all())
    values = " to ".join(f"{each:.7g}" if pixels.dtype.kind == "f" else str(int(each)) for each in (low, high))
    spacing = " x ".join(f"{each:.7g}" for each in image.spacing)
    lines: dict[str, Any] = {"file": name, "size": " x ".join(map(str, image.grid.size[: image.grid.dimension]))}
    names = {"c": "channels", "t": "time points", "q": "volumes"}
    lines |= {name: sizes[letter] for letter, name in names.items() if sizes.get(letter, 1) > 1}
    lines["type"] = pixels.dtype.name + " (labels)" * image.holds_labels
    lines["spacing"] = f"{spacing} {image.unit or 'in no stated unit; convert --voxel-size sets it'}"
    lines["levels"] = len(image.header.levels)
    lines["range"] = "no finite values" if np.isnan(low) else values + ", and NaNs or infinities" * (not is_finite)
    return "\n".join(f"{title + ':':13}{value}" for title, value in lines.items())
