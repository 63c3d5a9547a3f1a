find_package(CLI11 CONFIG REQUIRED)

add_executable(cudafilters-benchmark Workload.cxx main.cxx)
target_link_libraries(cudafilters-benchmark PRIVATE CudaFiltersPipeline CudaFiltersFiles CLI11::CLI11)

add_dependencies(cudafilters-benchmark CudaFiltersTypes)

add_test(NAME Benchmark.ChecksItsResults COMMAND ${on_device} any $<TARGET_FILE:cudafilters-benchmark> --runs 1
  2d-median-r2-u8@200x90 3d-gauss-s2-f32@40x30x20 3d-binary-ball5-u8@70x60x20 3d-chain-i16@40x30x20)

# NPP is a large download that only compare.py needs, so the environment leaves it out.
find_path(CudaFilters_NPP_DIR include/nppi.h HINTS ${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT} PATH_SUFFIXES targets/x86_64-linux
  DOC "The folder with NPP's include and lib folders, for the benchmark")
if(CudaFilters_NPP_DIR)
  find_package(CUDAToolkit REQUIRED)
  add_executable(cudafilters-npp NppPeer.cxx Workload.cxx)
  target_include_directories(cudafilters-npp SYSTEM PRIVATE ${CudaFilters_NPP_DIR}/include)
  target_link_directories(cudafilters-npp PRIVATE ${CudaFilters_NPP_DIR}/lib)
  target_link_libraries(cudafilters-npp PRIVATE CudaFiltersPipeline CudaFiltersFiles nppif_static nppim_static nppc_static
    $<TARGET_NAME_IF_EXISTS:CUDA::culibos> CUDA::cudart_static)
endif()
