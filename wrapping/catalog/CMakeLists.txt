set(CudaFilters_PIXEL_TYPES "uint8_t;int8_t;uint16_t;int16_t;uint32_t;int32_t;uint64_t;int64_t;float;double"
  CACHE STRING "The pixel types of the CPU path and the factory. Each takes a minute or two to compile.")
option(CudaFilters_COMMON_TYPES_ONLY "Leave the rare ones out of CudaFilters_PIXEL_TYPES, and compile the rest together" OFF)
option(CudaFilters_QUICK_BUILD "Compile ITK's templates in a third of the time, for a slower CPU path" $ENV{CUDAFILTERS_QUICK_BUILD})

set(rare_types "^(int8|u?int64)_t$")
set(pixel_types ${CudaFilters_PIXEL_TYPES})
if(CudaFilters_COMMON_TYPES_ONLY)
  list(FILTER pixel_types EXCLUDE REGEX "${rare_types}|^int32_t$")
endif()

# Types that are compiled together share half of the work, but a program then loads them all.
function(cudafilters_group_pixels result)
  if(CudaFilters_COMMON_TYPES_ONLY)
    list(JOIN ARGN , ARGN)
  endif()
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

# Compiles a source for a group of pixel types, as the object library CudaFiltersObjects-NAME. NAME is like masks-uint8-3d.
function(cudafilters_compile_for_images result source pixels dimension)
  cmake_path(GET source STEM name)
  string(TOLOWER ${name}-${pixels}-${dimension}d name)
  string(REPLACE float float32 name ${name})
  string(REPLACE double float64 name ${name})
  string(REPLACE _t "" name ${name})
  string(REPLACE , - name ${name})
  set(${result} ${name} PARENT_SCOPE)

  set(target CudaFiltersObjects-${name})
  add_library(${target} OBJECT ${source})
  target_link_libraries(${target} PRIVATE CudaFilters)
  target_compile_definitions(${target} PRIVATE CATALOG_PIXELS=${pixels} CATALOG_DIMENSION=${dimension})
  if(CudaFilters_QUICK_BUILD)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
  endif()
  # Not waiting for the kernels lets them and these build side by side.
  set_target_properties(${target} PROPERTIES OPTIMIZE_DEPENDENCIES ON EXPORT_COMPILE_COMMANDS OFF)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cxx cpu/*.cxx entries/*.cxx host/*.cxx)
add_library(CudaFiltersCatalog SHARED ${sources})
target_link_libraries(CudaFiltersCatalog PUBLIC CudaFilters)
set_target_properties(CudaFiltersCatalog PROPERTIES EXPORT_NAME InternalCatalog)
cudafilters_build_quickly(CudaFiltersCatalog EXCEPT "/(AnyImage|Elements|Elementary|host/.*|Survey)\\.cxx$")
cudafilters_build_by_folder(CudaFiltersCatalog)
install(TARGETS CudaFiltersCatalog EXPORT CudaFiltersTargets)

# The catalog loads these when it meets their type on the CPU. Whatever ships it must depend on CudaFiltersTypes.
add_custom_target(CudaFiltersTypes)
set(folder ${PROJECT_BINARY_DIR}/lib/cudafilters-types)
file(GLOB stale_modules ${folder}/*)
function(add_type_module source pixels dimension)
  cudafilters_compile_for_images(module ${source} ${pixels} ${dimension})
  if(pixels MATCHES "${rare_types}|^uint32_t$") # The time to build counts for more than ITK's speed.
    cudafilters_build_quickly(CudaFiltersObjects-${module})
  endif()
  add_library(CudaFilters-${module} MODULE $<TARGET_OBJECTS:CudaFiltersObjects-${module}>)
  target_link_libraries(CudaFilters-${module} PRIVATE CudaFiltersCatalog)
  set_target_properties(CudaFilters-${module} PROPERTIES PREFIX "" OUTPUT_NAME ${module} INSTALL_RPATH "$ORIGIN/.."
    LIBRARY_OUTPUT_DIRECTORY ${folder})
  install(TARGETS CudaFilters-${module} DESTINATION ${CMAKE_INSTALL_LIBDIR}/cudafilters-types)
  add_dependencies(CudaFiltersTypes CudaFilters-${module})
  list(REMOVE_ITEM stale_modules ${folder}/${module}${CMAKE_SHARED_MODULE_SUFFIX})
  set(stale_modules ${stale_modules} PARENT_SCOPE)
  set(modules "${modules} [[$<TARGET_FILE:CudaFilters-${module}>]]" PARENT_SCOPE)
endfunction()

file(GLOB families CONFIGURE_DEPENDS cpu/families/*.cxx)
cudafilters_group_pixels(groups ${pixel_types})
foreach(pixels IN LISTS groups)
  foreach(dimension 2 3)
    foreach(family IN LISTS families)
      add_type_module(${family} ${pixels} ${dimension})
    endforeach()
  endforeach()
endforeach()
if(stale_modules) # They are from other options, and would be loaded too.
  file(REMOVE ${stale_modules})
endif()
set(CudaFilters_TYPE_MODULES "${modules}" PARENT_SCOPE) # For cudafilters_bundle.
