"""Adds the names of our classes and their functions to `itk`. Nothing else loads until one of them is used."""

import re
import sys
from typing import Any

from . import find_untested
from ._imports import after_import

# ITK wraps these parents, but the table of filters has no entry for them alone.
_ON_CPU = ("HessianRecursiveGaussian", "HessianToObjectnessMeasure", "NeighborhoodOperator")

_is_offered = False


def offer() -> None:
    """Before or after `import itk`. The classes of a wrapping that was built with ITK come first."""
    global _is_offered
    if not _is_offered:
        _is_offered = True
        after_import("itk", lambda _: _extend(vars(sys.modules["itk"])))


def _extend(names: dict[str, Any]) -> None:
    if "__getattr__" not in names and "__version__" in names:
        names.update(__getattr__=_get, __dir__=_list)


def _class_names() -> dict[str, str]:
    """Of each class and each function."""
    from ._table import TABLE

    parents = [name for name in (*TABLE, *_ON_CPU) if f"{name}ImageFilter" in vars(sys.modules["itk"])]
    classes = [f"Cuda{name}ImageFilter" for name in (*parents, "Chain")]
    return {
        key: name for name in classes for key in (name, re.sub("(?<=[a-z])(?=[A-Z])|(?<=H)(?=M)", "_", name).lower())
    }


def _list() -> list[str]:
    return sorted({*vars(sys.modules["itk"]), *({} if find_untested("itk") else _class_names())})


def _get(name: str) -> Any:
    missing = f"module 'itk' has no attribute {name!r}"
    if not name.startswith(("Cuda", "cuda_")) or name not in (names := _class_names()):
        raise AttributeError(missing)
    if reason := find_untested("itk"):
        raise AttributeError(f"{missing}, because cudafilters {reason}")
    from ._itk import classes

    return classes.template(name) if name == names[name] else classes.function(name, names[name])
