set(generator_sources rank/GenerateNetworks.cxx rank/NetworkBuilder.cxx)
add_executable(CudaFiltersGenerateNetworks ${generator_sources})
target_include_directories(CudaFiltersGenerateNetworks PRIVATE ${PROJECT_SOURCE_DIR})
add_custom_command(OUTPUT MedianNetworks.cuh
  COMMAND CudaFiltersGenerateNetworks MedianNetworks.cuh
  DEPENDS CudaFiltersGenerateNetworks)
add_custom_target(CudaFiltersNetworks DEPENDS MedianNetworks.cuh)

# The emulated device in test/ builds these same sources. The slowest comes first.
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cu *.cxx)
list(REMOVE_ITEM sources ${generator_sources} rank/Network.cu)
list(PREPEND sources rank/Network.cu)
set(CudaFilters_DEVICE_SOURCES ${sources} PARENT_SCOPE)
add_library(CudaFiltersDevice SHARED ${sources})
set_source_files_properties(rank/Network.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
cudafilters_build_by_folder(CudaFiltersDevice)
add_dependencies(CudaFiltersDevice CudaFiltersNetworks)
target_include_directories(CudaFiltersDevice
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(CudaFiltersDevice PUBLIC cxx_std_17)
set_target_properties(CudaFiltersDevice PROPERTIES CUDA_RUNTIME_LIBRARY Static EXPORT_NAME Device
  EXPORT_COMPILE_COMMANDS OFF)

find_package(Threads REQUIRED)
target_link_libraries(CudaFiltersDevice PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Keep our copy of the CUDA runtime to ourselves, and stay loaded while our threads live.
target_link_options(CudaFiltersDevice PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL,-z,nodelete>")
