cmake_minimum_required(VERSION 3.25)
project(CudaFiltersExamples LANGUAGES C CXX)

find_package(CudaFilters REQUIRED)

add_executable(denoise Denoise.cxx)
target_link_libraries(denoise PRIVATE CudaFilters::CudaFilters)

add_executable(factory Factory.cxx)
target_link_libraries(factory PRIVATE CudaFilters::Factory)
