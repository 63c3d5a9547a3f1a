import os

import pytest

# Before the package loads, so that no test can pass by falling back.
os.environ["CUDAFILTERS_DEVICE"] = "gpu"

pytest.register_assert_rewrite("accelerated", "array_libraries", "arrays", "cases", "command", "itk_images", "volumes")


@pytest.fixture(autouse=True)
def in_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """A build with only the common pixel types cannot finish a test that needs another one on the CPU."""
    try:
        return (yield)
    except ValueError as error:
        if "this build leaves out" in str(error):
            pytest.skip(str(error))
        raise
