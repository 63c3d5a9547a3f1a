"""Sends each kind of image to the code that knows it."""

import os
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from .._arrays import dense_on_host, image_type, is_array, is_cupy_array, move_axis, on_host, zero_where_masked
from .._options import Common
from .._recipe.chain import MISPLACED, Chain, changes_grid
from .._recipe.chain_writer import write_recipe
from .._recipe.fallback import Declined
from .._recipe.trace import Node, TracedImage, source, to_nodes
from . import files, itk, nibabel, repeats, simpleitk, vtk
from .axes import is_plain, output_region
from .device import keeping_captured_memory
from .memory import run_recipe
from .parts import filter_array, with_samples
from .transforms import Part, parts_of


def library_of(image: object) -> Any:
    """The module for this kind of image, or None."""
    return next((library for library in (files, itk, simpleitk, vtk, nibabel) if library.matches(image)), None)


def _filter_into_new_image(library: Any, image: Any, chain: Chain) -> Any:
    """An image of ITK or SimpleITK owns its memory. So the result's is made first, and the pixels land in it."""
    array, spacing = library.view_pixels(image), tuple(image.GetSpacing())
    labels = library is simpleitk and simpleitk.holds_labels(image)
    chain = chain.for_image(library.grid_of(image), array.ndim > len(spacing), labels, spacing=spacing)
    chain = with_samples(chain.aligned_with(array), array)
    recipe = write_recipe(chain, array) if is_plain(chain, array.shape) and not chain.has_slices else None
    pixels: Any = None if recipe else filter_array(array, chain)
    dtype = image_type(recipe.result.type if recipe else pixels.dtype.name)
    begin, end, grid = output_region(chain, array)
    result, output = library.new_image(image, begin, end, dtype, grid)
    if recipe:
        run_recipe(recipe, chain, output)
    else:
        np.copyto(output, pixels)
    return result


def _pixels_beside(other: Any, image: Any, shares_its_grid: bool) -> Any:
    """The pixels of a mask, with their axes in the order of the image's."""
    library = library_of(other)
    if library is None:
        pixels = zero_where_masked(other) if is_array(other) else np.asarray(other)
        return pixels.T if nibabel.matches(image) else pixels
    if library is files and files.matches(image):
        return files.pixels_beside(other, image, shares_its_grid)
    pixels = library.view_pixels(other)
    if library.matches(image) and shares_its_grid:
        place, expected = library.place_of(other), library.place_of(image)
        if len(place) == len(expected) and not np.allclose(place, expected, rtol=1e-5, atol=1e-5):
            raise ValueError(MISPLACED)
    return pixels.T if nibabel.matches(other) and is_array(image) else pixels


def _place_beside(library: Any, other: Any) -> Any:
    """The grid of a mask, if that can be compared with the grid of an image of this library."""
    has_place = library and library.matches(other) and (library is not files or other.is_in_patient_space)
    return library.grid_of(other) if has_place else None


def _box_around(mask: Any, count: int) -> list[int]:
    """The index and the size of the box around the nonzero pixels along the last axes, with x first."""
    is_set = (mask != 0) & (mask == mask)
    axes = range(mask.ndim - 1, max(mask.ndim - count, 0) - 1, -1)
    lines = [np.flatnonzero(on_host(is_set.any(tuple(set(range(mask.ndim)) - {axis})))) for axis in axes]
    if not lines[0].size:
        raise ValueError("mask: all its pixels are zero")
    return [int(line[0]) for line in lines] + [int(line[-1] + 1 - line[0]) for line in lines]


def _with_region(node: Node, masks: Sequence[Any], count: int, x_first: bool) -> Node:
    """The catalog takes the region of a crop with x first, also that of a mask."""
    if node.function != "crop":
        return node
    if len(node.images) > 1:
        return node.changed(region=_box_around(masks[node.images[1] - 1], count))
    region = list(node.arguments["region"])
    index, size = region[: len(region) // 2], region[len(region) // 2 :]
    return node.changed(region=region if x_first else index[::-1] + size[::-1])


def _with_flat_affine(node: Node, x_first: bool) -> Node:
    """The catalog takes the rows of the matrix one after another, with x first."""
    if (affine := node.arguments.get("affine")) is None:
        return node
    rows = affine if x_first else [[*row[-2::-1], row[-1]] for row in affine[::-1]]
    return node.changed(affine=[number for row in rows for number in row])


def run(image: Any, common: Common, function: Callable[[TracedImage], TracedImage], key: Hashable = None) -> Any:
    """Traces `function`, and runs its nodes on the image. With a key, the plan is kept for a repeated call."""
    if unknown := common.keys() - Common.__optional_keys__:
        raise TypeError(f"this filter has no option {min(unknown)!r}")
    if isinstance(image, TracedImage):
        if common:
            raise TypeError(f"give {min(common)!r} to the chain, not to one of its filters")
        return function(image)

    start = source()
    nodes, others = to_nodes(start, function(start))
    if not nodes:
        raise ValueError("a chain needs at least one filter")
    channel_axis, spacing = common.get("channel_axis"), common.get("spacing")
    library = library_of(image)
    regrids = changes_grid(nodes)
    places = (_place_beside(library, other) if regrids else None for other in others)
    pixels = tuple(_pixels_beside(other, image, not regrids) for other in others)
    if regrids:
        count = (
            library.grid_of(image).dimension
            if library
            else min(getattr(image, "ndim", 0) - (channel_axis is not None), 3)
        )
        masks = [
            (each != 0).any(channel_axis) if channel_axis is not None and each.ndim == image.ndim else each
            for each in pixels
        ]
        nodes = tuple(
            _with_flat_affine(_with_region(node, masks, count, bool(library)), bool(library)) for node in nodes
        )
    chain = Chain(
        tuple(node.changed(slices=True) for node in nodes) if common.get("slices") else nodes,
        pixels,
        other_places=tuple(places),
        device=common.get("device"),
        keep_alpha=common.get("keep_alpha", False),
        has_channels=channel_axis is not None,
        spacing=1 if spacing is None else spacing,
        is_calibrated=spacing is not None,
    )
    if library:
        if channel_axis is not None or spacing is not None:
            raise TypeError("channel_axis and spacing are for arrays; an image knows its own")
        if library in (itk, simpleitk):
            return _filter_into_new_image(library, image, chain)
        return library.filter_image(image, chain)
    if not is_array(image):
        raise TypeError(
            f"cannot filter a {type(image).__name__}, only an image of `read`, ITK, SimpleITK, VTK or nibabel, "
            "or an array of NumPy, CuPy, PyTorch or Dask"
        )

    if key and (runner := repeats.prepare(key, image, chain)):
        return runner(image)

    def work() -> Any:
        if channel_axis is None:
            return filter_array(image, chain)

        def channels_last(array: Any) -> Any:
            return move_axis(array, channel_axis, -1) if array.ndim == image.ndim else array

        return move_axis(filter_array(channels_last(image), chain.map_others(channels_last)), -1, channel_axis)

    return keeping_captured_memory(image, work) if is_cupy_array(image) else work()


def to_kernel(kernel: Any) -> Any:
    """A copy on the host, so that a lazy result does not follow later changes."""
    if library := library_of(kernel):
        kernel = library.view_pixels(kernel)
    elif itk.is_element(kernel):
        kernel = itk.members_of(kernel)
    values = np.array(on_host(kernel), np.float64, order="C")
    if values.size == 0 or not np.isfinite(values).all():
        raise ValueError(f"kernel of shape {values.shape}: expected one or more finite numbers")
    return values


def to_grid(image: Any) -> Any:
    if library := library_of(image):
        return library.grid_of(image)
    raise TypeError(f"like: expected an image that knows its place, not a {type(image).__name__}; arrays take spacing")


def to_transform(transform: Any) -> list[Part]:
    if isinstance(transform, list | tuple):
        return [part for each in transform for part in to_transform(each)]
    if isinstance(transform, str | os.PathLike):
        from .. import _formats

        return [Part("file", *_formats.read_transform(os.fsencode(transform)))]
    if library := library_of(transform):
        if library is nibabel or (
            library is files
            and hasattr(transform.header, "has_turned_vectors")
            and transform.header.has_turned_vectors()
        ):
            raise TypeError("transform: give the name of a NIfTI field's file, which says how its vectors point")
        grid = library.grid_of(transform)
        return [Part("field", grid.dimension, (dense_on_host(library.view_pixels(transform)), grid), transform)]
    if not hasattr(transform, "TransformPoint"):
        raise TypeError(f"transform: expected ITK's, an image or a file's name, not a {type(transform).__name__}")
    try:
        return parts_of(transform, is_exact=False)
    except Declined as error:
        raise TypeError(f"transform: {error}; give it as a field of displacements, or as a file") from None
