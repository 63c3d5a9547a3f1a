cmake_minimum_required(VERSION 3.25)
project(CudaFiltersExamples LANGUAGES C CXX)

find_package(CudaFilters REQUIRED)

add_executable(denoise Denoise.cxx)
target_link_libraries(denoise PRIVATE CudaFilters::CudaFilters)

add_executable(factory Factory.cxx)
target_link_libraries(factory PRIVATE CudaFilters::Factory)

if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.27) # As VTK 9.7 needs.
  find_package(CudaFilters OPTIONAL_COMPONENTS VTK)
endif()
if(CudaFilters_VTK_FOUND)
  find_package(ITK REQUIRED COMPONENTS ITKIONRRD)
  find_package(VTK REQUIRED COMPONENTS InteractionStyle IOImage RenderingOpenGL2 RenderingVolumeOpenGL2)
  add_executable(render-volume RenderVolume.cxx)
  target_link_libraries(render-volume PRIVATE CudaFilters::VTK ${ITK_LIBRARIES} ${VTK_LIBRARIES})
  vtk_module_autoinit(TARGETS render-volume MODULES ${VTK_LIBRARIES})
endif()
