# The build within ITK's module system: under Modules/Remote, or against an ITK build tree.
set(CudaFilters_INCLUDE_DIRS ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/filters)
set(CudaFilters_LIBRARIES CudaFilters)
if(ITK_SOURCE_DIR)
  itk_module_impl()
else()
  list(APPEND CMAKE_MODULE_PATH ${ITK_CMAKE_DIR})
  include(ITKModuleExternal)
endif()

# ITK's macros set up this directory, and the library was declared in another.
get_directory_property(itk_include_directories INCLUDE_DIRECTORIES)
target_include_directories(CudaFilters SYSTEM PRIVATE ${itk_include_directories})
itk_module_link_dependencies()
itk_module_target(CudaFiltersDevice)
itk_module_target(CudaFilters)
cudafilters_install_headers(${CudaFilters_INSTALL_INCLUDE_DIR})
