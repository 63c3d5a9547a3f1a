import os

import pytest

# Before the package loads, so that no test can pass by falling back.
os.environ["CUDAFILTERS_DEVICE"] = "gpu"

pytest.register_assert_rewrite("accelerated", "array_libraries", "arrays", "cases", "command", "itk_images", "volumes")


@pytest.fixture(autouse=True)
def in_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def itk_runs(monkeypatch):
    """The names of the filters of `itk` that have run on the GPU."""
    from cudafilters.accel._itk import filters

    names, original = [], filters.run_on_gpu

    def recorded(recipe, name, *others):
        outcome = original(recipe, name, *others)
        names.append(name)
        return outcome

    monkeypatch.setattr(filters, "run_on_gpu", recorded)
    return names


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """A build with only the common pixel types cannot finish a test that needs another one on the CPU."""
    try:
        return (yield)
    except ValueError as error:
        if "this build leaves out" in str(error):
            pytest.skip(str(error))
        raise
