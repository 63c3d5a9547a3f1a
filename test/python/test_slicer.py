"""The modules, from the packaged folder. test/slicer runs this beside Slicer's own libraries."""

import csv
import ctypes
import os
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import command
import numpy as np
import pytest
from command import data
from volumes import assert_same_image, make_volume, sitk, split

BUILD = Path(shutil.which("cudafilters")).parents[1]
VOLUME = make_volume()
LABELS = sitk.Cast(sitk.Median(VOLUME) / 50, sitk.sitkUInt8)

# What keeps the kernels running, on a real card or the emulated one.
DEVICE = {name: value for name, value in os.environ.items() if name in ("LD_PRELOAD", "CUDAFILTERS_DEVICE")}

# Label 2 with holes and specks, beside a solid label 1.
BLOCKS = sitk.Cast(VOLUME > 30, sitk.sitkUInt8) * 2
BLOCKS[:12, :, :] = 1
BLOCKS[20:23, :, :] = 0


def by_label(function):
    return function(BLOCKS == 1) + function(BLOCKS == 2) * 2


def distance(mask):
    return sitk.SignedMaurerDistanceMap(mask, useImageSpacing=True)


def largest(mask):
    return sitk.BinaryThreshold(sitk.RelabelComponent(sitk.ConnectedComponent(mask, True), 3), 1, 2)


def diffused(function, image):
    return sitk.Cast(function(sitk.Cast(image, sitk.sitkFloat32), 0.02, 2, 1, 3), image.GetPixelID())


def resampled(interpolator):
    spacing = np.array([0.7, 1, 1.3], "float32").tolist()
    place = VOLUME.GetOrigin(), spacing, VOLUME.GetDirection()
    result = sitk.Resample(VOLUME, (24, 21, 21), sitk.Transform(), interpolator, *place)
    return sitk.ZeroFluxNeumannPad(result[:, :, :20], (0, 0, 0), (0, 0, 1))  # The last plane lies beyond the input.


CASES = {
    "CudaMedian": (VOLUME, {"neighborhood": "2,1,0"}, lambda: sitk.Median(VOLUME, (2, 1, 0))),
    "CudaGaussianBlur": (
        VOLUME,
        {"sigma": "2"},
        lambda: sitk.Cast(sitk.SmoothingRecursiveGaussian(VOLUME, 2), VOLUME.GetPixelID()),
    ),
    "CudaGrayscaleMorphology": (
        VOLUME,
        {"operation": "open", "radius": "2"},
        lambda: sitk.GrayscaleMorphologicalOpening(VOLUME, (4, 2, 1)),
    ),
    "CudaBinaryMorphology": (
        LABELS,
        {"operation": "erode", "label": "2", "radius": "1", "shape": "box"},
        lambda: sitk.BinaryErode(LABELS, (2, 1, 0), sitk.sitkBox, 0, 2),
    ),
    "CudaMargin": (BLOCKS, {"distance": "-1"}, lambda: by_label(lambda mask: mask & (distance(1 - mask) > 1))),
    "CudaIslands": (
        BLOCKS,
        {"minimumSize": "3", "keepLargest": "2", "connectivity": "full"},
        lambda: by_label(largest),
    ),
    "CudaFillHoles": (
        BLOCKS,
        {"connectivity": "full"},
        lambda: sitk.Mask(sitk.BinaryFillhole(BLOCKS == 2, fullyConnected=True) * 2, BLOCKS == 0) + BLOCKS,
    ),
    "CudaSmoothLabels": (
        BLOCKS,
        {"method": "open", "radius": "1"},
        lambda: by_label(lambda mask: sitk.BinaryMorphologicalOpening(mask, (2, 1, 0))),
    ),
    "CudaSplit": (LABELS, {"height": "0.2"}, lambda: sitk.Cast(split(LABELS != 0, 0.2), sitk.sitkInt32)),
    "CudaWatershed": (
        VOLUME,
        {"level": "9", "noLines": None, "connectivity": "full"},
        lambda: sitk.Cast(sitk.MorphologicalWatershed(VOLUME, 9, False, True), sitk.sitkInt32),
    ),
    "CudaGradientDiffusion": (
        VOLUME,
        {"conductance": "2", "iterations": "3", "timeStep": "0.02", "useImageSpacing": None},
        lambda: diffused(sitk.GradientAnisotropicDiffusion, VOLUME),
    ),
    "CudaCurvatureDiffusion": (
        VOLUME,
        {"conductance": "2", "iterations": "3", "timeStep": "0.02"},
        lambda: diffused(sitk.CurvatureAnisotropicDiffusion, VOLUME),
    ),
    "CudaResample": (VOLUME, {"spacing": "0.7,0,1.3", "interpolation": "bspline"}, lambda: resampled(sitk.sitkBSpline)),
}
MODULES = list(CASES)

# Of the parameters that Slicer's own modules name otherwise than their flags.
NAMES = {"iterations": "numberOfIterations", "spacing": "outputPixelSpacing", "interpolation": "interpolationType"}


def flags_for(module):
    return [word for name, value in CASES[module][1].items() for word in (f"--{name}", value) if word]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """Moved after it was made, to a path with a space."""
    folder = tmp_path_factory.mktemp("package")
    line = ["cmake", "--install", BUILD, "--component", "Slicer", "--prefix", folder / "made"]
    subprocess.run(line, check=True, capture_output=True)
    return (folder / "made").rename(folder / "my modules")


def run(module, *words, variables=DEVICE):
    return subprocess.run([module, *words], env=variables, capture_output=True, text=True, timeout=300)


def beside_another_itk(package):
    """Every library that the package took is shadowed by a stranger of that name, and a plug-in waits to be loaded."""
    Path("strangers").mkdir()
    for library in (package / "lib").iterdir():
        shutil.copy(BUILD / "test/libITKCommon-0.1.so", Path("strangers", library.name.removeprefix("cudafilters-")))
    if "LD_PRELOAD" in DEVICE:  # The emulated device needs the real one.
        os.remove("strangers/libstdc++.so.6")
    return {
        "LD_LIBRARY_PATH": str(Path("strangers").resolve()),
        "ITK_AUTOLOAD_PATH": str(BUILD / "lib/cudafilters-plugin"),
    }


def beside_slicers_itk(package):
    libraries = Path(pytest.importorskip("slicer_core").__file__).parent / "third_party.libs"
    assert list(libraries.glob("libITKCommon*"))
    return {"LD_LIBRARY_PATH": str(libraries), "ITK_AUTOLOAD_PATH": str(libraries)}


@pytest.mark.parametrize("surroundings", [None, beside_another_itk, beside_slicers_itk])
@pytest.mark.parametrize(
    ("name", "module", "flags"),
    [
        ("MedianImageFilterTest", "CudaMedian", "--neighborhood 1,2,3"),
        ("GaussianBlurImageFilterTest", "CudaGaussianBlur", "--sigma 2.5"),
    ],
)
def test_slicers_regression_cases(package, name, module, flags, surroundings):
    rows = csv.DictReader(data("cases.tsv").read_text().splitlines(), delimiter="\t")
    row = next(row for row in rows if row["test"] == f"Slicer:{name}")
    others = surroundings(package) if surroundings else {}
    for variables, place in ((others, "ran on"), (others | DEVICE, "ran on gpu")):
        result = run(package / module, *flags.split(), data(row["input"]), "out.nrrd", variables=variables)
        assert (result.returncode, result.stderr) == (0, "") and place in result.stdout
        actual, baseline = (
            sitk.GetArrayFromImage(sitk.ReadImage(file)) for file in ("out.nrrd", data(row["baseline"]))
        )
        assert np.abs(actual - baseline).max() == int(row["measured_max_diff"])
        assert np.count_nonzero(actual - baseline) == int(row["measured_pixels_differing"])


def test_the_package_needs_only_the_c_library_and_carries_licences(package):
    for module in MODULES:
        listing = subprocess.check_output(["/usr/bin/ldd", package / module], env={}, text=True)
        assert "not found" not in listing and str(BUILD.parent) not in listing
    assert (package / "licenses/CudaFilters/LICENSE").exists()


@pytest.mark.parametrize("module", MODULES)
def test_the_description_comes_without_starting_cuda(package, module):
    result = run(package / module, "--xml", variables={"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": "loaded"})
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("<?xml") and result.stdout == (package / f"{module}.xml").read_text()
    assert "libcuda.so" not in next(Path().glob("loaded.*")).read_text()
    run(package / module, "in.nrrd", "out.nrrd", variables={"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": "started"})
    assert "libcuda.so" in next(Path().glob("started.*")).read_text()
    assert ET.fromstring(result.stdout).findtext("title").startswith("CUDA")


@pytest.mark.parametrize("module", MODULES)
def test_results_and_progress(package, module):
    image, _, expected = CASES[module]
    sitk.WriteImage(image, "in.nrrd")
    result = run(package / module, *flags_for(module), "--returnparameterfile", "results", "in.nrrd", "out.nrrd")
    assert (result.returncode, result.stderr) == (0, "")
    assert_same_image("out.nrrd", expected())
    assert Path("results").read_text().startswith("lastRun = gpu (")

    tags = list(ET.fromstring(f"<all>{result.stdout}</all>"))
    assert tags[0].tag == "filter-start" and float(tags[-1].findtext("filter-time")) > 0
    shares = [float(tag.text) for tag in tags[1:-1]]
    assert shares == sorted(shares) and shares[-1] == 1


def test_without_its_flag_diffusion_counts_voxels(package):
    sitk.WriteImage(VOLUME, "in.nrrd")
    run(
        package / "CudaGradientDiffusion",
        "--conductance",
        "2",
        "--iterations",
        "3",
        "--timeStep",
        "0.02",
        "in.nrrd",
        "out.nrrd",
    )
    unspaced = sitk.GetImageFromArray(sitk.GetArrayFromImage(VOLUME))
    assert_same_image("out.nrrd", diffused(sitk.GradientAnisotropicDiffusion, unspaced), geometry=False)


def test_a_windowed_sinc_gives_itks_pixels(package):
    sitk.WriteImage(VOLUME, "in.nrrd")
    for device, output in (("gpu", "out.nrrd"), ("cpu", "itk.nrrd")):
        arguments = "-s", "0.7,0,1.3", "-i", "lanczos", "--device", device, "in.nrrd", output
        result = run(package / "CudaResample", *arguments, variables=DEVICE)
        assert result.returncode == 0 and f"ran on {device}" in result.stdout
    assert_same_image("out.nrrd", sitk.ReadImage("itk.nrrd"))
    ours, wider, linear = map(
        sitk.GetArrayFromImage,
        (sitk.ReadImage("out.nrrd"), resampled(sitk.sitkLanczosWindowedSinc), resampled(sitk.sitkLinear)),
    )
    assert np.abs(ours - wider).mean() < np.abs(ours - linear).mean() / 2  # SimpleITK's window is not Slicer's.


def test_defaults_a_sigma_of_zero_and_a_fallback(package):
    sitk.WriteImage(VOLUME, "in.nrrd")
    run(package / "CudaGaussianBlur", "-s", "0", "in.nrrd", "out.nrrd")
    assert_same_image("out.nrrd", VOLUME)

    crowded = DEVICE | {"CUDAFILTERS_DEVICE": "auto", "CUDAFILTERS_MEMORY_LIMIT": "100"}
    result = run(package / "CudaMedian", "in.nrrd", "out.nrrd", variables=crowded)
    assert result.stderr == "" and "using the CPU instead" in result.stdout
    assert_same_image("out.nrrd", sitk.Median(VOLUME))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("in.nrrd", "an input and an output"),
        ("--size 2 a b", "--size"),
        ("--neighborhood", "needs a value"),
        ("a.nrrd b.nrrd", "no such file"),
    ],
)
def test_failures_have_a_status_and_one_line(package, words, cause):
    result = command.run(*words.split(), program=package / "CudaMedian")
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and cause in result.stderr


@pytest.mark.parametrize("module", MODULES)
def test_ctk_cli_parses_the_description(package, module):
    described = pytest.importorskip("ctk_cli").CLIModule(str(package / module))
    arguments, options, outputs = described.classifyParameters()
    assert [argument.channel for argument in arguments] == ["input", "output"]
    assert {option.name for option in options} >= {NAMES.get(flag, flag) for flag in (*CASES[module][1], "device")}
    assert [output.name for output in outputs] == ["lastRun"]


class Scene:
    """Slicer's scene, with a volume that was made in it."""

    def __init__(self, image, node_class):
        self.slicer = pytest.importorskip("slicer")
        self.support = pytest.importorskip("vtkmodules.util.numpy_support")
        self.scene = self.slicer.vtkMRMLScene()
        self.input, self.output = (self.scene.AddNewNodeByClass(node_class) for _ in range(2))

        voxels = sys.modules["vtkmodules.vtkCommonDataModel"].vtkImageData()
        voxels.SetDimensions(image.GetSize())
        voxels.GetPointData().SetScalars(self.support.numpy_to_vtk(sitk.GetArrayFromImage(image).ravel(), deep=True))
        self.input.SetAndObserveImageData(voxels)
        self.input.SetSpacing(image.GetSpacing())
        self.input.SetOrigin(10, -20, 30)
        self.input.SetIJKToRASDirections(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)

    def storage(self, name):
        node = self.scene.AddNewNodeByClass("vtkMRMLVolumeArchetypeStorageNode")
        node.SetFileName(str(Path(name).resolve()))
        return node

    def assert_output_is(self, expected):
        voxels = self.support.vtk_to_numpy(self.output.GetImageData().GetPointData().GetScalars())
        np.testing.assert_array_equal(voxels, sitk.GetArrayFromImage(expected).ravel(), strict=True)
        assert self.output.GetImageData().GetDimensions() == expected.GetSize()
        directions = np.zeros((2, 3, 3))
        self.input.GetIJKToRASDirections(directions[0])
        self.output.GetIJKToRASDirections(directions[1])
        assert directions[1] == pytest.approx(directions[0])
        assert self.output.GetOrigin() == pytest.approx(self.input.GetOrigin())
        assert self.output.GetSpacing() == pytest.approx(expected.GetSpacing())


def scene_for(module):
    return Scene(
        CASES[module][0], "vtkMRMLScalarVolumeNode" if CASES[module][0] is VOLUME else "vtkMRMLLabelMapVolumeNode"
    )


@pytest.mark.parametrize("module", MODULES)
def test_through_slicers_storage_node(package, module):
    scene = scene_for(module)
    assert scene.storage("in.nrrd").WriteData(scene.input)
    assert run(package / module, *flags_for(module), "in.nrrd", "out.nrrd").returncode == 0
    assert scene.storage("out.nrrd").ReadData(scene.output)
    scene.assert_output_is(CASES[module][2]())


def describe(node, program):
    """Does what Slicer's application does on finding a module. Python reaches those classes only by their symbols."""
    libraries = Path(sys.modules["slicer_core"].__file__).parent

    def call(library, symbol, *arguments):
        function = getattr(ctypes.CDLL(str(library)), symbol)
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    def string(text):
        made = ctypes.byref(ctypes.c_void_p())
        call("libstdc++.so.6", "_ZNSsC1EPKcRKSaIcE", made, str(text).encode(), made)
        return made

    parser = libraries / "third_party.libs/libModuleDescriptionParser.so"
    address = ctypes.c_void_p(int(node.GetAddressAsString("").partition("=")[2], 16))
    description = call(
        libraries / "libMRMLCLI.so", "_ZN28vtkMRMLCommandLineModuleNode20GetModuleDescriptionEv", address
    )
    xml = string(run(program, "--xml").stdout)
    status = call(parser, "_ZN23ModuleDescriptionParser5ParseERKSsR17ModuleDescription", address, xml, description)
    assert not (status.value or 0) & 0xFFFFFFFF
    call(parser, "_ZN17ModuleDescription7SetTypeERKSs", description, string("CommandLineModule"))
    call(parser, "_ZN17ModuleDescription9SetTargetERKSs", description, string(program))


@pytest.mark.parametrize("module", MODULES)
def test_through_slicers_launcher(package, module):
    scene = scene_for(module)
    application = scene.slicer.vtkSlicerApplicationLogic()
    application.SetMRMLScene(scene.scene)
    cache = scene.slicer.vtkCacheManager()
    scene.scene.SetCacheManager(cache)
    application.SetTemporaryPath(os.getcwd())
    application.CreateProcessingThread()
    launcher = scene.slicer.vtkSlicerCLIModuleLogic()
    launcher.SetMRMLApplicationLogic(application)
    launcher.SetMRMLScene(scene.scene)

    node = scene.scene.AddNode(scene.slicer.vtkMRMLCommandLineModuleNode())
    describe(node, package / module)
    volumes = {"inputVolume": scene.input.GetID(), "outputVolume": scene.output.GetID()}
    for name, value in (CASES[module][1] | volumes).items():
        node.SetParameterAsString(NAMES.get(name, name), value or "true")
        assert node.GetParameterAsString(NAMES.get(name, name)) == (value or "true")
    launcher.ApplyAndWait(node, False)
    application.TerminateProcessingThread()

    assert (node.GetStatusString(), node.GetErrorText()) == ("Completed", "")
    assert node.GetParameterAsString("lastRun").startswith("gpu (")
    scene.assert_output_is(CASES[module][2]())


SLICER_STAND_IN = """
import sys, types
from unittest import mock

settings = {}
qt, slicer = mock.Mock(), mock.Mock(spec=["util"])
qt.QSettings().setValue = settings.__setitem__
slicer.util.settingsValue = lambda key, default, converter: settings.get(key, default)
base = type("Base", (), {"__init__": lambda self, parent: None, "setup": lambda self: None, "layout": mock.Mock()})
scripted = types.SimpleNamespace(ScriptedLoadableModule=base, ScriptedLoadableModuleWidget=base)
sys.modules.update({"qt": qt, "slicer": slicer, "slicer.ScriptedLoadableModule": scripted})

sys.path.append(sys.argv[1])
import CudaSegmentEditor as module, vtk

def median(size):
    source, algorithm = vtk.vtkImageEllipsoidSource(), vtk.vtkImageMedian3D()
    source.SetInValue(1)
    algorithm.SetInputConnection(source.GetOutputPort())
    algorithm.SetKernelSize(size, size, 1)
    algorithm.Update()

module.CudaSegmentEditor(mock.Mock())
median(3)
median(2)
print(sys.modules["cudafilters"].__file__, slicer.util.showStatusMessage.call_args[0][0], sep="\\n")

module.CudaSegmentEditorWidget(None).setup()
qt.QCheckBox().connect.call_args[0][1](False)
median(3)
module.CudaSegmentEditor(mock.Mock())  # The next start.
median(3)
"""


def test_the_scripted_module_switches_the_effects(package):
    pytest.importorskip("vtk")
    result = run(sys.executable, "-c", SLICER_STAND_IN, package, variables=DEVICE | {"CUDAFILTERS_LOG": "1"})
    assert result.stdout.splitlines() == [
        str(package / "python/cudafilters/__init__.py"),
        "vtkImageMedian3D runs on the CPU: the kernel's size is even",
    ], result.stderr
    assert result.stderr.count("vtkImageMedian3D ran on gpu") == 1
