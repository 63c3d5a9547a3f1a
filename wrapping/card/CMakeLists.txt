# The catalog looks for it beside itself.
add_executable(cudafilters-card Main.cxx)
target_link_libraries(cudafilters-card PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(cudafilters-card PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(CudaFiltersTypes cudafilters-card)
install(TARGETS cudafilters-card DESTINATION ${CMAKE_INSTALL_LIBDIR})
set(CudaFilters_HELPERS "[[$<TARGET_FILE:cudafilters-card>]]" PARENT_SCOPE) # For cudafilters_bundle.
