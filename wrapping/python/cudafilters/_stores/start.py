"""The command runs this file, with the Python that it finds. That may not have the package on its path."""

import os
import sys

if __name__ == "__main__":
    sys.path[0] = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    try:
        from cudafilters._stores.command import main
    except ImportError as error:
        advice = "pip install 'itk-cudafilters[zarr]', or conda install ome-zarr cryptography"
        sys.exit(f"cudafilters: a Zarr store needs more Python packages in {sys.executable} ({error}); {advice}")
    sys.exit(main(sys.argv[1:]))
