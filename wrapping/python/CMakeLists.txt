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

set(sources_native Arguments.cxx ArrayMemory.cxx Chunks.cxx Device.cxx Files.cxx Intercept.cxx Interpreter.cxx Module.cxx
  Pairs.cxx Recipes.cxx Runs.cxx StepRuns.cxx Steps.cxx Table.cxx)
set(library_native CudaFiltersBytes)
set(sources_formats formats/Module.cxx)
set(library_formats CudaFiltersFiles)
function(complete_extension target name)
  cudafilters_build_by_folder(${target})
  target_link_libraries(${target} PRIVATE ${library_${name}})
  target_compile_definitions(${target} PRIVATE CUDAFILTERS_VERSION="${PROJECT_VERSION}")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME _${name} LIBRARY_OUTPUT_DIRECTORY ${package})
  add_dependencies(CudaFiltersPythonPackage ${target})
  set(extensions "${extensions} [[$<TARGET_FILE:${target}>]]" PARENT_SCOPE)
endfunction()

add_custom_target(CudaFiltersPythonPackage ALL)
foreach(name native formats)
  set(target CudaFiltersPython-${name})
  nanobind_add_module(${target} STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN cudafilters ${sources_${name}})
  complete_extension(${target} ${name})
  nanobind_add_stub(${target}-stub MODULE _${name} OUTPUT ${package}/_${name}.pyi PYTHON_PATH ${package} DEPENDS ${target})
  add_dependencies(CudaFiltersPythonPackage ${target}-stub CudaFiltersTypes)
endforeach()

# nanobind's stable ABI begins with Python 3.12. Each older version picks an extension of its own by the file's name.
set(CudaFilters_OLDER_PYTHONS "" CACHE STRING "Folders of headers, such as include/python3.10, that get an extension too")
foreach(headers IN LISTS CudaFilters_OLDER_PYTHONS)
  string(REGEX REPLACE ".*3\\.([0-9]+)$" "3\\1" version ${headers})
  set(nanobind CudaFiltersNanobind${version})
  add_library(${nanobind} OBJECT ${NB_DIR}/src/nb_combined.cpp)
  target_include_directories(${nanobind} SYSTEM BEFORE PUBLIC ${headers} ${NB_DIR}/include ${NB_DIR}/ext/robin_map/include)
  target_compile_definitions(${nanobind} PUBLIC NB_DOMAIN=cudafilters NB_COMPACT_ASSERTIONS)
  target_compile_options(${nanobind} PUBLIC -Os -fno-strict-aliasing -fPIC -fvisibility=hidden -w)
  target_compile_features(${nanobind} PUBLIC cxx_std_17)
  foreach(name native formats)
    set(target CudaFiltersPython${version}-${name})
    add_library(${target} MODULE ${sources_${name}})
    target_link_libraries(${target} PRIVATE ${nanobind})
    set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX .cpython-${version}-${CMAKE_SYSTEM_PROCESSOR}-linux-gnu.so)
    complete_extension(${target} ${name})
  endforeach()
endforeach()

function(install_sources folder)
  install(DIRECTORY cudafilters DESTINATION ${folder} ${ARGN} PATTERN __pycache__ EXCLUDE)
  install(FILES _cudafilters_itk.py cudafilters_itk.pth DESTINATION ${folder} ${ARGN})
  install(FILES ${package}/_native.pyi ${package}/_formats.pyi DESTINATION ${folder}/cudafilters ${ARGN})
endfunction()

if(CudaFilters_INSTALL_PYTHONDIR)
  install_sources(${CudaFilters_INSTALL_PYTHONDIR})
  file(RELATIVE_PATH way /${CudaFilters_INSTALL_PYTHONDIR}/cudafilters /${CMAKE_INSTALL_LIBDIR})
  set_target_properties(CudaFiltersPython-native CudaFiltersPython-formats PROPERTIES INSTALL_RPATH $ORIGIN/${way})
  install(TARGETS CudaFiltersPython-native CudaFiltersPython-formats DESTINATION ${CudaFilters_INSTALL_PYTHONDIR}/cudafilters)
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
