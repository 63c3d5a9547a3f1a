# A project that is built for its own processor, and has not heard of fused multiply-add.
cmake_minimum_required(VERSION 3.25)
project(CudaFiltersNative LANGUAGES C CXX)

find_package(CudaFilters REQUIRED)

add_executable(native Native.cxx)
target_compile_options(native PRIVATE -O2 -march=native)
target_link_libraries(native PRIVATE CudaFilters::CudaFilters)
