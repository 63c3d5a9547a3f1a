"""Runs a script as `python` does, with the accelerator."""

import argparse
import builtins
import io
import os
import runpy
import sys
from types import ModuleType

from . import _profile, install


def _run_script(path: str) -> None:
    """Unlike runpy's, this `__main__` outlives the script's last line, for its threads and pools."""
    with io.open_code(os.path.abspath(path)) as file:
        code = compile(file.read(), os.path.abspath(path), "exec", dont_inherit=True)
    if not (sys.flags.isolated or getattr(sys.flags, "safe_path", False)):
        sys.path[0] = os.path.dirname(os.path.realpath(path))
    script = sys.modules["__main__"] = ModuleType("__main__")
    vars(script).update(__file__=os.path.abspath(path), __builtins__=builtins)
    exec(code, vars(script))


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m cudafilters.accel",
        description="Runs the SimpleITK, itk, SciPy and scikit-image filters of an unchanged script on the GPU.",
        allow_abbrev=False,
    )
    parser.add_argument("--profile", action="store_true", help="show where each call ran, its time, and why")
    parser.add_argument("-m", dest="is_module", action="store_true", help="SCRIPT names a module")
    parser.add_argument("command", metavar="SCRIPT ARGS", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if not options.command:
        parser.error("name a script")
    if not options.is_module and not os.path.isfile(options.command[0]):
        parser.error(f"no such script: {options.command[0]}")

    if options.profile:
        _profile.start()
    install()
    sys.argv = options.command
    if options.is_module:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        _run_script(sys.argv[0])


if __name__ == "__main__":
    main()
