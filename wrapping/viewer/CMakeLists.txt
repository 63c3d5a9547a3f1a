add_library(CudaFiltersViewer MODULE
  Canvas.cxx
  Comparison.cxx
  LiveFilter.cxx
  Module.cxx
  Planes.cxx
  Screen.cxx
  Shading.cxx
  Toolbar.cxx
  Window.cxx)
set(modules VTK::RenderingFreeType VTK::RenderingOpenGL2 VTK::RenderingUI)
target_link_libraries(CudaFiltersViewer PRIVATE CudaFiltersJobs ${modules})
vtk_module_autoinit(TARGETS CudaFiltersViewer MODULES ${modules})
cudafilters_build_quickly(CudaFiltersViewer EXCEPT "Canvas|Comparison|Shading")
cudafilters_build_by_folder(CudaFiltersViewer)
add_dependencies(CudaFiltersCommand CudaFiltersViewer)
install(TARGETS CudaFiltersViewer DESTINATION ${CMAKE_INSTALL_LIBDIR})
