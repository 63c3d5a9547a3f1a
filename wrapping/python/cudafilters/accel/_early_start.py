"""Starts CUDA in the background, while the script imports SimpleITK and reads its first large image."""

import contextlib
import functools
import sys


def _is_worker() -> bool:
    """One that was spawned does its imports before it knows its parent."""
    has_parent = "multiprocessing" in sys.modules and sys.modules["multiprocessing"].parent_process() is not None
    return has_parent or any("from multiprocessing." in each for each in sys.orig_argv)


def load_driver() -> None:
    with contextlib.suppress(ImportError):  # The hooks report that.
        if not _is_worker():
            from .. import _native

            _native.start_early(makes_context=False)


@functools.cache
def expect_filters() -> None:
    """A script may read an image and filter nothing. So there is no early context where it could crowd the card: beside
    a network, or in many workers."""
    from .. import _native
    from .._recipe.fallback import may_need_the_card

    if not may_need_the_card() and not _is_worker():
        _native.start_early(makes_context=True)
