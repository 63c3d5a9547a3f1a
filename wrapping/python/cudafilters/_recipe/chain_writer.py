"""Writes the recipe of a chain for an array of two or three axes, and perhaps channels."""

import math
import numbers
import sys
import warnings
from typing import Any

import numpy as np

from .._arrays import is_dask_array
from . import operators
from .builder import Recipe, Slot
from .chain import MISPLACED, PER_AXIS, Chain
from .grid import Grid, pad_to_three
from .pixel_source import PixelSource
from .trace import Node


def write_recipe(chain: Chain, array: Any) -> Recipe:
    """If a node filters slice by slice, the recipe only describes its result: it repeats that of the first slice."""
    shown = chain.input_count if chain.hides_values else None
    grid = _grid_of(chain, array)
    recipe = Recipe((array, *chain.others), grid, chain.device, chain.is_calibrated, shown, chain.padding)
    pixels = PixelSource(chain.samples, recipe.arrays)
    if chain.meaning is not None:
        recipe.native.declare(0, chain.meaning)
    if chain.runs_in_parts or is_dask_array(array):
        recipe.native.set_runs_in_parts()
    images = recipe.images = [_as_input(recipe, recipe.inputs[0]), *recipe.inputs[1 : chain.input_count]]
    for number, node in enumerate(chain.nodes, 1):
        try:
            images.append(_add_node(recipe, chain, node, images, pixels))
        except Exception as error:
            if len(chain.nodes) > 1:
                vars(error).setdefault("__notes__", []).append(f"In step {number} ({node.function}) of the chain.")
            raise
    recipe.set_result(images[-1])
    for warning in [] if chain.is_part else recipe.native.warnings():
        warn_caller(warning)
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
    return Grid(len(size), place.begin, end, pad_to_three(spacing, 1), place.origin, place.axes, place.unit)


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
    if node.function in operators.BINARY and not node.is_filter:
        return operators.add_binary(recipe, node.function, *operands)
    if node.function in operators.UNARY:
        return operators.add_unary(recipe, node.function, *operands)
    if node.function == "astype":
        return recipe.cast(operands[0], node.arguments["dtype"])

    assert isinstance(first, int)  # Only an operator takes constants.
    whole = recipe.grid_of(operands[0])
    is_by_slice = node.is_by_slice and node.function != "resample"  # That refuses it.
    if is_by_slice:
        operands = [recipe.reframe(each, _with_depth(recipe.grid_of(each), whole, 1)) for each in operands]
    if node.function == "resample" and chain.place is None:
        operands[0] = operands[0]._replace(number=recipe.native.move_to_origin(operands[0].number))
    pixels.numbers[operands[0].number] = first
    result = recipe.add_for_user(node.function, operands, _in_itk_order(chain, node, recipe.grid), pixels)
    return recipe.reframe(result, _with_depth(recipe.grid_of(result), whole, whole.size[2])) if is_by_slice else result


def _with_depth(grid: Grid, whole: Grid, depth: int) -> Grid:
    return grid._replace(begin=(*grid.begin[:2], whole.begin[2]), end=(*grid.end[:2], whole.begin[2] + depth))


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
    expected = tuple(grid.size[:dimension][::-1])
    raise ValueError(f"marker or mask of shape {shape}: the image has shape {expected}; resample it first")


def _in_itk_order(chain: Chain, node: Node, grid: Grid) -> dict[str, Any]:
    """The node's arguments, with x as their first axis."""
    arguments, dimension = dict(node.arguments), grid.dimension
    if arguments.pop("operand", False):
        arguments["image"] = True
    if "iterations" in arguments and node.function in ("n4", "bias_field"):
        arguments["iterations"] = np.ravel(arguments["iterations"]).tolist()
    if "like" in arguments:
        arguments["like"] = arguments["like"].in_unit(grid.unit)
    for part in arguments.get("transform", ()):
        part.check_unit(grid.unit)
    for name in arguments.keys() & set(PER_AXIS):
        is_for_plane = node.is_by_slice and np.size(arguments[name]) == 2
        lengths = chain.per_axis_from_x(name, arguments[name], 2 if is_for_plane else dimension)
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


def warn_caller(message: str) -> None:
    """The warning names the first line outside this package."""
    level = 1
    while sys._getframe(level).f_globals.get("__name__", "").startswith("cudafilters."):
        level += 1
    warnings.warn(message, stacklevel=level + 1)
