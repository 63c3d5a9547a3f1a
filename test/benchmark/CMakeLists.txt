find_package(CLI11 CONFIG REQUIRED)

add_executable(cudafilters-benchmark Workload.cxx main.cxx)
target_link_libraries(cudafilters-benchmark PRIVATE CudaFiltersFiles CLI11::CLI11)

add_test(NAME Benchmark.ChecksItsResults COMMAND ${on_device} any $<TARGET_FILE:cudafilters-benchmark> --runs 1
  2d-median-r2-u8@200x90 3d-gauss-s2-f32@40x30x20 3d-binary-ball5-u8@70x60x20 3d-chain-i16@40x30x20)
