"""pip's way into the build: scikit-build-core, with the tools of `./run` on a machine that has no CUDA compiler."""

import os
import shutil
import subprocess
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import *  # noqa: F403


def build_wheel(*args: Any, **kwargs: Any) -> str:
    if not shutil.which(os.environ.get("CUDACXX", "nvcc")):
        variables = subprocess.run(["./run", "--print-environment"], stdout=subprocess.PIPE, check=True).stdout
        os.environb.update(entry.partition(b"=")[::2] for entry in variables.split(b"\0") if entry)
    return str(build.build_wheel(*args, **kwargs))
