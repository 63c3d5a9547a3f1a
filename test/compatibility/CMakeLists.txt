# Programs written against the release of commit 49223d6. They never change: a later release adds others.
cmake_minimum_required(VERSION 3.27)
project(CudaFiltersReleased LANGUAGES C CXX)

find_package(CudaFilters 0.1 REQUIRED OPTIONAL_COMPONENTS VTK)

add_executable(released Released.cxx)
target_link_libraries(released PRIVATE CudaFilters::CudaFilters CudaFilters::Factory)
if(CudaFilters_VTK_FOUND)
  add_executable(released-vtk ReleasedVtk.cxx)
  target_link_libraries(released-vtk PRIVATE CudaFilters::VTK)
endif()
