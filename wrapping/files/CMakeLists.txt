find_package(BZip2 REQUIRED)
find_package(Threads REQUIRED)
find_package(zlib-ng CONFIG REQUIRED)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_package(ITK CONFIG REQUIRED COMPONENTS ITKGDCM ITKJPEG ITKMetaIO ITKNIFTI ITKNrrdIO ITKPNG ITKTIFF
  ITKIOBMP ITKIOGDCM ITKIONIFTI ITKIOTransformInsightLegacy ITKIOTransformMatlab ITKIOVTK ITKIOXML)

# What knows no image library, and so loads quickly into a script.
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cxx)
set(byte_sources ${sources})
list(FILTER byte_sources INCLUDE REGEX "^bytes/|^(Names|TemporaryFolder|UncompressedCopy|formats/TextHeader)\\.")
list(REMOVE_ITEM byte_sources bytes/StoredPixels.cxx)
list(REMOVE_ITEM sources ${byte_sources})
add_library(CudaFiltersBytes SHARED ${byte_sources})
target_include_directories(CudaFiltersBytes SYSTEM PRIVATE ${ISAL_INCLUDE_DIR})
target_link_libraries(CudaFiltersBytes PUBLIC CudaFiltersCatalog
  PRIVATE ${ISAL_LIBRARY} BZip2::BZip2 Threads::Threads zlib-ng::zlib)

add_library(CudaFiltersFiles SHARED ${sources})
target_include_directories(CudaFiltersFiles SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(CudaFiltersFiles PUBLIC CudaFiltersBytes PRIVATE ${ITK_LIBRARIES})

set(hdf5_transforms ${CMAKE_SHARED_LIBRARY_PREFIX}ITKIOTransformHDF5-${ITK_VERSION_MAJOR}.${ITK_VERSION_MINOR}${CMAKE_SHARED_LIBRARY_SUFFIX}.1)
target_compile_definitions(CudaFiltersFiles PRIVATE CUDAFILTERS_HDF5_TRANSFORMS="${hdf5_transforms}")

foreach(target CudaFiltersBytes CudaFiltersFiles)
  cudafilters_build_quickly(${target} EXCEPT "ParallelInflater|Picks|Samples|Pixels")
  cudafilters_build_by_folder(${target})
  install(TARGETS ${target})
endforeach()
