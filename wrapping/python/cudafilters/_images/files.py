"""The package's own images."""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import _native
from .._arrays import image_type
from .._image import Image
from .._recipe.chain import MISPLACED, Chain
from .._recipe.chain_writer import write_recipe
from .._recipe.grid import Grid
from .parts import filter_array, with_samples


def matches(image: object) -> bool:
    return isinstance(image, Image)


def view_pixels(image: Image) -> Any:
    """Without the first axes, as far as they have one entry."""
    pixels = image.pixels
    for _ in image.series_axes:
        pixels = pixels[0] if len(pixels) == 1 else pixels
    return pixels


def grid_of(image: Image) -> Grid:
    return image.grid


def pixels_beside(other: Image, image: Image, shares_its_grid: bool) -> Any:
    """Those of a mask, with the image's axes of time and channels. A picture has no position to compare."""
    if (
        shares_its_grid
        and other.is_in_patient_space
        and image.is_in_patient_space
        and not image.grid.lies_on(other.grid)
    ):
        raise ValueError(MISPLACED)
    pixels, own = other.pixels, other.series_axes
    sizes = {letter: size for letter, size in zip(own, pixels.shape, strict=False) if size > 1}
    if len(own) == len(image.series_axes):
        sizes = {letter: size for letter, size in zip(image.series_axes, pixels.shape, strict=False) if size > 1}
    wanted = dict(zip(image.series_axes, image.pixels.shape, strict=False))
    if any(wanted.get(letter) != size for letter, size in sizes.items()):
        raise ValueError(
            f"marker or mask with {other.axes} {pixels.shape}: the image has {image.axes} {image.pixels.shape}"
        )
    volume = pixels.shape[len(own) :]
    return np.broadcast_to(
        pixels.reshape([sizes.get(letter, 1) for letter in wanted] + list(volume)), (*wanted.values(), *volume)
    )


def _header_after(image: Image, chain: Chain, grid: Grid) -> Any:
    """A file's header cannot follow into another space. That of a store describes its own grid, and stays as it is."""
    if not hasattr(image.header, "cropped"):
        return image.header
    if any(node.arguments.get(name) for node in chain.nodes for name in ("like", "affine", "transform", "straighten")):
        return None
    if chain.resamples:
        return image.header.respaced(grid.size, grid.spacing, grid.from_zero().origin)
    return image.header.cropped(grid.begin, grid.end)


def filter_image(image: Image, chain: Chain) -> Image:
    array, first = image.pixels, (0,) * len(image.series_axes)
    known = {"is_calibrated": image.is_calibrated, "padding": image.padding, "space_axes": image.grid.dimension}
    chain = chain.for_image(image.grid, image.axes.endswith("s"), image.holds_labels, **known)
    chain = with_samples(chain.aligned_with(array), array)
    pixels = filter_array(array, chain)
    recipe = write_recipe(replace(chain.map_others(lambda other: other[first]), is_part=True), array[first])

    filters = [node.function for node in chain.nodes if node.is_filter]
    keeps_units = len(filters) == len(chain.nodes) and all(map(_native.keeps_units, filters))
    changes = [name for name in filters if not _native.keeps_units(name)]
    is_numbered = bool(changes) and _native.gives_labels(changes[-1])
    says_labels = recipe.native.meaning_of(recipe.result.number) is not None or recipe.result.type == "bool"
    header = _header_after(image, chain, recipe.result_grid)
    return replace(
        image,
        pixels=pixels.astype(image_type(pixels.dtype.name), copy=False),
        grid=recipe.result_grid.from_zero() if recipe.result_grid != recipe.grid_of(recipe.inputs[0]) else image.grid,
        holds_labels=pixels.dtype.kind != "f" and (says_labels or is_numbered),
        padding=image.padding if keeps_units else None,
        header=header.without_display() if hasattr(header, "without_display") and not keeps_units else header,
    )
