find_package(CLI11 2.4 CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(ITK CONFIG REQUIRED COMPONENTS
  ITKIOBMP ITKIOGDCM ITKIOJPEG ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG ITKIOTIFF ITKIOVTK)

add_library(CudaFiltersFiles STATIC ImageFile.cxx Messages.cxx)
target_include_directories(CudaFiltersFiles SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(CudaFiltersFiles PUBLIC CudaFiltersCatalog PRIVATE ${ITK_LIBRARIES})

list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
add_executable(cudafilters Commands.cxx Exec.cxx Request.cxx main.cxx)
target_compile_definitions(cudafilters PRIVATE
  CUDAFILTERS_VERSION="${PROJECT_VERSION}" CUDAFILTERS_ARCHITECTURES="${architectures}"
  CUDAFILTERS_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
target_link_libraries(cudafilters PRIVATE CudaFiltersFiles CLI11::CLI11 Threads::Threads)
install(TARGETS cudafilters)

add_executable(make-phantom MakePhantom.cxx)
target_link_libraries(make-phantom PRIVATE CudaFiltersFiles)
