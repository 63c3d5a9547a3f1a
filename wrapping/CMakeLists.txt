# ITK's Python wrapping. ITK adds this folder itself; the other hosts have folders of their own.
# Each class is wrapped for the scalar images that ITK wraps its parent for. The measurements, N4 and demons are not.
itk_wrap_module(CudaFilters)

# Runs one of ITK's .wrap files in a scope that is then dropped, and lists the aliases that it declares for a class.
function(cudafilters_read_aliases result wrap_file class)
  set(CASTXML_TYPEDEFS "")
  include(${wrap_file})
  string(REGEX MATCHALL "using itk${class}[A-Z0-9]+=itk::${class}<[^;]*>;" aliases "${CASTXML_TYPEDEFS}")
  list(FILTER aliases EXCLUDE REGEX "^$|Vector|RGB|complex|PhasedArray")
  set(${result} "${aliases}" PARENT_SCOPE)
endfunction()

macro(cudafilters_wrap_like_parent parent wrap_file)
  cudafilters_read_aliases(aliases ${wrap_file} ${parent})
  itk_wrap_named_class("itk::Cuda${parent}" "itkCuda${parent}" POINTER)
  itk_wrap_include("itkCuda${parent}Wrapping.h")
  foreach(alias IN LISTS aliases)
    string(REGEX MATCH "itk${parent}([A-Z0-9]+)=[^<]*< *(.*[^ ]) *>" alias "${alias}")
    itk_wrap_template("${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
  endforeach()
  itk_end_wrap_class()
endmacro()

# ITK makes a source file of each .wrap file. One for all classes would need too much memory to compile, and one for each
# would parse ITK's headers too often.
set(classes_per_file 12)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB stale ${generated}/*.wrap)
file(REMOVE ${generated}/itkCudaChain.wrap ${stale})
include_directories(${generated})
configure_file(itkCudaChain.wrap ${generated}/itkCudaChain.wrap COPYONLY)

file(GLOB headers CONFIGURE_DEPENDS ${CudaFilters_SOURCE_DIR}/filters/itkCuda*ImageFilter.h)
list(FILTER headers EXCLUDE REGEX "(Statistics|MinimumMaximum|OverlapMeasures|HausdorffDistance|Correction)ImageFilter")
set(count 0)
foreach(header IN LISTS headers)
  string(REGEX REPLACE ".*/itkCuda(.*)\\.h$" "\\1" parent ${header})
  file(GLOB wrap_file ${ITK_CMAKE_DIR}/../Modules/*/*/wrapping/itk${parent}.wrap)
  if(NOT wrap_file)
    continue() # The chain has no parent, and a remote module that holds one may be absent.
  endif()

  math(EXPR batch "${count} / ${classes_per_file}")
  set(batch ${generated}/itkCudaFilters${batch}.wrap)
  if(wrap_file MATCHES "/Modules/(Nonunit|Remote)/([^/]*)/wrapping/[^/]*$")
    string(REGEX REPLACE "^Review$" ITKReview optional_module ${CMAKE_MATCH_2})
    if(optional_module IN_LIST ITK_CONFIG_MODULES_ENABLED OR optional_module IN_LIST ITK_MODULES_ENABLED)
      list(APPEND WRAPPER_LIBRARY_DEPENDS ${optional_module})
    elseif(optional_module STREQUAL ITKReview) # It wraps some classes of other modules, so they are there without it.
      file(APPEND ${batch} "include([[${wrap_file}]])\n")
    else()
      continue()
    endif()
  endif()
  configure_file(itkCudaClassWrapping.h.in ${generated}/itkCuda${parent}Wrapping.h @ONLY)
  file(APPEND ${batch} "cudafilters_wrap_like_parent(${parent} [[${wrap_file}]])\n")
  math(EXPR count "${count} + 1")
endforeach()
list(REMOVE_DUPLICATES WRAPPER_LIBRARY_DEPENDS)

# ITK 5.4 names castxml's file of include paths after this variable, but leaves it unset, so that all modules share one.
set(library_name CudaFilters)
set(WRAPPER_LIBRARY_SOURCE_DIR ${generated})
itk_auto_load_submodules()
set(WRAPPER_LIBRARY_SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR})
itk_end_wrap_module()
