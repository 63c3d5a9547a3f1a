find_package(CLI11 2.4 CONFIG REQUIRED)
find_package(Threads REQUIRED)

# The viewer and the Slicer modules are other fronts on this library.
add_library(CudaFiltersCommand SHARED
  Batch.cxx
  CommandLine.cxx
  Commands.cxx
  Exec.cxx
  FilterFile.cxx
  Installation.cxx
  Job.cxx
  Messages.cxx
  Overlap.cxx
  Request.cxx)
list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
target_compile_definitions(CudaFiltersCommand PRIVATE
  CUDAFILTERS_VERSION="${PROJECT_VERSION}" CUDAFILTERS_ARCHITECTURES="${architectures}"
  CUDAFILTERS_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
target_link_libraries(CudaFiltersCommand PUBLIC CudaFiltersFiles PRIVATE CLI11::CLI11 Threads::Threads)
target_compile_options(CudaFiltersCommand PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>) # Quicker to build; no pixel loops here.

add_executable(cudafilters main.cxx)
target_link_libraries(cudafilters PRIVATE CudaFiltersCommand)
install(TARGETS cudafilters CudaFiltersCommand)

add_executable(make-phantom MakePhantom.cxx)
target_link_libraries(make-phantom PRIVATE CudaFiltersFiles)
