add_executable(CudaFiltersGenerateNetworks rank/GenerateNetworks.cxx rank/NetworkBuilder.cxx)
target_include_directories(CudaFiltersGenerateNetworks PRIVATE ${PROJECT_SOURCE_DIR})
add_custom_command(OUTPUT MedianNetworks.cuh
  COMMAND CudaFiltersGenerateNetworks MedianNetworks.cuh
  DEPENDS CudaFiltersGenerateNetworks)
add_custom_target(CudaFiltersNetworks DEPENDS MedianNetworks.cuh)

# The emulated device in test/ builds these same sources.
add_library(CudaFiltersDevice SHARED
  rank/Network.cu
  linear/Correlate.cu
  linear/LongWindow.cu
  linear/Recursive.cu
  linear/Statistics.cu
  morphology/Arithmetic.cu
  morphology/Binary.cu
  morphology/Grayscale.cu
  morphology/TableProgram.cxx
  rank/Bisection.cu
  rank/Rank.cu
  rank/SortedTile.cu
  runtime/BlockPool.cxx
  runtime/Copy.cu
  runtime/Device.cu
  runtime/Element.cxx
  runtime/Executor.cu
  runtime/HostJob.cxx
  runtime/KernelTimes.cu
  runtime/Memory.cu
  runtime/Plan.cxx
  runtime/Queues.cu
  runtime/ResidentRun.cu
  runtime/Settings.cxx
  runtime/Stage.cxx
  runtime/System.cxx
  runtime/Transfer.cu
  runtime/View.cxx
  runtime/Wavefront.cxx)
add_dependencies(CudaFiltersDevice CudaFiltersNetworks)
target_include_directories(CudaFiltersDevice
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(CudaFiltersDevice PUBLIC cxx_std_17)
set_target_properties(CudaFiltersDevice PROPERTIES CUDA_RUNTIME_LIBRARY Static EXPORT_NAME Device
  EXPORT_COMPILE_COMMANDS OFF)

find_package(Threads REQUIRED)
target_link_libraries(CudaFiltersDevice PRIVATE Threads::Threads)

# Keep our copy of the CUDA runtime to ourselves, and stay loaded while our threads live.
target_link_options(CudaFiltersDevice PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL,-z,nodelete>")
