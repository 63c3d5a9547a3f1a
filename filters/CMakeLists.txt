add_library(CudaFilters
  itkCudaChain.cxx
  itkCudaDerivativePlans.cxx
  itkCudaDiffusionPlans.cxx
  itkCudaFilterBase.cxx
  itkCudaLinearPlans.cxx
  itkCudaLink.cxx
  itkCudaResamplePlans.cxx
  itkCudaWork.cxx)
cudafilters_build_by_folder(CudaFilters)
add_library(CudaFilters::CudaFilters ALIAS CudaFilters)
target_include_directories(CudaFilters PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

target_link_libraries(CudaFilters PUBLIC CudaFiltersDevice)

function(cudafilters_install_headers destination)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/filters/ ${PROJECT_SOURCE_DIR}/cuda DESTINATION ${destination}
    COMPONENT Development FILES_MATCHING PATTERN "*.h" PATTERN "*.hxx")
endfunction()
