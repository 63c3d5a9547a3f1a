"""Plans on masks, which are `uint8` images of 0 and 1."""

import numpy as np

from ... import _native
from ..._native import Connectivity, Operation, Plan
from ..._recipe.fallback import Declined
from .job import Array


def is_not_zero(image: Plan) -> Plan:
    return _native.combine(Operation.not_equal, image, _native.constant_like(image, 0))


def is_zero(image: Plan) -> Plan:
    return _native.combine(Operation.equal, image, _native.constant_like(image, 0))


def connectivity_of_rank(rank: int, dimension: int) -> Connectivity:
    """Of the neighbours that differ on at most so many axes."""
    return Connectivity.full if rank >= dimension else Connectivity.edges if rank > 1 else Connectivity.faces


def connectivity_of(structure: Array, dimension: int, needs_middle: bool = False) -> Connectivity:
    """Declines unless the structure, apart from its middle, is one that `generate_binary_structure` makes."""
    if structure.shape == (3,) * dimension and (structure.flat[structure.size // 2] or not needs_middle):
        axes = abs(np.indices(structure.shape) - 1).sum(0)
        for rank in range(1, structure.ndim + 1):
            if np.array_equal(structure.astype(bool)[axes > 0], axes[axes > 0] <= rank):
                return connectivity_of_rank(rank, structure.ndim)
    raise Declined("the GPU connects only the neighbours of generate_binary_structure")


def count_of(found: _native.Found) -> int:
    return int(np.frombuffer(found["count"], np.uint64)[0])
