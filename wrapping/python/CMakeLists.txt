find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The build tree holds a package that works in place: links to the sources, beside the module and its stub.
set(package ${PROJECT_BINARY_DIR}/python/cudafilters)
file(GLOB_RECURSE links ${package}/*.py)
file(REMOVE ${package}/py.typed ${links}) # A source may have gone.
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cudafilters CONFIGURE_DEPENDS cudafilters/*.py)
foreach(source IN LISTS sources ITEMS py.typed)
  cmake_path(GET source PARENT_PATH folder)
  file(MAKE_DIRECTORY ${package}/${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cudafilters/${source} ${package}/${source} SYMBOLIC COPY_ON_ERROR)
endforeach()

set(native_sources Arguments.cxx Device.cxx Files.cxx Interpreter.cxx Module.cxx Recipes.cxx Runs.cxx Table.cxx)
function(complete_extension target)
  cudafilters_build_by_folder(${target})
  target_link_libraries(${target} PRIVATE CudaFiltersBytes)
  target_compile_definitions(${target} PRIVATE CUDAFILTERS_VERSION="${PROJECT_VERSION}")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
  set(extensions "${extensions} [[$<TARGET_FILE:${target}>]]" PARENT_SCOPE)
endfunction()

nanobind_add_module(CudaFiltersNative STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN cudafilters ${native_sources})
complete_extension(CudaFiltersNative)
nanobind_add_stub(CudaFiltersPythonPackage MODULE _native OUTPUT ${package}/_native.pyi PYTHON_PATH ${package}
  DEPENDS CudaFiltersNative)
add_dependencies(CudaFiltersPythonPackage CudaFiltersTypes)

# nanobind's stable ABI begins with Python 3.12. Each older version picks an extension of its own by the file's name.
set(CudaFilters_OLDER_PYTHONS "" CACHE STRING "Folders of headers, such as include/python3.10, that get an extension too")
foreach(headers IN LISTS CudaFilters_OLDER_PYTHONS)
  string(REGEX REPLACE ".*3\\.([0-9]+)$" "3\\1" version ${headers})
  set(target CudaFiltersNative${version})
  add_library(${target} MODULE ${native_sources} ${NB_DIR}/src/nb_combined.cpp)
  target_include_directories(${target} SYSTEM BEFORE PRIVATE ${headers} ${NB_DIR}/include ${NB_DIR}/ext/robin_map/include)
  target_compile_definitions(${target} PRIVATE NB_DOMAIN=cudafilters NB_COMPACT_ASSERTIONS)
  target_compile_options(${target} PRIVATE -Os -fno-strict-aliasing -w)
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX .cpython-${version}-${CMAKE_SYSTEM_PROCESSOR}-linux-gnu.so
    CXX_VISIBILITY_PRESET hidden)
  complete_extension(${target})
  add_dependencies(CudaFiltersPythonPackage ${target})
endforeach()

function(install_sources folder)
  install(DIRECTORY cudafilters DESTINATION ${folder} ${ARGN} PATTERN __pycache__ EXCLUDE)
  install(FILES _cudafilters_itk.py cudafilters_itk.pth DESTINATION ${folder} ${ARGN})
  install(FILES ${package}/_native.pyi DESTINATION ${folder}/cudafilters ${ARGN})
endfunction()

if(CudaFilters_INSTALL_PYTHONDIR)
  install_sources(${CudaFilters_INSTALL_PYTHONDIR})
  file(RELATIVE_PATH way /${CudaFilters_INSTALL_PYTHONDIR}/cudafilters /${CMAKE_INSTALL_LIBDIR})
  set_target_properties(CudaFiltersNative PROPERTIES INSTALL_RPATH $ORIGIN/${way})
  install(TARGETS CudaFiltersNative DESTINATION ${CudaFilters_INSTALL_PYTHONDIR}/cudafilters)
endif()

# A wheel is this component alone.
if(TARGET CudaFiltersCommand)
  set(command "[[$<TARGET_FILE:CudaFiltersCommand>]]")
endif()
install_sources(. COMPONENT Wheel EXCLUDE_FROM_ALL)
install(CODE "
  include([[${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake]])
  cudafilters_bundle(\"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/cudafilters\"
    PROGRAMS ${command} PROGRAMS_IN bin EXTENSIONS ${extensions} EXTENSIONS_IN . PYTHON [[${Python_EXECUTABLE}]]
    TYPES ${CudaFilters_TYPE_MODULES} HELPERS ${CudaFilters_HELPERS})"
  COMPONENT Wheel EXCLUDE_FROM_ALL)
