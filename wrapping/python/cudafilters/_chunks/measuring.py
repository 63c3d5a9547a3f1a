"""Measures labels across chunks. Each chunk gives a table in its own pixels, and the calling process joins those."""

from collections.abc import Sequence
from typing import Any

import dask.array as da
import numpy as np
from dask.base import compute
from dask.delayed import delayed

from .._arrays import on_host
from .._images.tables import Table, checked_labels, make_table, to_column
from .._images.volumes import Volumes
from .._recipe.grid import Grid
from .._runtime import RunReport, last_run
from .tasks import edges_of, indices_of, report


def _measure_chunk(corner: Sequence[int], device: str | None, *blocks: Any) -> tuple[Table, RunReport | None]:
    """`corner` is the index of its first pixel, from x on."""
    # With one slice it would be measured as a picture.
    padding = [(0, int(size == 1)) for size in blocks[0].shape]
    first, *second = (Volumes.of(np.pad(on_host(each), padding) if 1 in each.shape else each, None) for each in blocks)
    table = make_table(False, first, second, [], (), device)
    for axis, start in zip("xyz", corner, strict=False):
        table[f"centroid_{axis}"] += start
        table[f"box_start_{axis}"] += start
    return table, last_run()


def _joined(parts: Table, grid: Grid) -> Table:
    """`parts` has a row for each label in each chunk, sorted by label."""
    labels, firsts, owners = np.unique(parts["label"], return_index=True, return_inverse=True)
    counts, axes = parts["voxels"], "xyz"[: grid.dimension]

    def over_chunks(values: Any, operation: np.ufunc = np.add) -> Any:
        return operation.reduceat(values, firsts)

    voxels = over_chunks(counts)
    table = {"label": labels, "voxels": voxels, "volume": voxels * np.prod(grid.spacing[: grid.dimension])}
    if "mean" in parts:
        total = over_chunks(parts["sum"])
        mean = total / voxels
        # Each chunk's own scatter, and that of its mean about the label's: Chan, Golub and LeVeque, 1979.
        scatter = over_chunks(parts["std"] ** 2 * (counts - 1) + counts * (parts["mean"] - mean[owners]) ** 2)
        table |= {"mean": mean, "std": np.sqrt(scatter / np.maximum(voxels - 1, 1))}
        table |= {
            "min": over_chunks(parts["min"], np.minimum),
            "max": over_chunks(parts["max"], np.maximum),
            "sum": total,
        }

    indices = np.zeros((len(labels), 3))
    for number, axis in enumerate(axes):
        indices[:, number] = over_chunks(parts[f"centroid_{axis}"] * counts) / voxels
    points = grid.origin + ((grid.begin + indices) * grid.spacing) @ grid.axes
    table |= {f"centroid_{axis}": points[:, number] for number, axis in enumerate(axes)}
    table |= {f"box_start_{axis}": over_chunks(parts[f"box_start_{axis}"], np.minimum) for axis in axes}
    for axis in axes:
        end = over_chunks(parts[f"box_start_{axis}"] + parts[f"box_size_{axis}"], np.maximum)
        table[f"box_size_{axis}"] = end - table[f"box_start_{axis}"]
    return table


def _with_rows_for(table: Table, only: Sequence[int]) -> Table:
    places = {label: place for place, label in enumerate(table["label"].tolist())}
    labels = sorted(set(only))
    rows = [places.get(label, -1) for label in labels]
    picked = {
        name: to_column(
            np.append(values, 0 if name in ("voxels", "volume") else np.nan)[rows], values.dtype.kind != "f"
        )
        for name, values in table.items()
    }
    return picked | {"label": np.array(labels)}


def measure_in_chunks(labels: Volumes, images: Sequence[Volumes], only: Sequence[int], device: str | None) -> Table:
    sides, only = (labels, *images), checked_labels(only)
    if any(each.pixels.shape[0] > 1 or each.pixels.ndim > 1 + each.grid.dimension for each in sides):
        raise ValueError("in chunks, measure takes one channel and one time point; pick those first")
    chunks = next(each.pixels for each in sides if each.is_in_chunks).chunks[1:]
    arrays = [da.asarray(each.pixels[0]).rechunk(chunks) for each in sides]
    blocks, edges = [array.to_delayed() for array in arrays], edges_of(arrays[0])
    tables, runs = zip(
        *compute(
            *(
                delayed(_measure_chunk)(
                    [along[at] for along, at in zip(edges, index, strict=True)][::-1],
                    device,
                    *(each[index] for each in blocks),
                )
                for index in indices_of(arrays[0])
            )
        ),
        strict=True,
    )
    report(runs[0])

    kind = np.uint64 if any(each["label"].dtype == np.uint64 for each in tables) else np.int64
    parts = {
        name: np.concatenate([each[name].astype(kind) if name == "label" else each[name] for each in tables])
        for name in tables[0]
    }
    order = np.argsort(parts["label"], kind="stable")
    table = _joined({name: values[order] for name, values in parts.items()}, labels.grid)
    table = _with_rows_for(table, only) if only else table
    return table | {
        "unit": np.full(len(table["label"]), labels.unit),
        "note": np.where(table["voxels"] > 0, "", "empty"),
    }
