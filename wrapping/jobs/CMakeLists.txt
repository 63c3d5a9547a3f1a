find_package(Threads REQUIRED)

# From files to files. The command, the viewer and the Slicer modules are fronts on this library.
add_library(CudaFiltersJobs SHARED
  Batch.cxx
  FileRecipe.cxx
  FilterFile.cxx
  FilterFiles.cxx
  FilterVolumes.cxx
  Installation.cxx
  MaskFile.cxx
  Messages.cxx
  RegistrationJob.cxx
  Regridding.cxx
  Request.cxx
  Stores.cxx
  TableJob.cxx
  TableText.cxx)
target_compile_definitions(CudaFiltersJobs PRIVATE CUDAFILTERS_LIBDIR="${CMAKE_INSTALL_LIBDIR}"
  CUDAFILTERS_PYTHONDIR="${CudaFilters_INSTALL_PYTHONDIR}")
target_link_libraries(CudaFiltersJobs PUBLIC CudaFiltersFiles PRIVATE Threads::Threads)
cudafilters_build_quickly(CudaFiltersJobs)
cudafilters_build_by_folder(CudaFiltersJobs)
install(TARGETS CudaFiltersJobs)
