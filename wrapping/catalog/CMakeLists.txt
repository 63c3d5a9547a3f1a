set(CudaFilters_PIXEL_TYPES "uint8_t;int8_t;uint16_t;int16_t;uint32_t;int32_t;uint64_t;int64_t;float;double"
  CACHE STRING "The pixel types of the CPU path and the factory. Each takes a minute or two to compile.")
option(CudaFilters_COMMON_TYPES_ONLY "Leave the rare ones out of CudaFilters_PIXEL_TYPES" OFF)
option(CudaFilters_QUICK_BUILD "Compile ITK's templates in a third of the time, for a slower CPU path" $ENV{CUDAFILTERS_QUICK_BUILD})

set(rare_types "^(int8|u?int64)_t$")
set(pixel_types ${CudaFilters_PIXEL_TYPES})
if(CudaFilters_COMMON_TYPES_ONLY)
  list(FILTER pixel_types EXCLUDE REGEX ${rare_types})
endif()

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

file(GLOB sources CONFIGURE_DEPENDS *.cxx cpu/*.cxx entries/*.cxx)
add_library(CudaFiltersCatalog SHARED ${sources})
target_link_libraries(CudaFiltersCatalog PUBLIC CudaFilters)
set_target_properties(CudaFiltersCatalog PROPERTIES EXPORT_NAME InternalCatalog)
cudafilters_build_quickly(CudaFiltersCatalog EXCEPT "/(AnyImage|Elements|Elementary|HostObjects|Survey)\\.cxx$")
cudafilters_build_by_folder(CudaFiltersCatalog)
install(TARGETS CudaFiltersCatalog EXPORT CudaFiltersTargets)

# The catalog loads these when it meets their type on the CPU. Whatever ships it must depend on CudaFiltersTypes.
add_custom_target(CudaFiltersTypes)
function(add_type_module source pixel dimension)
  string(REGEX REPLACE "_t$" "" type ${pixel})
  string(REPLACE float float32 type ${type})
  string(REPLACE double float64 type ${type})
  cmake_path(GET source STEM family)
  string(TOLOWER ${family}-${type}-${dimension}d module)

  cudafilters_compile_for_image(CudaFiltersObjects-${module} ${source} ${pixel} ${dimension})
  if(pixel MATCHES "${rare_types}|uint32") # The time to build counts for more than ITK's speed.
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

file(GLOB families CONFIGURE_DEPENDS cpu/families/*.cxx)
foreach(pixel IN LISTS pixel_types)
  foreach(dimension 2 3)
    foreach(family IN LISTS families)
      add_type_module(${family} ${pixel} ${dimension})
    endforeach()
  endforeach()
endforeach()
set(CudaFilters_TYPE_MODULES "${modules}" PARENT_SCOPE) # For cudafilters_bundle.
