find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The build tree holds a package that works in place: links to the sources, beside the module and its stub.
set(package ${PROJECT_BINARY_DIR}/python/cudafilters)
file(MAKE_DIRECTORY ${package})
file(GLOB links ${package}/*.py)
file(REMOVE ${package}/py.typed ${links}) # A source may have gone.
file(GLOB sources CONFIGURE_DEPENDS cudafilters/*.py cudafilters/py.typed)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()

nanobind_add_module(CudaFiltersNative STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN cudafilters
  Arguments.cxx Interpreter.cxx Job.cxx Module.cxx)
cudafilters_build_by_folder(CudaFiltersNative)
target_link_libraries(CudaFiltersNative PRIVATE CudaFiltersCatalog)
target_compile_definitions(CudaFiltersNative PRIVATE CUDAFILTERS_VERSION="${PROJECT_VERSION}")
set_target_properties(CudaFiltersNative PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
nanobind_add_stub(CudaFiltersPythonPackage MODULE _native OUTPUT ${package}/_native.pyi PYTHON_PATH ${package}
  DEPENDS CudaFiltersNative)
add_dependencies(CudaFiltersPythonPackage CudaFiltersTypes)

# A wheel is this component alone.
install(FILES ${sources} ${package}/_native.pyi DESTINATION cudafilters COMPONENT Wheel EXCLUDE_FROM_ALL)
install(CODE "
  include([[${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake]])
  cudafilters_bundle(\"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/cudafilters\" [[$<TARGET_FILE:CudaFiltersNative>]]
    TYPES ${CudaFilters_TYPE_MODULES})"
  COMPONENT Wheel EXCLUDE_FROM_ALL)
