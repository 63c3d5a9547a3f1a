set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS ON)
set(CMAKE_CXX_VISIBILITY_PRESET default)
set(THREADS_PREFER_PTHREAD_FLAG ON) # VTK sets it too. Builds with and without VTK can then share their objects in ccache.

option(CudaFilters_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

# Fused multiply-add rounds once where ITK rounds twice, so it would change pixels.
add_compile_options(
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-ffp-contract=off;-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;--extended-lambda>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CudaFilters_WARNINGS_AS_ERRORS})

# Compiles the sources of each folder as one, since most of a small file's time goes into its headers.
# A source with options of its own stays apart.
function(cudafilters_build_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP in_${folder})

    # CMake joins CUDA sources only from version 3.31 on.
    get_source_file_property(stays_apart ${source} SKIP_UNITY_BUILD_INCLUSION)
    get_source_file_property(language ${source} LANGUAGE)
    if(CMAKE_VERSION VERSION_LESS 3.31 AND language STREQUAL CUDA AND NOT stays_apart)
      set_source_files_properties(${source} PROPERTIES HEADER_FILE_ONLY ON)
      string(APPEND includes_in_${folder} "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
      list(APPEND cuda_folders ${folder})
    endif()
  endforeach()
  foreach(folder IN LISTS cuda_folders)
    file(CONFIGURE OUTPUT in_${folder}.cu CONTENT "${includes_in_${folder}}")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/in_${folder}.cu)
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# Takes a third off the time to compile. EXCEPT matches the sources with loops over pixels, which are optimized in full.
function(cudafilters_build_quickly target)
  set(optimizes "$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<NOT:$<CONFIG:Debug>>>")
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCEPT "")
  target_compile_options(${target} PRIVATE $<${optimizes}:-O1>)
  if(arg_EXCEPT)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX ${arg_EXCEPT})
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<${optimizes}:-O3>)
  endif()
endfunction()
