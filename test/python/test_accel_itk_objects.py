"""itk's filter objects under the accelerator behave as they do without it."""

import gzip
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from itk_images import accelerator, assert_identical, image_of, itk, pixels, same

import cudafilters as cf

SHORT = image_of("int16")
Short = type(SHORT)


def make_pipeline():
    shift = itk.ShiftScaleImageFilter.New(SHORT, Shift=-30)
    median = itk.MedianImageFilter[Short, Short].New(shift, Radius=1)
    absolute = itk.AbsImageFilter.New(median)
    return [shift, median, absolute, itk.MeanImageFilter.New(absolute)]


@pytest.mark.parametrize(
    "update",
    [
        lambda last: last.Update(),
        lambda last: last.UpdateLargestPossibleRegion(),
        lambda last: last.GetOutput().Update(),
        lambda last: itk.ImageFileWriter.New(last, FileName="out.nrrd").Update(),
        lambda last: itk.ImageFileWriter.New(last, FileName="out.nrrd").Write(),
        lambda last: itk.imwrite(last.GetOutput(), "out.nrrd"),
        lambda last: itk.StatisticsImageFilter.New(last).Update(),
        lambda last: itk.SubtractImageFilter.New(SHORT, last).Update(),
        lambda last: itk.abs_image_filter(last),
    ],
)
def test_any_update_reaches_the_middle_of_a_pipeline(itk_runs, update):
    def scenario():
        filters = make_pipeline()
        update(filters[-1])
        return [pixels(each.GetOutput()) for each in filters]

    same(scenario)
    assert itk_runs == ["Median", "Mean"]


def test_only_a_change_runs_a_filter_again(itk_runs):
    def scenario():
        shift, median, _, mean = filters = make_pipeline()
        events, results = [], []
        for number, each in enumerate(filters):
            each.AddObserver(itk.StartEvent(), lambda number=number: events.append(number))
        for change in (None, None, lambda: mean.SetRadius(2), lambda: median.SetRadius(2), lambda: shift.SetShift(4)):
            change and change()
            mean.Update()
            results.append(pixels(mean.GetOutput()))
        return events, results

    same(scenario)
    assert itk_runs == ["Median", "Mean", "Mean", "Median", "Mean", "Median", "Mean"]


def test_observers_see_the_start_the_progress_and_the_result(itk_runs):
    def scenario():
        median, seen, shares = itk.MedianImageFilter.New(SHORT), [], []
        median.AddObserver(itk.StartEvent(), lambda: seen.append("start"))
        median.AddObserver(itk.ProgressEvent(), lambda: shares.append(median.GetProgress()))
        median.AddObserver(itk.EndEvent(), lambda: seen.append(pixels(median.GetOutput())))
        median.Update()
        median.RemoveAllObservers()
        return seen, shares[0] < 0.5, round(shares[-1], 1)

    same(scenario)
    assert itk_runs == ["Median"]


def test_an_observer_can_abort(itk_runs):
    with accelerator():
        median = itk.MedianImageFilter.New(SHORT, NumberOfWorkUnits=1)  # Many might end before ITK looks.
        median.AddObserver(itk.ProgressEvent(), median.AbortGenerateDataOn)
        with pytest.raises(RuntimeError, match="(?i)abort"):
            median.Update()
        median.RemoveAllObservers()
        median.Update()
    assert itk_runs == ["Median"]
    assert_identical(median.GetOutput(), itk.median_image_filter(SHORT))


def test_getters_follow_the_last_run_wherever_it_was(itk_runs):
    def scenario():
        relabel, answers = itk.RelabelComponentImageFilter.New(SHORT), []
        for change in (lambda: None, lambda: relabel.SetMinimumObjectSize(9), relabel.DebugOn):
            change()
            relabel.SetMinimumObjectSize(relabel.GetMinimumObjectSize() + 1)
            relabel.Update()
            other = itk.down_cast(relabel.GetOutput().GetSource())
            answers += [other.GetNumberOfObjects(), [other.GetSizeOfObjectInPixels(each) for each in (0, 1, 2, 999)]]
        return answers

    same(scenario)
    assert itk_runs == ["RelabelComponent"] * 2


def test_getters_outlast_a_disconnected_output(itk_runs):
    def scenario():
        relabel, answers = itk.RelabelComponentImageFilter.New(SHORT), []
        for change in (lambda: None, relabel.DebugOn):
            change()
            relabel.SetMinimumObjectSize(relabel.GetMinimumObjectSize() + 4)
            relabel.Update()
            relabel.GetOutput().DisconnectPipeline()
            answers += [relabel.GetNumberOfObjects()]
        assert answers[0] > answers[1] > 0
        return answers

    same(scenario)
    assert itk_runs == ["RelabelComponent"]


def test_seeds_add_up(itk_runs):
    def scenario():
        grow, results = itk.ConnectedThresholdImageFilter.New(SHORT, Lower=0, Upper=40), []
        first, second = ([int(each) for each in at[::-1]] for at in np.argwhere(np.asarray(SHORT) < 40)[[0, -1]])
        for change in (
            lambda: grow.AddSeed(first),
            lambda: grow.AddSeed(itk.Index[3](second)),
            lambda: grow.SetSeed(second),
            grow.ClearSeeds,
        ):
            change()
            grow.Update()
            results.append(pixels(grow.GetOutput()))
            if len(results) < 3:
                grow.GetOutput().ReleaseData()
        return results

    same(scenario)
    assert len(itk_runs) == 3 and "keeps the regions" in cf.last_run().detail


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: itk.GrayscaleDilateImageFilter.New(SHORT, Algorithm=0), "SetAlgorithm"),
        (lambda: itk.LabelContourImageFilter.New(image_of("int16"), InPlace=True), "in place"),
    ],
)
def test_what_only_itk_can_follow_stays_there(make, reason):
    same(lambda: pixels(make().__internal_call__()))
    assert not cf.last_run().ran_on_gpu and reason in cf.last_run().detail


@pytest.mark.parametrize(
    "make",
    [
        lambda median: itk.StreamingImageFilter.New(median, NumberOfStreamDivisions=3),
        lambda median: itk.ImageFileWriter.New(median, FileName="out.mha", NumberOfStreamDivisions=3),
        lambda median: itk.RegionOfInterestImageFilter.New(median, RegionOfInterest=itk.ImageRegion[3]([4, 4, 4])),
    ],
)
def test_a_pipeline_that_asks_for_parts_computes_only_parts(make):
    def scenario():
        median = itk.MedianImageFilter.New(SHORT)
        make(median).Update()
        return list(median.GetOutput().GetBufferedRegion().GetSize())

    same(scenario)
    assert not cf.last_run().ran_on_gpu and re.search("streamed|a part", cf.last_run().detail)


def test_an_image_that_itk_would_release_stays_on_the_device(itk_runs):
    def scenario():
        median = itk.MedianImageFilter.New(SHORT, ReleaseDataFlag=True)
        threshold = itk.BinaryThresholdImageFilter.New(median, LowerThreshold=60, InsideValue=1, ReleaseDataFlag=True)
        components = itk.ConnectedComponentImageFilter.New(threshold)
        components.Update()
        components.Update()
        seen = [components.GetObjectCount(), *(pixels(each.GetOutput()) for each in (median, threshold, components))]
        reports.append(cf.last_run())
        median.Update()
        return seen, pixels(median.GetOutput())

    reports = []
    same(scenario)
    assert itk_runs == ["Chain", "Median"]
    assert reports[-1].uploaded_bytes == np.asarray(SHORT).nbytes


def test_a_hidden_image_that_might_upset_itk_is_looked_at(itk_runs):
    def scenario():
        mean = itk.MeanImageFilter.New(image_of("float32"), ReleaseDataFlag=True)
        return pixels(itk.median_image_filter(mean))

    same(scenario)
    assert itk_runs == ["Mean", "Median"]


def test_errors_are_itks(itk_runs):
    with accelerator():
        reader = itk.ImageFileReader[Short].New(FileName="missing.nrrd")
        with pytest.raises(RuntimeError, match="missing.nrrd"):
            itk.MedianImageFilter.New(reader).Update()
        with pytest.raises(RuntimeError, match="required but not set"):
            itk.MedianImageFilter[Short, Short].New().Update()
    assert itk_runs == []


SCRIPT = """
import itk, sys
Image = itk.Image[itk.F, 3]
reader = itk.ImageFileReader[Image].New(FileName=sys.argv[1])
mean = itk.MeanImageFilter.New(reader, Radius=0)
absolute = itk.AbsImageFilter.New(mean)
writer = itk.ImageFileWriter.New(absolute, FileName=sys.argv[2], UseCompression=True)
writer.Update()
time = mean.GetOutput().GetUpdateMTime()
absolute.Update()
assert mean.GetOutput().GetUpdateMTime()  == time
assert writer.GetFileName() == sys.argv[2] and writer.GetUseCompression()
"""


@pytest.mark.parametrize("ending", ["nii.gz", "nrrd", "mha"])
def test_compressed_files_and_the_profile(ending):
    itk.imwrite(image_of("int16", (70, 90, 110)), f"in.{ending}", compression=True)
    Path("script.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "cudafilters.accel", "--profile", "script.py", f"in.{ending}", f"out.{ending}"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    for row in (
        "ImageFileReader .* our decompression",
        "Mean .* gpu",
        "Abs .* no such",
        "ImageFileWriter .* our compression",
    ):
        assert re.search(f"script.py:8 +{row}", result.stderr), result.stderr

    itk.imwrite(itk.imread(f"in.{ending}", itk.F), f"expected.{ending}", compression=True)
    assert_identical(itk.imread(f"out.{ending}"), itk.imread(f"expected.{ending}"))
    if ending == "nii.gz":
        assert gzip.decompress(Path("out.nii.gz").read_bytes()) == gzip.decompress(Path("expected.nii.gz").read_bytes())
