# The build as an extension, against the Slicer build tree that Slicer_DIR names. It takes Slicer's ITK.
set(EXTENSION_HOMEPAGE "" CACHE STRING "The project's address")
set(EXTENSION_ICONURL "" CACHE STRING "The address of the extension's icon")
set(EXTENSION_SCREENSHOTURLS "" CACHE STRING "The address of Documentation/Preview.png")
set(EXTENSION_CATEGORY "Filtering")
set(EXTENSION_CONTRIBUTORS "ITKCudaFilters contributors")
set(EXTENSION_DESCRIPTION "Median, Gaussian blur and morphology on NVIDIA GPUs, with the same voxels as ITK's filters.")
set(EXTENSION_DEPENDS "NA")
set(EXTENSION_LICENSE_FILE ${PROJECT_SOURCE_DIR}/LICENSE)
set(EXTENSION_README_FILE ${PROJECT_SOURCE_DIR}/Documentation/Slicer.md)

find_package(Slicer REQUIRED)
include(${Slicer_USE_FILE})

set(CudaFilters_USE_VTK OFF CACHE BOOL "Slicer is the viewer")
set(CPACK_INSTALL_CMAKE_PROJECTS "${CMAKE_BINARY_DIR};${PROJECT_NAME};Slicer;/")
include(${Slicer_EXTENSION_GENERATE_CONFIG})
include(${Slicer_EXTENSION_CPACK})
