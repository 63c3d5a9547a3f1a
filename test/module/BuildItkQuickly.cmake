# Compiles the sources of each of ITK's larger libraries together, since most of a small file's time goes into its headers.
function(build_itk_quickly)
  set_target_properties(itkvnl PROPERTIES UNITY_BUILD_CODE_BEFORE_INCLUDE "#include <vnl/vnl_complex.h>")
  foreach(target itkvnl itkvnl_algo ITKCommon ITKStatistics ITKSpatialObjects ITKMesh ITKPath ITKLabelMap ITKOptimizers
      ITKWatersheds)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

    # These clash with their neighbours.
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "bignum|decnum|rational|brent_minimizer")
    list(TRANSFORM sources PREPEND ${folder}/)
    if(sources)
      set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

if(NOT DEFINED ENV{ITK_SOURCE}) # Another version may have other clashes.
  cmake_language(DEFER CALL build_itk_quickly)
endif()
