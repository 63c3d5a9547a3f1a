file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cxx)
add_library(CudaFilters ${sources})
cudafilters_build_by_folder(CudaFilters)
add_library(CudaFilters::CudaFilters ALIAS CudaFilters)
target_include_directories(CudaFilters PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

target_link_libraries(CudaFilters PUBLIC CudaFiltersDevice)

# The CPU path is compiled into the user's program. With -march=native, fused multiply-add would change its pixels.
target_compile_options(CudaFilters INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang,IntelLLVM>:-ffp-contract=off>)

function(cudafilters_install_headers destination)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/filters/ ${PROJECT_SOURCE_DIR}/cuda DESTINATION ${destination}
    COMPONENT Development FILES_MATCHING PATTERN "*.h" PATTERN "*.hxx")
endfunction()
