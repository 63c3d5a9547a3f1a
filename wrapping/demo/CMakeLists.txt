add_executable(make-phantom MakePhantom.cxx)
target_link_libraries(make-phantom PRIVATE CudaFiltersFiles)

add_executable(target-for-image TargetForImage.cxx)
target_link_libraries(target-for-image PRIVATE CudaFiltersFiles)
