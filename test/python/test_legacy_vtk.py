"""Legacy .vtk files as VTK writes and reads them."""

import pytest
from arrays import assert_same, median, speckle, warn
from command import refuse, succeed

legacy = pytest.importorskip("vtkmodules.vtkIOLegacy")
support = pytest.importorskip("vtkmodules.util.numpy_support")
core = pytest.importorskip("vtkmodules.vtkCommonCore")
model = pytest.importorskip("vtkmodules.vtkCommonDataModel")

SHAPE = (4, 5, 6)


def named(values, name):
    array = support.numpy_to_vtk(values, deep=True)
    array.SetName(name)
    return array


def write(pixels, is_binary, has_others=True):
    image = model.vtkImageData(dimensions=SHAPE[::-1], spacing=(0.5, 1, 2), origin=(1, 2, 3))
    image.GetPointData().SetScalars(named(pixels.reshape(120, -1), "my density"))
    if has_others:
        image.GetPointData().SetVectors(named(speckle((120, 3), "float32"), "flow"))
        image.GetPointData().AddArray(named(speckle(120, "int32"), "pressure"))
        image.GetCellData().SetScalars(named(speckle(60, "float64"), "material"))
        image.GetCellData().GetScalars().SetComponentName(0, "kind")
    notes = core.vtkStringArray(name="notes")
    notes.InsertNextValue("SCALARS and POINT_DATA " * 5)
    image.GetFieldData().AddArray(notes)
    writer = legacy.vtkStructuredPointsWriter(file_name="in.vtk", file_type=2 if is_binary else 1)
    writer.SetInputData(image)
    writer.Write()


def read(name):
    reader = legacy.vtkStructuredPointsReader(file_name=name)
    reader.Update()
    image = reader.GetOutput()
    assert image.GetFieldData().GetAbstractArray("notes").GetValue(0).startswith("SCALARS")
    arrays = [
        data.GetArray(i)
        for data in (image.GetPointData(), image.GetCellData())
        for i in range(data.GetNumberOfArrays())
    ]
    return image, {array.GetName(): support.vtk_to_numpy(array) for array in arrays}


@pytest.mark.parametrize("is_binary", [False, True])
@pytest.mark.parametrize(("dtype", "channels"), [("int16", 1), ("float64", 2), ("int64", 1), ("uint8", 3)])
def test_all_arrays_keep_their_names(dtype, channels, is_binary):
    write(speckle((*SHAPE, channels), dtype), is_binary)
    succeed("median", "in.vtk", "out.vtk")
    (_, before), (_, after) = read("in.vtk"), read("out.vtk")
    pixels = before["my density"]
    before["my density"] = median(pixels.reshape(*SHAPE, -1), 1, 1, 1, 0).reshape(pixels.shape)
    assert list(after) == list(before) and len(after) == 4
    for name, values in before.items():
        assert_same(after[name], values)


@pytest.mark.parametrize("is_binary", [False, True])
def test_another_type_or_grid_keeps_the_name(is_binary):
    write(speckle(SHAPE), is_binary, has_others=False)
    succeed("resample", "in.vtk", "out.vtk", "--spacing", "0.25,1,2", "--type", "float32")
    image, arrays = read("out.vtk")
    assert (image.GetDimensions(), image.GetSpacing(), image.GetOrigin()) == ((12, 5, 4), (0.25, 1, 2), (1, 2, 3))
    assert_same(arrays["my density"][::2], speckle(SHAPE).ravel().astype("float32"))


def test_other_arrays_are_not_dropped_in_silence():
    write(speckle(SHAPE), True)
    refuse("resample", "in.vtk", "out.vtk", "--spacing", "0.7", saying="other arrays")
    warn("median", "in.vtk", "out.nrrd", saying="the arrays besides")
