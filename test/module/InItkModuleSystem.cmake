itk_module_test()

# Every public header must compile with the modules that itk-module.cmake names.
file(GLOB includes RELATIVE ${CudaFilters_SOURCE_DIR}/filters CONFIGURE_DEPENDS ${CudaFilters_SOURCE_DIR}/filters/*.h)
list(TRANSFORM includes REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" includes ${includes})
file(CONFIGURE OUTPUT EveryHeader.cxx CONTENT "${includes}")

add_executable(CudaFiltersModuleTest module/ModuleTest.cxx ${CMAKE_CURRENT_BINARY_DIR}/EveryHeader.cxx)
target_link_libraries(CudaFiltersModuleTest ${CudaFilters-Test_LIBRARIES})
itk_add_test(NAME CudaFiltersModuleTest COMMAND CudaFiltersModuleTest)
set_tests_properties(CudaFiltersModuleTest PROPERTIES SKIP_RETURN_CODE 77)
