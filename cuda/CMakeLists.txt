add_executable(CudaFiltersGenerateNetworks rank/GenerateNetworks.cxx rank/NetworkBuilder.cxx)
target_include_directories(CudaFiltersGenerateNetworks PRIVATE ${PROJECT_SOURCE_DIR})
add_custom_command(OUTPUT MedianNetworks.cuh
  COMMAND CudaFiltersGenerateNetworks MedianNetworks.cuh
  DEPENDS CudaFiltersGenerateNetworks)
add_custom_target(CudaFiltersNetworks DEPENDS MedianNetworks.cuh)

# The emulated device in test/ builds these same sources. The slowest comes first.
add_library(CudaFiltersDevice SHARED
  rank/Network.cu
  core/Element.cxx
  core/Tuning.cxx
  core/View.cxx
  derivative/Derivatives.cu
  derivative/Objectness.cu
  diffusion/Bilateral.cu
  diffusion/Diffusion.cu
  diffusion/MeanGradient.cu
  exact/Libm.cu
  executor/Executor.cu
  executor/Findings.cu
  executor/KernelTimes.cu
  executor/ResidentRun.cu
  executor/TileRun.cu
  executor/Transfer.cu
  flood/RealReconstruction.cu
  flood/Reconstruction.cu
  flood/Rounds.cu
  flood/TileFlood.cu
  flood/Watershed.cu
  labels/Bits.cu
  labels/Components.cu
  labels/Contour.cu
  labels/Distance.cu
  labels/Extrema.cu
  labels/Islands.cu
  labels/LabelHoles.cu
  labels/LabelWindows.cu
  labels/Marked.cu
  labels/Otsu.cu
  labels/Relabel.cu
  labels/Runs.cu
  linear/Correlate.cu
  linear/LongWindow.cu
  linear/Recursive.cu
  linear/Statistics.cu
  morphology/Arithmetic.cu
  morphology/Binary.cu
  morphology/Grayscale.cu
  morphology/TableProgram.cxx
  pixel/Copy.cu
  pixel/Fold.cu
  pixel/Gaps.cu
  pixel/Pointwise.cu
  plan/Graph.cxx
  plan/Plan.cxx
  plan/Schedule.cxx
  plan/Stage.cxx
  plan/Wavefront.cxx
  rank/Bisection.cu
  rank/Rank.cu
  rank/SortedBands.cu
  rank/SortedTile.cu
  resample/Resample.cu
  resample/SplineCoefficients.cu
  runtime/BackgroundWork.cxx
  runtime/BlockPool.cxx
  runtime/Calls.cu
  runtime/CardProcess.cxx
  runtime/Device.cu
  runtime/Memory.cu
  runtime/Queues.cu
  runtime/Settings.cxx
  runtime/SystemConsole.cxx
  runtime/SystemFiles.cxx
  runtime/SystemMemory.cxx
  runtime/SystemProcess.cxx
  runtime/SystemSignals.cxx)
cudafilters_build_by_folder(CudaFiltersDevice)
set_source_files_properties(rank/Network.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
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
