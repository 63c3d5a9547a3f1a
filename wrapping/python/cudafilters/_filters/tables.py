"""Tables with a row for each label."""

from collections.abc import Sequence
from typing import Any, Literal

from .._images.dispatch import library_of
from .._images.tables import Table, make_table
from .._images.volumes import Volumes

__all__ = ["compare", "measure"]


def measure(
    labels: Any,
    image: Any = None,
    *,
    only: Sequence[int] = (),
    spacing: float | Sequence[float] | None = None,
    device: Literal["auto", "gpu", "cpu"] | None = None,
) -> Table:
    """Measures each label but 0. It returns NumPy arrays by the names of columns, as `pandas.DataFrame` takes them.

    The first columns are label, voxels, volume and, with an image, mean. An array's last axis is x. Dask arrays are
    measured chunk by chunk, without the columns from surface to flatness.

    labels: A label map or a mask.
    image: An array or image on the same grid, whose values to measure.
    only: Give a row to just these labels, even to an empty one.
    spacing: For arrays, the size of a pixel along each axis.
    device: "auto", "gpu" or "cpu".
    """
    first, *second = _side_by_side([labels] if image is None else [labels, image], spacing)
    if any(each.is_in_chunks for each in (first, *second)):
        from .._chunks.measuring import measure_in_chunks  # It imports Dask.

        return measure_in_chunks(first, second, only, device)
    return make_table(False, first, second, _names_in(labels), only, device)


def compare(
    a: Any,
    b: Any,
    *,
    only: Sequence[int] = (),
    spacing: float | Sequence[float] | None = None,
    device: Literal["auto", "gpu", "cpu"] | None = None,
) -> Table:
    """Compares each label but 0 in two label maps on one grid. It returns columns as `measure` does.

    The first are label, dice, hausdorff, hd95 and mean_distance. A label that one map lacks has NaN for the distances.

    only: Give a row to just these labels, even to an empty one.
    spacing: For arrays, the size of a pixel along each axis.
    device: "auto", "gpu" or "cpu".
    """
    first, second = _side_by_side([a, b], spacing)
    if first.is_in_chunks or second.is_in_chunks:
        raise ValueError("compare needs the whole images at once; if they fit into memory, call rechunk(-1) first")
    return make_table(True, first, [second], _names_in(a) + _names_in(b), only, device)


def _side_by_side(images: Sequence[Any], spacing: Any) -> list[Volumes]:
    """The first gets the geometry of the one that knows most."""
    if spacing is not None and any(map(library_of, images)):
        raise TypeError("spacing is for arrays; an image knows its own")
    volumes = [Volumes.of(image, spacing, other) for image, other in zip(images, images[::-1], strict=True)]
    volumes[0].check_lies_on(volumes[-1])
    known = max(volumes, key=lambda each: each.unit != "px")
    return [known._replace(pixels=volumes[0].pixels), *volumes[1:]]


def _names_in(image: Any) -> list[Any]:
    header = getattr(image, "header", None)
    return list(header.segments()) if header is not None and hasattr(header, "segments") else []
