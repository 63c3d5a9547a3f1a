"""Runs the manual's examples, and checks its messages and its table of SimpleITK's calls."""

import ast
import glob
import itertools
import re
import runpy
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from cases import assert_same, random_image
from command import run

import cudafilters as cf

ROOT = Path(__file__).parents[2]
PAGES = {page.stem: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("Documentation/*.md"))]}


def blocks(language, text):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def examples(language):
    return [
        pytest.param(code, id=f"{page}-{number}")
        for page, text in PAGES.items()
        for number, code in enumerate(blocks(language, text))
    ]


def command_sections():
    """The filter commands under each heading. The viewer and exec have tests of their own."""
    for page, text in PAGES.items():
        for section in re.split(r"^#+ ", text, flags=re.MULTILINE):
            lines = "".join(blocks("sh", section)).splitlines()
            if commands := [line for line in lines if re.match(r"cudafilters (?!exec|info$|view|benchmark$)", line)]:
                yield f"{page}-{section.splitlines()[0]}", commands


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    pytest.importorskip("SimpleITK")
    pytest.importorskip("tifffile")
    folder = tmp_path_factory.mktemp("samples")
    runpy.run_path(ROOT / "Documentation/tools/samples.py")["write_samples"](folder)
    return folder


@pytest.fixture
def among_samples(samples, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "samples"))


@pytest.mark.parametrize("code", examples("python"))
def test_example(code, among_samples):
    for module in re.findall(r"^(?:import|from) ([\w.]+)", code, re.MULTILINE):
        pytest.importorskip(module)
    volume = random_image((20, 40, 50))
    if "stack.zarr" in code:
        zarr = pytest.importorskip("zarr")
        zarr.create_array("stack.zarr", data=volume, chunks=(8, 16, 32))

    exec(code, {"__name__": "__main__"})

    if "clean.zarr" in code:
        assert_same(np.asarray(zarr.open_array("clean.zarr")[...]), cf.median(volume, 2))


def run_all(commands):
    """Returns what each prints."""
    printed = []
    for command in commands:
        if ".zarr" in command:
            pytest.importorskip("ome_zarr")
        words = [sorted(glob.glob(word)) if "*" in word else [word] for word in shlex.split(command, comments=True)]
        result = run(*itertools.chain(*words[1:]), memory=8 << 30)
        if "needs VTK" in result.stderr:
            pytest.skip("this build has no viewer")
        assert (result.returncode, result.stderr) == (0, ""), command
        printed.append(result.stdout)
    return printed


COMMANDS = dict(command_sections())


@pytest.mark.parametrize(
    "section", [name for name in COMMANDS if not name.startswith(("Tasks-From", "Tasks-The same"))]
)
def test_commands(section, among_samples):
    assert all(run_all(COMMANDS[section]))


def test_the_ct_walk_through_finds_the_body_and_the_lungs(among_samples):
    run_all(COMMANDS["Tasks-From a CT in DICOM to masks"])
    ct, body, lungs = (cf.read(name).pixels for name in ("scan", "body.nii.gz", "lungs.nii.gz"))
    assert body[:, 58, 38].all() and not body[:, 0].any() and ct[lungs == 1].mean() == pytest.approx(-800, abs=10)


def test_the_walk_throughs_on_a_file_and_on_a_cluster_give_equal_pixels(among_samples):
    distributed = pytest.importorskip("distributed")
    printed = run_all(COMMANDS["Tasks-From a two-channel stack to counted nuclei"])
    assert printed[-1].startswith("objects: 12\n")

    convert, chain = COMMANDS["Tasks-The same on a cluster, from OME-Zarr to OME-Zarr"]
    run_all([convert])
    group = pytest.importorskip("zarr").open_group("stack.ome.zarr")  # The sample is smaller than a usual chunk.
    group.create_array("0", data=group["0"][...], chunks=(1, 4, 48, 48), overwrite=True)
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        (on_cluster,) = run_all([re.sub(r"tcp://\S+", cluster.scheduler_address, chain)])
    assert on_cluster.splitlines()[:-1] == printed[1].splitlines()[:-1] and "2 workers" in on_cluster
    assert_same(np.asarray(cf.read("labels.zarr"))[0], cf.read("labels.tif").pixels)


@pytest.mark.parametrize("session", examples("console"))
def test_message(session, among_samples):
    command, message = session.removeprefix("$ ").split("\n", 1)
    printed = run(*shlex.split(command)[1:]).stderr
    assert re.fullmatch(".*".join(map(re.escape, message.split("…"))), printed), printed


DEFAULTS = re.findall(r"^\| `(sitk.*?)`.* \| `(.*)` \|$", PAGES["FromSimpleITK"], re.MULTILINE)


@pytest.mark.filterwarnings("ignore:unstable time step")
@pytest.mark.parametrize(("theirs", "ours"), DEFAULTS)
def test_from_simpleitk(theirs, ours):
    """The call gives SimpleITK's pixels, and with our defaults it does not."""
    sitk = pytest.importorskip("SimpleITK")
    values = np.random.default_rng(2).normal(100, 200, (6, 9, 12))
    labels = np.array([1, 2, 0, 255], "uint8")[np.indices(values.shape)[2] // 3]
    arrays = {"ct": values.astype("int16"), "real": values / 3, "labels": labels, "mask": (labels == 1).view("uint8")}
    arrays |= {"weights": np.array([[[1, 0, -1]]], "int16"), "grid": np.zeros((8, 11, 14))}
    names = {name: sitk.GetImageFromArray(pixels) for name, pixels in arrays.items()}
    for image in names.values():
        image.SetSpacing([0.4] * 3)
    names["grid"].SetOrigin([0.1] * 3)

    def pixels_of(code):
        result = eval(code, names | {"sitk": sitk, "cf": cf})
        return result if isinstance(result, np.ndarray) else sitk.GetArrayFromImage(result)

    expected = pixels_of(theirs)
    assert_same(pixels_of(ours), expected)

    bare = ast.parse(ours)
    for call in ast.walk(bare):
        if isinstance(call, ast.Call):
            call.keywords = [each for each in call.keywords if each.arg in ("like", "method")]
    try:
        by_default = pixels_of(ast.unparse(bare))
    except ValueError as error:
        assert "label map" in str(error)
    else:
        assert by_default.dtype != expected.dtype or not np.array_equal(by_default, expected)
