"""pip's way into the build: scikit-build-core, with the tools that `./run` gets unless the user has chosen an ITK."""

import glob
import os
import subprocess
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import *  # noqa: F403


def build_wheel(*args: Any, **kwargs: Any) -> str:
    is_in_conda = glob.glob(os.path.join(os.environ.get("CONDA_PREFIX", ""), "lib", "cmake", "ITK-*"))
    if not is_in_conda and "ITK_DIR" not in repr([args, kwargs, os.environ]):
        variables = subprocess.run(["./run", "--print-environment"], stdout=subprocess.PIPE, check=True).stdout
        os.environb.update(entry.partition(b"=")[::2] for entry in variables.split(b"\0") if entry)
    return str(build.build_wheel(*args, **kwargs))
