# ./run conda builds this with rattler-build.
package:
  name: itk-cudafilters
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script:
    env:
      CUDAARCHS: ${{ env.get("CUDAFILTERS_ARCHITECTURES", default="75-real;80-real;90-real;100-real;120") }}
      OPTIONS: ${{ env.get("CUDAFILTERS_CMAKE_OPTIONS", default="") }}
    content:
      - >-
        cmake -S . -B conda-build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCudaFilters_USE_VTK=OFF
        -DCudaFilters_BUILD_PYTHON=ON -DPython_EXECUTABLE="$PYTHON" -DCudaFilters_INSTALL_PYTHONDIR="${SP_DIR#$PREFIX/}"
        $OPTIONS
      - cmake --build conda-build --parallel "$CPU_COUNT" --target CudaFiltersInstalled
      - cmake --install conda-build

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ compiler("cuda") }}
    - ${{ stdlib("c") }}
    - cmake >=3.25
    - ninja
  host:
    - bzip2
    - cli11
    - cuda-cudart-static
    - cuda-version ${{ cuda_compiler_version }}.*
    - isa-l
    - libitk-devel 5.4.*
    - libjpeg-turbo
    - libpng
    - libtiff
    - nanobind >=2.5,<3
    - python
    - zlib-ng
  run:
    - numpy >=1.24
    - python
  # The CUDA runtime is linked in, so only NVIDIA's driver is needed.
  ignore_run_exports:
    by_name:
      - cuda-cudart
      - cuda-version

tests:
  - script:
      - cudafilters --version | grep -F "$PKG_VERSION"
      - python -c "import cudafilters, numpy; assert cudafilters.median(numpy.eye(9, dtype='uint32')).sum() == 2"

about:
  summary: ITK's filters on NVIDIA GPUs with the same pixels, also for unchanged programs
  license: Apache-2.0
  license_file: LICENSE
