set(CudaFilters_PIXEL_TYPES "uint8_t;int8_t;uint16_t;int16_t;uint32_t;int32_t;uint64_t;int64_t;float;double"
  CACHE STRING "The pixel types of the command, the factory, Python and the tests. Each takes a minute or two to compile.")

option(CudaFilters_QUICK_BUILD "Compile ITK's templates in a third of the time, for a slower CPU path" $ENV{CUDAFILTERS_QUICK_BUILD})

# Adds an object library that compiles a source file for one image type.
function(cudafilters_compile_for_image name source pixel dimension)
  add_library(${name} OBJECT ${source})
  target_link_libraries(${name} PRIVATE CudaFilters)
  target_compile_definitions(${name} PRIVATE CATALOG_PIXEL=${pixel} CATALOG_DIMENSION=${dimension})
  if(CudaFilters_QUICK_BUILD)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
  endif()

  # Not waiting for the kernels lets them and these build side by side. One type is enough to lint, and one more for the filters of real pixels.
  set_target_properties(${name} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
  if(NOT name MATCHES "(-int16(_t)?|grey-float32)-3d$")
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endfunction()

add_library(CudaFiltersCatalog SHARED
  AnyImage.cxx
  Call.cxx
  Elements.cxx
  Errors.cxx
  Filter.cxx
  GreySteps.cxx
  HostObjects.cxx
  MaskSteps.cxx
  Modules.cxx
  Parameter.cxx
  Recipe.cxx
  Run.cxx
  Survey.cxx
  Table.cxx
  UserGaps.cxx
  UserRecipe.cxx
  entries/Diffusion.cxx
  entries/LabelObjects.cxx
  entries/LabelWindows.cxx
  entries/Linear.cxx
  entries/Morphology.cxx
  entries/Resample.cxx
  entries/ResampleGrids.cxx
  entries/Untyped.cxx)
target_link_libraries(CudaFiltersCatalog PUBLIC CudaFilters)
set_target_properties(CudaFiltersCatalog PROPERTIES EXPORT_NAME InternalCatalog)
cudafilters_build_quickly(CudaFiltersCatalog EXCEPT "AnyImage|Elements|HostObjects|Survey|Untyped")
cudafilters_build_by_folder(CudaFiltersCatalog)
install(TARGETS CudaFiltersCatalog EXPORT CudaFiltersTargets)

# The catalog loads these when it meets their type. Whatever ships it must depend on CudaFiltersTypes.
add_custom_target(CudaFiltersTypes)
function(add_type_module family header pixel dimension)
  string(REGEX REPLACE "_t$" "" type ${pixel})
  string(REPLACE float float32 type ${type})
  string(REPLACE double float64 type ${type})
  string(TOLOWER ${family}-${type}-${dimension}d module)
  cudafilters_compile_for_image(CudaFiltersObjects-${module} TypedCatalog.cxx ${pixel} ${dimension})
  target_compile_definitions(CudaFiltersObjects-${module} PRIVATE
    CATALOG_FAMILY=${family} CATALOG_HEADER="wrapping/catalog/entries/${header}")
  if(type MATCHES "^(int8|uint32|u?int64)$") # Rare, so the time to build counts for more than ITK's speed.
    cudafilters_build_quickly(CudaFiltersObjects-${module})
  endif()
  add_library(CudaFilters-${module} MODULE $<TARGET_OBJECTS:CudaFiltersObjects-${module}>)
  target_link_libraries(CudaFilters-${module} PRIVATE CudaFiltersCatalog)
  set_target_properties(CudaFilters-${module} PROPERTIES PREFIX "" OUTPUT_NAME ${module} INSTALL_RPATH "$ORIGIN/.."
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cudafilters-types)
  install(TARGETS CudaFilters-${module} DESTINATION ${CMAKE_INSTALL_LIBDIR}/cudafilters-types)
  add_dependencies(CudaFiltersTypes CudaFilters-${module})
  set(modules "${modules} [[$<TARGET_FILE:CudaFilters-${module}>]]" PARENT_SCOPE)
endfunction()

foreach(pixel IN LISTS CudaFilters_PIXEL_TYPES)
  foreach(dimension 2 3)
    add_type_module(Ranks Rank.h ${pixel} ${dimension})
    add_type_module(Neighborhoods Neighborhoods.h ${pixel} ${dimension})
    add_type_module(Masks Masks.h ${pixel} ${dimension})
    add_type_module(Grey Grey.h ${pixel} ${dimension})
  endforeach()
endforeach()
set(CudaFilters_TYPE_MODULES "${modules}" PARENT_SCOPE) # For cudafilters_bundle.
