"""Starts CUDA while a large image is read, which takes about as long."""

import functools
import sys

from .. import _native
from .._recipe.fallback import may_need_the_card


def _is_worker() -> bool:
    return "multiprocessing" in sys.modules and sys.modules["multiprocessing"].parent_process() is not None


@functools.cache
def expect_filters() -> None:
    """A script may read an image and filter nothing. So there is no early start where a context could crowd the card:
    beside a network, or in many workers."""
    if not may_need_the_card() and not _is_worker():
        _native.keep_cuda_out_of_this_process()
        _native.start_early()
