import os

# Before the package loads, so that no test can pass by falling back.
os.environ["CUDAFILTERS_DEVICE"] = "gpu"
