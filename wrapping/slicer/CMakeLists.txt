find_package(ITK CONFIG REQUIRED COMPONENTS ITKIOXML)
add_library(CudaFiltersSlicerModule STATIC EXCLUDE_FROM_ALL Module.cxx)
target_include_directories(CudaFiltersSlicerModule SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
cudafilters_build_quickly(CudaFiltersSlicerModule)
target_link_libraries(CudaFiltersSlicerModule PUBLIC CudaFiltersJobs PRIVATE ${ITK_LIBRARIES})

add_custom_target(CudaFiltersSlicer)
add_dependencies(CudaFiltersSlicer CudaFiltersTypes)
file(READ DeviceParameters.xml device_parameters)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS DeviceParameters.xml)
foreach(module CudaMedian CudaGaussianBlur CudaGrayscaleMorphology CudaBinaryMorphology
    CudaMargin CudaIslands CudaFillHoles CudaSmoothLabels CudaSplit CudaWatershed
    CudaGradientDiffusion CudaCurvatureDiffusion CudaResample)
  configure_file(${module}.xml ${module}.xml @ONLY)
  file(READ ${CMAKE_CURRENT_BINARY_DIR}/${module}.xml description)
  configure_file(main.cxx.in ${module}Main.cxx @ONLY)
  add_executable(${module} ${module}.cxx ${CMAKE_CURRENT_BINARY_DIR}/${module}Main.cxx)
  target_link_libraries(${module} PRIVATE CudaFiltersSlicerModule)
  set_target_properties(${module} PROPERTIES UNITY_BUILD ON)
  cudafilters_build_quickly(${module})
  add_dependencies(CudaFiltersSlicer ${module})
  list(APPEND descriptions ${CMAKE_CURRENT_BINARY_DIR}/${module}.xml)
  string(APPEND programs " [[$<TARGET_FILE:${module}>]]")
endforeach()

# The folder for Slicer's "Additional module paths" is this component alone.
if(NOT Slicer_INSTALL_CLIMODULES_BIN_DIR)
  set(Slicer_INSTALL_CLIMODULES_BIN_DIR .)
endif()
install(FILES ${descriptions} DESTINATION ${Slicer_INSTALL_CLIMODULES_BIN_DIR} COMPONENT Slicer EXCLUDE_FROM_ALL)
if(CudaFilters_BUILD_PYTHON)
  add_dependencies(CudaFiltersSlicer CudaFiltersNative)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(extension "EXTENSIONS [[$<TARGET_FILE:CudaFiltersNative>]] EXTENSIONS_IN python/cudafilters PYTHON [[${Python_EXECUTABLE}]]")
  install(FILES CudaSegmentEditor.py DESTINATION ${Slicer_INSTALL_CLIMODULES_BIN_DIR} COMPONENT Slicer EXCLUDE_FROM_ALL)
  cmake_path(SET packages NORMALIZE ${Slicer_INSTALL_CLIMODULES_BIN_DIR}/python)
  install(DIRECTORY ../python/cudafilters DESTINATION ${packages}
    COMPONENT Slicer EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
endif()
install(CODE "
  include([[${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake]])
  cudafilters_bundle(\"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${Slicer_INSTALL_CLIMODULES_BIN_DIR}\"
    PROGRAMS ${programs} PROGRAMS_IN . ${extension} TYPES ${CudaFilters_TYPE_MODULES})"
  COMPONENT Slicer EXCLUDE_FROM_ALL)
