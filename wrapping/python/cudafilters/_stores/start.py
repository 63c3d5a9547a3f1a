"""The command runs this file, with the Python that it finds. That may not have the package on its path."""

import os
import sys
from importlib.util import find_spec

if __name__ == "__main__":
    sys.path[0] = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    if missing := [name for name in ("distributed", "ome_zarr", "cryptography") if not find_spec(name)]:
        advice = "pip install 'itk-cudafilters[zarr]', or conda install ome-zarr cryptography"
        sys.exit(f"cudafilters: a Zarr store needs {missing[0]}, which {sys.executable} lacks; {advice}")
    from cudafilters._stores.command import main

    sys.exit(main(sys.argv[1:]))
