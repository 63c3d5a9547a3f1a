add_library(CudaFiltersVTK SHARED vtkCudaImageBridge.cxx vtkCudaImageFilter.cxx)
add_library(CudaFilters::VTK ALIAS CudaFiltersVTK)
set_target_properties(CudaFiltersVTK PROPERTIES EXPORT_NAME VTK)
target_include_directories(CudaFiltersVTK PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(CudaFiltersVTK PUBLIC CudaFilters VTK::CommonDataModel VTK::CommonExecutionModel)

# An export of its own, so that only those who ask for this component need VTK.
install(TARGETS CudaFiltersVTK EXPORT CudaFiltersVTKTargets)
install(EXPORT CudaFiltersVTKTargets NAMESPACE CudaFilters:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/CudaFilters)
install(FILES vtkCudaImageBridge.h vtkCudaImageFilter.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/CudaFilters)
