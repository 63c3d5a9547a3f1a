# Everything that ./run needs to build, test and lint the project.
name: cudafilters
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libitk-devel=5.4.7
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-static
  - cxx-compiler
  - c-compiler
  - cmake>=3.29
  - ninja
  - ccache
  - cli11
  - vtk>=9.3
  - sqlite>=3.45 # VTK takes any, and an old one overwrites the library that Python uses.
  - mesalib
  - patchelf
  - gtest
  - libboost-devel
  - clang-19
  - clang-format=19
  - clang-tools=19
  - ruff
  - python=3.12
  - pip
  - nanobind
  - numpy
  - dask-core
  - distributed
  - zarr
  - simpleitk
  - pillow
  - tifffile
  - pytest
  - mypy
