"""The kernels avoid code that ptxas is known to compile wrongly."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest


def chains_a_negated_extreme(kernel):
    """For Hopper and later, ptxas 13.0 fuses max(max(-a, b), c) into one instruction, and drops the sign."""
    negated = set(re.findall(r"neg\.s\d+\s+(%\w+)", kernel))
    extremes = re.findall(r"\b(min|max)\.[su]\d+\s+(%\w+), (\S+), (\S+);", kernel)
    operands_of = {(kind, result): operands for kind, result, *operands in extremes}
    return any(
        negated & {*operands, *operands_of[kind, operand]}
        for (kind, _), operands in operands_of.items()
        for operand in operands
        if (kind, operand) in operands_of
    )


def test_the_search_finds_such_a_chain():
    negation, chain = "neg.s32 %r1, %r0;", "max.s32 %r3, %r2, %r1; max.s32 %r5, %r3, %r4;"
    assert chains_a_negated_extreme(negation + chain)
    assert not chains_a_negated_extreme(chain)


@pytest.mark.skipif(not shutil.which("cuobjdump"), reason="needs cuobjdump")
def test_no_kernel_chains_a_negated_extreme():
    library = Path(shutil.which("cudafilters")).parents[1] / "lib/libCudaFiltersDevice.so"
    ptx = subprocess.run(["cuobjdump", "--dump-ptx", library], capture_output=True, text=True, check=True).stdout
    kernels = ptx.split(".entry ")[1:]
    if not kernels:
        pytest.skip("the build holds no PTX")
    assert [kernel.partition("(")[0] for kernel in kernels if chains_a_negated_extreme(kernel)] == []
