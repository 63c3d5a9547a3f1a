"""What is written by hand agrees with the table of filters."""

import inspect
import re
import subprocess
from pathlib import Path

import pytest
from cases import function_of

import cudafilters as cf

ROOT = Path(__file__).parents[2]
TABLE = cf._native.table()

# These have no command of their own. The class of vesselness is internal.
OBJECTNESS = {"HessianRecursiveGaussian", "HessianToObjectnessMeasure", "ObjectnessMeasure"}
CLASSES = {name for classes, _ in TABLE.values() for name in classes} - {"Vesselness"} | OBJECTNESS


def text_of(pattern):
    return "\n".join(path.read_text("utf-8") for path in ROOT.glob(pattern))


def test_every_public_class_is_in_the_table_or_else_in_the_manual():
    headers = {path.stem.removeprefix("itkCuda") for path in ROOT.glob("filters/itkCuda*Filter.h")}
    assert headers >= {f"{name}ImageFilter" for name in CLASSES}
    others, manual = headers - {f"{name}ImageFilter" for name in CLASSES}, text_of("Documentation/Classes.md")
    assert [name for name in others if f"Cuda{name}" not in manual] == []


@pytest.mark.parametrize("name", TABLE)
def test_the_function_has_the_parameters_and_their_defaults(name):
    function, (_, defaults) = function_of(name), TABLE[name]
    parameters = inspect.signature(function).parameters
    own = {key: each.default for key, each in parameters.items() if key not in ("image", "options", "common", "dtype")}
    spelled = {
        key: "" if value in (None, inspect.Parameter.empty) else re.sub("[() ]", "", str(value).lower())
        for key, value in own.items()
    }
    assert spelled | {"type": "", "slices": "false"} == {key: text for key, text in defaults.items() if key != "image"}
    assert all(f"{key}:" in function.__doc__ for key in own)
    assert function.__name__ in cf.__all__ or name in ("abs", "open")


@pytest.mark.parametrize("name", TABLE)
def test_the_help_and_the_manual_have_the_filter_and_its_options(name):
    command, (classes, defaults) = name.replace("_", "-"), TABLE[name]
    manual, usage = (
        text_of("Documentation/Filters.md"),
        subprocess.check_output(["cudafilters", command, "-h"], text=True),
    )
    assert f"\n### {command}\n" in manual
    assert all(re.search(rf"\b{each}\b", manual) for each in CLASSES.intersection([*classes, *OBJECTNESS]))
    for option in defaults:
        pattern = rf"--(no-)?{option.replace('_', '-')}\b"
        assert re.search(pattern, usage) and re.search(pattern, manual)
