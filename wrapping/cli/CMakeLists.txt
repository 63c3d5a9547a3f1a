find_package(CLI11 2.4 CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(ITK CONFIG REQUIRED COMPONENTS ITKGDCM ITKNIFTI ITKTIFF ITKZLIB
  ITKIOBMP ITKIOGDCM ITKIOJPEG ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG ITKIOTIFF ITKIOVTK)

# The viewer and the Slicer modules are other fronts on this library.
add_library(CudaFiltersCommand SHARED
  Batch.cxx
  CommandLine.cxx
  Commands.cxx
  Exec.cxx
  FilterFile.cxx
  Installation.cxx
  Job.cxx
  Messages.cxx
  Request.cxx
  files/Completeness.cxx
  files/DicomFolder.cxx
  files/Formats.cxx
  files/ImageFile.cxx
  files/ImageReader.cxx
  files/ImageWriter.cxx
  files/TemporaryFolder.cxx
  files/Tiff.cxx)
list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
target_compile_definitions(CudaFiltersCommand PRIVATE
  CUDAFILTERS_VERSION="${PROJECT_VERSION}" CUDAFILTERS_ARCHITECTURES="${architectures}"
  CUDAFILTERS_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
target_include_directories(CudaFiltersCommand SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(CudaFiltersCommand PUBLIC CudaFiltersCatalog ${ITK_LIBRARIES} PRIVATE CLI11::CLI11 Threads::Threads)
target_compile_options(CudaFiltersCommand PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>) # Quicker to build; no pixel loops here.

add_executable(cudafilters main.cxx)
target_link_libraries(cudafilters PRIVATE CudaFiltersCommand)
install(TARGETS cudafilters CudaFiltersCommand)

add_executable(make-phantom MakePhantom.cxx)
target_link_libraries(make-phantom PRIVATE CudaFiltersCommand)
