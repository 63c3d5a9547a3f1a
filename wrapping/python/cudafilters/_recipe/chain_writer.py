"""Writes the recipe of a chain for an array of two or three axes, and perhaps channels."""

import math
import numbers
import sys
import warnings
from typing import Any

import numpy as np

from . import operators
from .builder import Recipe, Slot
from .chain import MISPLACED, PER_AXIS, Chain
from .grid import Grid, pad_to_three
from .pixel_source import PixelSource
from .trace import Node


def write_recipe(chain: Chain, array: Any) -> Recipe:
    shown = chain.input_count if chain.hides_values else None
    recipe = Recipe((array, *chain.others), _grid_of(chain, array), chain.device, chain.is_calibrated, shown)
    pixels = PixelSource(chain.samples, recipe.arrays)
    if chain.holds_labels:
        recipe.native.declare(0, is_mask=False)
    images = [_as_input(recipe, recipe.inputs[0]), *recipe.inputs[1 : chain.input_count]]
    for number, node in enumerate(chain.nodes, 1):
        try:
            images.append(_add_node(recipe, chain, node, images, pixels))
        except Exception as error:
            if len(chain.nodes) > 1:
                vars(error).setdefault("__notes__", []).append(f"In step {number} ({node.function}) of the chain.")
            raise
    recipe.set_result(images[-1])
    for warning in recipe.native.warnings():
        _warn_caller(warning)
    return recipe


def _grid_of(chain: Chain, array: Any) -> Grid:
    shape = tuple(array.shape)
    size = (shape[:-1] if chain.has_channels else shape)[::-1]
    if not size:
        raise ValueError(f"an image needs an axis besides channel_axis, and this one has shape {shape}")
    if 0 in shape:
        raise ValueError(f"the image has no pixels: its shape is {shape}")
    spacing = [float(value) for value in chain.per_axis_from_x("spacing", chain.spacing, len(size))]
    if not all(0 < value < math.inf for value in spacing):
        raise ValueError(f"spacing {chain.spacing}: expected positive lengths")
    place = chain.place or Grid()
    end = [first + length for first, length in zip(place.begin, pad_to_three(size, 1), strict=True)]
    return Grid(len(size), place.begin, end, pad_to_three(spacing, 1), place.origin, place.axes)


def _as_input(recipe: Recipe, image: Slot) -> Slot:
    """A bool array may hold other bytes than 0 and 1, as Pillow's masks do. All but 0 are true."""
    return recipe.cast(image._replace(type="uint8"), "bool") if image.type == "bool" else image


def _add_node(recipe: Recipe, chain: Chain, node: Node, images: list[Slot], pixels: PixelSource) -> Slot:
    """`images` has the slot of each of the chain's images so far."""
    first, *others = node.operands
    for other in others:
        if isinstance(first, int) and isinstance(other, int) and 0 < other < chain.input_count:
            _place_input(recipe, chain, other, images[first])
            images[other] = _as_input(recipe, images[other])
    operands = [images[each] if isinstance(each, int) else each.number for each in node.operands]
    if node.function in operators.BINARY:
        return operators.add_binary(recipe, node.function, *operands)
    if node.function in operators.UNARY:
        return operators.add_unary(recipe, node.function, *operands)
    if node.function == "astype":
        return recipe.cast(operands[0], node.arguments["dtype"])

    assert isinstance(first, int)  # Only an operator takes constants.
    pixels.numbers[operands[0].number] = first
    if node.function == "resample" and chain.place is None:
        operands[0] = operands[0]._replace(number=recipe.native.move_to_origin(operands[0].number))
        pixels.numbers[operands[0].number] = first
    return recipe.add_for_user(node.function, operands, _in_itk_order(chain, node, recipe.grid.dimension), pixels)


def _place_input(recipe: Recipe, chain: Chain, other: int, beside: Slot) -> None:
    """Puts a mask or marker on the grid of the image beside it. If that was only cropped, the whole grid may do too."""
    dimension = recipe.grid.dimension
    shape = tuple(recipe.arrays[other].shape[:dimension])
    place = chain.other_places[other - 1] if chain.other_places else None
    grid, whole = recipe.grid_of(beside), recipe.grid_of(recipe.inputs[0])
    for slot, candidate in ((beside.number, grid), (0, whole))[: 2 if grid[3:] == whole[3:] else 1]:
        if shape == tuple(candidate.size[:dimension][::-1]):
            if place and not place.lies_on(candidate):
                raise ValueError(MISPLACED)
            recipe.native.place_input(other, slot)
            return
    raise ValueError(f"marker or mask of shape {shape}: the image has shape {tuple(grid.size[:dimension][::-1])}")


def _in_itk_order(chain: Chain, node: Node, dimension: int) -> dict[str, Any]:
    """The node's arguments, with x as their first axis."""
    arguments = dict(node.arguments)
    for name in arguments.keys() & set(PER_AXIS):
        lengths = chain.per_axis_from_x(name, arguments[name], dimension)
        arguments[name] = lengths[:1] if isinstance(arguments[name], str | numbers.Number) else lengths
    if (axis := arguments.get("axis")) is not None:
        arguments["axis"] = chain.axis_from_x(axis, dimension)
    if "seed" in arguments:
        seeds = (chain.per_axis_from_x("seed", seed, dimension) for seed in arguments["seed"])
        arguments["seed"] = ";".join(",".join(map(str, seed)) for seed in seeds)
    if (kernel := arguments.get("kernel")) is not None:
        if kernel.ndim > dimension:
            raise ValueError(f"kernel of shape {kernel.shape}: the kernel has more dimensions than the image")
        arguments["kernel"] = np.array(kernel, ndmin=3)
    return arguments


def _warn_caller(message: str) -> None:
    """The warning names the first line outside this package."""
    level = 1
    while sys._getframe(level).f_globals.get("__name__", "").startswith("cudafilters."):
        level += 1
    warnings.warn(message, stacklevel=level + 1)
