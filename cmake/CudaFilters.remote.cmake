# For Modules/Remote in ITK's source. ITK then clones the module when Module_CudaFilters is on.
set(CudaFilters_GIT_REPOSITORY "" CACHE STRING "Where to clone ITKCudaFilters from")
set(CudaFilters_GIT_TAG origin/main CACHE STRING "The revision of ITKCudaFilters to build")
mark_as_advanced(CudaFilters_GIT_REPOSITORY CudaFilters_GIT_TAG)
if(Module_CudaFilters AND NOT CudaFilters_GIT_REPOSITORY)
  message(FATAL_ERROR "Module_CudaFilters needs CudaFilters_GIT_REPOSITORY, the address or path of its repository.")
endif()

itk_fetch_module(CudaFilters
  "ITK's median, morphology and smoothing filters on NVIDIA GPUs, with the same pixels. Needs ITK 5.4, CMake 3.25 and CUDA 12."
  MODULE_COMPLIANCE_LEVEL 2
  GIT_REPOSITORY "${CudaFilters_GIT_REPOSITORY}"
  GIT_TAG "${CudaFilters_GIT_TAG}"
)
