set(CudaFilters_PIXEL_TYPES "uint8_t;int8_t;uint16_t;int16_t;uint32_t;int32_t;uint64_t;int64_t;float;double"
  CACHE STRING "The pixel types of the command, the factory, Python and the tests. Each takes about a minute to compile.")
list(JOIN CudaFilters_PIXEL_TYPES , pixel_list)

# Adds a source file to a library once for each dimension and each of the pixel types that follow.
function(cudafilters_compile_per_image library source)
  foreach(pixel IN LISTS ARGN)
    foreach(dimension 2 3)
      set(part ${library}_${pixel}_${dimension})
      add_library(${part} OBJECT ${source})
      target_link_libraries(${part} PRIVATE CudaFilters)
      target_compile_definitions(${part} PRIVATE CATALOG_PIXEL=${pixel} CATALOG_DIMENSION=${dimension})
      target_sources(${library} PRIVATE $<TARGET_OBJECTS:${part}>)

      # Not waiting for the kernels lets them and these build side by side. One part is enough to lint.
      set_target_properties(${part} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
      if(linted_part)
        set_target_properties(${part} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
      endif()
      set(linted_part ${part})
    endforeach()
  endforeach()
endfunction()

add_library(CudaFiltersCatalog SHARED AnyImage.cxx FilterSettings.cxx Options.cxx Pipeline.cxx)
target_link_libraries(CudaFiltersCatalog PUBLIC CudaFilters)
set_source_files_properties(Pipeline.cxx PROPERTIES COMPILE_DEFINITIONS CATALOG_PIXELS=${pixel_list})
cudafilters_compile_per_image(CudaFiltersCatalog TypedCatalog.cxx ${CudaFilters_PIXEL_TYPES})

set_target_properties(CudaFiltersCatalog PROPERTIES EXPORT_NAME InternalCatalog)
install(TARGETS CudaFiltersCatalog EXPORT CudaFiltersTargets)
