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
