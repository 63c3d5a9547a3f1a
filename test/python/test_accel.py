"""Unchanged scripts in processes of their own."""

import importlib.util
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

pytest.importorskip("SimpleITK")

ACCEL = [sys.executable, "-m", "cudafilters.accel"]
MEDIAN = "import SimpleITK as sitk\nprint(sitk.Hash(sitk.Median(sitk.GaussianSource(size=[20, 20]))))\n"


def run(prefix, script, *arguments, **variables):
    Path("folder").mkdir(exist_ok=True)
    Path("folder/script.py").write_text(textwrap.dedent(script))
    environment = os.environ | {"CUDAFILTERS_LOG": "1"} | variables
    return subprocess.run([*prefix, "folder/script.py", *arguments], capture_output=True, text=True, env=environment)


def runs_on_gpu(result):
    assert result.returncode == 0, result.stderr
    return result.stderr.count("ImageFilter ran on gpu")


def with_path(folder):
    return os.pathsep.join(filter(None, [str(Path(folder).resolve()), os.environ.get("PYTHONPATH")]))


@pytest.mark.parametrize("prefix", [ACCEL, ["cudafilters", "exec", sys.executable], ["cudafilters", "exec", *ACCEL]])
def test_one_word_before_the_script(prefix):
    result = run(prefix, MEDIAN)
    assert runs_on_gpu(result) == 1 and result.stdout == run([sys.executable], MEDIAN).stdout
    assert "stays off" not in result.stderr
    assert prefix == ACCEL or result.stderr.endswith("cudafilters: 1 filter ran on the GPU\n")


def test_large_arrays_become_images_and_return():
    script = """
        import numpy as np, SimpleITK as sitk, sys, zlib
        ours, copies = sys.modules.get("cudafilters.accel._simpleitk_arrays"), []
        if ours:
            ours.copy_into = lambda *arrays, copy=ours.copy_into: copies.append(1) or copy(*arrays)
        x = np.random.default_rng(0).integers(0, 99, (130, 170, 195), "i2")
        for array in x, x.T, x[::-1].astype("f"), x.reshape(130, 170, 65, 3):
            image = sitk.GetImageFromArray(array)
            copy = sitk.GetArrayFromImage(image)
            copy += 1
            print(sitk.Hash(image), image.GetSize(), zlib.crc32(copy), copy.dtype, copy.shape, copy.flags)
        assert len(copies) == (7 if "cudafilters" in sys.modules else 0)  # The vector image is too small to copy out.
    """
    plain, fast = (run(prefix, script) for prefix in ([sys.executable], ACCEL))
    assert (fast.returncode, fast.stdout) == (0, plain.stdout)


def test_the_script_sees_what_python_would_show_it():
    script = """
        import sys
        print(__name__, __file__, sys.argv, sys.path[0], "numpy" in sys.modules, sys.modules[__name__].__spec__)
        sys.exit(7)
    """
    plain, fast = (run(prefix, script, "--profile", "-h", "--", "x") for prefix in ([sys.executable], ACCEL))
    assert (fast.returncode, fast.stdout, fast.stderr) == (7, plain.stdout, "")


def test_a_module_and_a_missing_script():
    Path("job.py").write_text(MEDIAN)
    assert runs_on_gpu(run([*ACCEL, "-m", "job"], "")) == 1
    missing = run([*ACCEL, "nothing.py"], "")
    assert missing.returncode == 2 and "no such script: nothing.py" in missing.stderr


@pytest.mark.parametrize("switch", ["install()", "load_ipython_extension(None)"])
@pytest.mark.parametrize("before", ["", "from SimpleITK import Median\n"])
def test_install_before_or_after_the_import(before, switch):
    lines = f"{before}import cudafilters.accel\ncudafilters.accel.{switch}\ncudafilters.accel.{switch}\n"
    assert runs_on_gpu(run([sys.executable], lines + MEDIAN)) == 1


@pytest.mark.skipif(not importlib.util.find_spec("itk"), reason="needs itk")
def test_itk():
    script = """
        import itk, numpy
        itk.median_image_filter(numpy.ones((9, 9), "f"))
        itk.MedianImageFilter.New(itk.image_from_array(numpy.ones((9, 9), "f"))).Update()
    """
    result = run([*ACCEL, "--profile"], script)
    assert runs_on_gpu(result) == 2
    assert re.search(r"script.py:4 +Median .* gpu", result.stderr)


@pytest.mark.parametrize(
    ("size", "other", "starts"), [(2048, "dask", True), (2047, "dask", False), (2048, "jax", False)]
)
def test_cuda_starts_during_a_large_read_unless_the_script_may_need_the_card(size, other, starts):
    script = f"""
        import sys, time
        import SimpleITK as sitk
        import cudafilters

        sys.modules["{other}"] = sys
        sitk.WriteImage(sitk.Image({size}, {size}, sitk.sitkUInt8), "large.nrrd")
        sitk.ReadImage("large.nrrd")
        time.sleep(0.4)
        sitk.Median(sitk.Image(9, 9, sitk.sitkUInt8))
        print(cudafilters.last_run().ran_on_gpu)
    """
    assert run(ACCEL, script, CUDAFILTERS_DEVICE="auto").stdout == f"{starts}\n"


@pytest.mark.parametrize("starts_here", [False, True])
def test_a_child_that_is_forked_after_a_filter_has_the_gpu_too(starts_here):
    script = f"""
        import os, sys, cudafilters, cudafilters.accel, numpy as np
        import SimpleITK as sitk

        x = np.arange(90_000, dtype="f").reshape(300, 300) % 7
        if {starts_here}:
            cudafilters.device_info()
        cudafilters.accel.install()
        median = lambda: sitk.GetArrayFromImage(sitk.Median(sitk.GetImageFromArray(x)))
        kept = cudafilters.median(x)
        for _ in range(2):
            if os.fork() == 0:
                is_equal = np.array_equal(kept, median())
                del kept
                cudafilters.release_memory()
                sys.exit(not is_equal)
            print(os.wait()[1], np.array_equal(kept, median()), flush=True)
    """
    assert run([sys.executable], script).stdout == "0 True\n" * 2


@pytest.mark.parametrize("method", ["spawn", "forkserver", "fork"])
def test_workers(method):
    script = f"""
        import multiprocessing
        import SimpleITK as sitk

        def smooth(image):
            return sitk.Median(image)

        if __name__ == "__main__":
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                print(*map(sitk.Hash, pool.map(smooth, [sitk.Image(n, n, sitk.sitkUInt8) for n in (8, 9, 10)])))
    """
    result = run([*ACCEL, "--profile"], script)
    assert runs_on_gpu(result) == 3 and result.stdout == run([sys.executable], script).stdout
    assert re.search(r"script.py:6 +Median +3 +[\d.]+ +gpu", result.stderr)


def test_a_childs_own_sitecustomize_still_runs():
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text("print('own')")
    script = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {MEDIAN!r}])"
    result = run(ACCEL, script, PYTHONPATH=with_path("site"))
    assert runs_on_gpu(result) == 1 and result.stdout.count("own") == 2


def test_the_profile():
    script = """
        import SimpleITK as sitk
        image = sitk.Image(20, 20, sitk.sitkUInt8)
        sitk.Median(image)
        sitk.GrayscaleDilate(image, [2, 2], sitk.sitkAnnulus)
        sitk.Abs(image) > 3
        sitk.WriteImage(image, "image.nii.gz")
        raise KeyError
    """
    result = run([*ACCEL, "--profile"], script, CUDAFILTERS_LOG="0")
    rows = [re.split(" {2,}", line) for line in result.stderr.splitlines() if line.startswith("script.py")]
    assert [[row[0], row[1], row[4], row[5]] for row in rows] == [
        ["script.py:4", "Median", "gpu", "selection network"],
        ["script.py:5", "GrayscaleDilate", "cpu", "the GPU takes only a ball, a box or a cross"],
        ["script.py:6", "Abs", "cpu", "we have no such filter"],
        ["script.py:6", "Greater", "cpu", "we have no such filter"],
        ["script.py:7", "WriteImage", "cpu", "our compression"],
    ]
    assert result.returncode == 1 and "KeyError" in result.stderr and all(float(row[3]) >= 0 for row in rows)


@pytest.mark.parametrize(("mode", "reason"), [("auto", "too little work"), ("cpu", "the device mode is cpu")])
def test_the_other_device_modes(mode, reason):
    result = run(ACCEL, MEDIAN, CUDAFILTERS_DEVICE=mode)
    assert runs_on_gpu(result) == 0 and reason in result.stderr
    assert result.stdout == run([sys.executable], MEDIAN).stdout


def test_the_gpu_mode_forbids_the_fallback():
    result = run(ACCEL, MEDIAN, LD_PRELOAD="", CUDA_VISIBLE_DEVICES="")
    assert result.returncode == 1 and "RuntimeError" in result.stderr and "cannot run on the GPU" in result.stderr


@pytest.mark.parametrize("prefix", [ACCEL, ["cudafilters", "exec", sys.executable]])
def test_an_untested_version(prefix):
    Path("site").mkdir()
    Path("site/SimpleITK.py").write_text("__version__ = '3.0.0b1'")
    result = run(prefix, "import SimpleITK; print('done')", PYTHONPATH=with_path("site"))
    assert result.stdout == "done\n" and re.search("the accelerator stays off: .* this is 3.0.0b1", result.stderr)
    assert prefix == ACCEL or "3.0.0b1" in result.stderr.splitlines()[-1]
