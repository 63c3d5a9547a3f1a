find_package(CLI11 2.4 CONFIG REQUIRED)

add_executable(CudaFiltersCommand Benchmark.cxx CommandLine.cxx Commands.cxx Exec.cxx ImageInfo.cxx Options.cxx PairCommands.cxx)
set_target_properties(CudaFiltersCommand PROPERTIES OUTPUT_NAME cudafilters)
list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
target_compile_definitions(CudaFiltersCommand PRIVATE
  CUDAFILTERS_VERSION="${PROJECT_VERSION}" CUDAFILTERS_ARCHITECTURES="${architectures}")
target_link_libraries(CudaFiltersCommand PRIVATE CudaFiltersJobs CLI11::CLI11)
cudafilters_build_quickly(CudaFiltersCommand)
cudafilters_build_by_folder(CudaFiltersCommand)
install(TARGETS CudaFiltersCommand)

# The command with the filters for every pixel type.
add_custom_target(cudafilters)
add_dependencies(cudafilters CudaFiltersCommand CudaFiltersTypes)
