set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS ON)
set(CMAKE_CXX_VISIBILITY_PRESET default)

option(CudaFilters_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

# Fused multiply-add rounds once where ITK rounds twice, so it would change pixels.
add_compile_options(
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-ffp-contract=off;-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CudaFilters_WARNINGS_AS_ERRORS})

# Takes a third off the time to compile. EXCEPT matches the sources with loops over pixels, which keep the build's level.
function(cudafilters_build_quickly target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCEPT "")
  set(option $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
  if(arg_EXCEPT)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCEPT})
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS ${option})
  else()
    target_compile_options(${target} PRIVATE ${option})
  endif()
endfunction()
