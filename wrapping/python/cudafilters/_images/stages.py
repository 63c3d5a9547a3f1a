"""Cuts a chain into stages, where its nodes cannot all run on the same parts of an array."""

import functools
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from .._recipe.builder import Recipe
from .._recipe.chain import Chain
from .._recipe.chain_writer import write_recipe
from .._recipe.trace import Node, cast_node

# Nodes of one kind that feed each other form a stage. One of the kind None stays alone.
KindOf = Callable[[Node], Hashable]


def _stage_of(chain: Chain, last: int, kind_of: KindOf) -> tuple[list[int], list[int]]:
    """The numbers of the images that the stage of this one reads, with the main one first; and of those it makes."""
    nodes = dict(enumerate(chain.nodes, chain.input_count))
    made, kind = {last}, kind_of(nodes[last])
    for number in range(last - 1, chain.input_count - 1, -1):
        if kind is not None and kind_of(nodes[number]) == kind and any(number in nodes[each].images for each in made):
            made.add(number)
    first = last
    while first in made:
        first = nodes[first].images[0]
    return [first, *sorted({each for number in made for each in nodes[number].images} - made - {first})], sorted(made)


def _as_chain(chain: Chain, recipe: Recipe, numbers: list[int], others: list[Any]) -> Chain:
    """`numbers` has those of the stage's inputs, and then of its nodes."""

    def renumbered(node: Node) -> Node:
        return replace(
            node, operands=tuple(numbers.index(each) if isinstance(each, int) else each for each in node.operands)
        )

    first = recipe.images[numbers[0]]
    grid = recipe.grid_of(first)
    spacing = grid.spacing[: grid.dimension]
    return replace(
        chain,
        nodes=tuple(renumbered(chain.nodes[number - chain.input_count]) for number in numbers[1 + len(others) :]),
        others=(*others, *chain.others[chain.input_count - 1 :]),
        other_places=(),
        keep_alpha=False,
        spacing=spacing if chain.x_first else spacing[::-1],
        place=chain.place and (grid if tuple(grid.begin) == tuple(chain.place.begin) else grid.from_zero()),
        meaning=recipe.native.meaning_of(first.number),
        padding=chain.padding if numbers[0] == 0 else None,
        samples=chain.samples and chain.samples.renumbered(numbers),
        is_part=True,
    )


def filter_in_stages(array: Any, chain: Chain, kind_of: KindOf, run: Callable[[Any, Chain], Any]) -> Any:
    """The recipe of the whole chain finds its mistakes, and describes each of its images."""
    recipe = write_recipe(chain, array)
    grids = [recipe.grid_of(image) for image in recipe.images]
    inputs = (array, *chain.others[: chain.input_count - 1])

    def part_of(number: int, like: int) -> Any:
        """A mask may cover the image as it was before a crop."""
        is_larger = all(np.greater_equal(grids[number].size, grids[like].size))
        return image(number)[grids[number].slices_of(grids[like])] if is_larger else image(number)

    def stage_kind(node: Node) -> Hashable:
        return None if node.function == "crop" else kind_of(node)

    @functools.cache
    def image(number: int) -> Any:
        if number < len(inputs):
            return inputs[number]
        (first, *others), made = _stage_of(chain, number, stage_kind)
        if chain.nodes[number - len(inputs)].function == "crop":
            cast = cast_node(recipe.images[number].type)
            return run(part_of(first, number), Chain((cast,), device=chain.device, has_channels=chain.has_channels))
        stage = _as_chain(chain, recipe, [first, *others, *made], [part_of(other, first) for other in others])
        return run(image(first), stage)

    try:
        result = image(len(grids) - 1)
        if chain.keep_alpha and chain.has_channels and array.shape[-1] in (2, 4) and not chain.resamples:
            result[..., -1] = part_of(0, len(grids) - 1)[..., -1]
        return result
    finally:
        image.cache_clear()  # The function refers to itself, so its images would wait for the garbage collector.
