"""An unchanged program does not notice that we have started CUDA."""

import importlib.util
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

sitk = pytest.importorskip("SimpleITK")

PREFIXES = [[sys.executable, "-m", "cudafilters.accel"], ["cudafilters", "exec", sys.executable]]
IS_EMULATED = "emulated" in os.environ.get("LD_PRELOAD", "")

START = """
import multiprocessing, os, signal, sys
import numpy as np, SimpleITK as sitk

image = sitk.GetImageFromArray(np.random.default_rng(0).integers(0, 999, (30, 40, 50), "int16"))

def median():
    return sitk.Hash(sitk.Median(image))

def helpers():
    found = []
    for number in filter(str.isdigit, os.listdir("/proc")):
        try:
            is_here = os.readlink(f"/proc/{number}/cwd") == os.getcwd()
            if is_here and os.readlink(f"/proc/{number}/exe").endswith("cudafilters-card"):
                found.append(int(number))
        except OSError:
            pass
    return found
"""

LIBRARIES = {"torch": "int(torch.ones(5, device='cuda').sum())", "cupy": "int(cupy.ones(5).sum())"}
COUNTS = {"torch": "torch.cuda.device_count()", "cupy": "int(cupy.is_available())"}


def run(prefix, script, **variables):
    Path("script.py").write_text(START + script)
    environment = os.environ | {"CUDAFILTERS_LOG": "1"} | variables
    result = subprocess.run([*prefix, "script.py"], env=environment, capture_output=True, text=True, timeout=200)
    assert result.returncode == 0, result.stderr
    return result.stdout.split(), re.findall(r"Filter ran on (\w+)", result.stderr)


def need(library):
    if IS_EMULATED or not importlib.util.find_spec(library):
        pytest.skip(f"needs a card and {library}")


@pytest.mark.parametrize("prefix", PREFIXES)
def test_the_helper_is_no_child_and_ends_with_the_program(prefix):
    script = """
print(median(), *helpers())
try:
    os.wait()
except ChildProcessError:
    print("childless")
"""
    (digest, *helpers, childless), devices = run(prefix, script)
    assert ([digest], devices, childless) == (run([sys.executable], "print(median())")[0], ["gpu"], "childless")
    assert helpers
    deadline = time.monotonic() + 100
    while all(Path(f"/proc/{helper}/exe").exists() for helper in helpers):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("prefix", PREFIXES)
def test_our_filters_follow_a_later_choice_of_cards(prefix):
    script = """
first = median()
os.environ["CUDA_VISIBLE_DEVICES"] = ""
try:
    median()
except RuntimeError:
    print("hidden")
os.environ["CUDA_VISIBLE_DEVICES"] = "0"
print(median() == first)
"""
    assert run(prefix, script) == (["hidden", "True"], ["gpu", "gpu"])


@pytest.mark.skipif(not IS_EMULATED, reason="the emulated card can be told to admit one process")
def test_a_card_for_one_process_is_left_to_the_program():
    script = "import cudafilters\nprint(cudafilters.device_info().problem)"
    words, _ = run(PREFIXES[0], script, CUDAFILTERS_TEST_EXCLUSIVE_CARD="1", CUDAFILTERS_DEVICE="auto")
    assert "admits one process" in " ".join(words)


@pytest.mark.parametrize("prefix", PREFIXES)
@pytest.mark.parametrize("library", LIBRARIES)
def test_forked_workers_and_then_the_program_use_the_card(prefix, library):
    need(library)
    script = f"""
import {library}

def work(_):
    return {LIBRARIES[library]}

first = median()
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(*pool.map(work, range(2)))
print(work(0), median() == first)
"""
    assert run(prefix, script) == (["5", "5", "5", "True"], ["gpu", "gpu"])


@pytest.mark.parametrize("prefix", PREFIXES)
@pytest.mark.parametrize("library", LIBRARIES)
def test_a_later_choice_of_cards_counts_for_the_program(prefix, library):
    need(library)
    script = f"""
median()
os.environ["CUDA_VISIBLE_DEVICES"] = ""
import {library}
print({COUNTS[library]})
"""
    assert run(prefix, script) == (["0"], ["gpu"])


@pytest.mark.parametrize("prefix", PREFIXES)
def test_a_full_card_is_tried_again(prefix):
    need("cupy")
    script = """
import subprocess
FILL = '''
import cupy
blocks, size = [], 1 << 36
while size >= 1 << 20:
    try:
        blocks.append(cupy.cuda.runtime.malloc(size))
    except cupy.cuda.runtime.CUDARuntimeError:
        size //= 2
print(flush=True)
input()
'''
other = subprocess.Popen([sys.executable, "-c", FILL], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
other.stdout.readline()
try:
    median()
except RuntimeError as error:
    print("out of memory" in str(error))
other.communicate(b"\\n")
print(len(median()))
"""
    assert run(prefix, script) == (["True", "40"], ["gpu"])


def write_large_image():
    sitk.WriteImage(sitk.Image(256, 256, 256, sitk.sitkUInt8), "large.nii.gz")


READS = {
    "SimpleITK": "sitk.ReadImage('large.nii.gz')",
    "nibabel": "import nibabel, scipy.ndimage; np.asarray(nibabel.load('large.nii.gz').dataobj)",
    "array": "sitk.GetImageFromArray(np.zeros((256, 256, 256), 'uint8'))",
}


def run_small_filter_after(line):
    """In `auto` mode, it is worth the GPU only once there is a context."""
    write_large_image()
    script = f"{line}\nimport time; time.sleep(0.4)\nearly = helpers()\nmedian()\nprint(len(early), helpers() == early)"
    return run(PREFIXES[0], script, CUDAFILTERS_DEVICE="auto")


@pytest.mark.parametrize("read", READS)
def test_a_large_image_makes_the_context_early(read):
    pytest.importorskip("nibabel" if read == "nibabel" else "numpy")
    assert run_small_filter_after(READS[read]) == (["1", "True"], ["gpu"])


def test_importing_simpleitk_starts_only_the_helper():
    assert run_small_filter_after("") == (["1", "True"], ["cpu"])


def test_no_early_helper_in_cpu_mode_or_in_workers():
    write_large_image()
    script = f"{READS['SimpleITK']}\nprint(len(helpers()))"
    assert run(PREFIXES[0], script, CUDAFILTERS_DEVICE="cpu")[0] == ["0"]
    script = f"""
def work(_):
    {READS["SimpleITK"]}
    return len(helpers())

if __name__ == "__main__":
    for method in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(*pool.map(work, [0]))
"""
    assert run(PREFIXES[0], script)[0] == ["1"] * 3


def test_a_choice_of_cards_after_an_early_start_counts():
    write_large_image()
    script = f"{READS['SimpleITK']}\nos.environ['CUDA_VISIBLE_DEVICES'] = ''\nimport cudafilters\n"
    assert run(PREFIXES[0], script + "print(bool(cudafilters.device_info().problem))")[0] == ["True"]


def test_a_later_order_of_the_cards_gets_a_new_helper():
    script = """
early = set(helpers())
os.environ["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID"
median()
for helper in set(helpers()) - early:
    print(b"CUDA_DEVICE_ORDER=PCI_BUS_ID" in open(f"/proc/{helper}/environ", "rb").read())
"""
    assert run(PREFIXES[0], script, CUDA_DEVICE_ORDER="FASTEST_FIRST") == (["True"], ["gpu"])
