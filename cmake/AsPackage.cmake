# The build against an installed ITK, which makes a CMake package of its own.
include(CMakePackageConfigHelpers)

target_include_directories(CudaFilters SYSTEM PUBLIC "$<BUILD_INTERFACE:${ITK_INCLUDE_DIRS}>")
target_link_libraries(CudaFilters PUBLIC "$<BUILD_INTERFACE:${ITK_LIBRARIES}>")

set(header_directory ${CMAKE_INSTALL_INCLUDEDIR}/CudaFilters)
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/CudaFilters)
cudafilters_install_headers(${header_directory})
install(TARGETS CudaFilters CudaFiltersDevice EXPORT CudaFiltersTargets INCLUDES DESTINATION ${header_directory})
install(EXPORT CudaFiltersTargets NAMESPACE CudaFilters:: DESTINATION ${package_directory})

configure_file(cmake/CudaFiltersConfig.cmake.in CudaFiltersConfig.cmake @ONLY)
write_basic_package_version_file(CudaFiltersConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/CudaFiltersConfig.cmake ${PROJECT_BINARY_DIR}/CudaFiltersConfigVersion.cmake
  DESTINATION ${package_directory})
