import os

import pytest

# Before the package loads, so that no test can pass by falling back.
os.environ["CUDAFILTERS_DEVICE"] = "gpu"

pytest.register_assert_rewrite("accelerated", "arrays", "cases", "command", "volumes")


@pytest.fixture(autouse=True)
def in_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
