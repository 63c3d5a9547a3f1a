# ITK's Python wrapping. ITK adds this folder itself; the other hosts have folders of their own.
itk_wrap_module(CudaFilters)

# Wraps each <prefix><name>ImageFilter. In `mangled` and `types`, <I> stands for the image, <P> for its pixel, <O> for
# another image, <H> for one of Hessians and <SE> for the flat structuring element. INPUTS and OUTPUTS list the pixels of
# <I> and <O>, which must be those that ITK wraps the parent for. INPUTS are by default its scalars.
macro(cudafilters_wrap prefix method mangled types)
  cmake_parse_arguments(wrap "" "" "INPUTS;OUTPUTS" ${ARGN})
  if(NOT wrap_INPUTS)
    set(wrap_INPUTS ${WRAP_ITK_SCALAR})
  endif()
  if(NOT wrap_OUTPUTS)
    set(wrap_OUTPUTS unused)
  endif()
  set(WRAPPER_AUTO_INCLUDE_HEADERS OFF)
  itk_wrap_include("itkCudaWrapping.h")
  foreach(filter ${wrap_UNPARSED_ARGUMENTS})
    itk_wrap_class("${prefix}${filter}ImageFilter" ${method})
    foreach(d ${ITK_WRAP_IMAGE_DIMS})
      if(d LESS_EQUAL 3 OR NOT filter STREQUAL Chain)
        foreach(t ${wrap_INPUTS})
          foreach(o ${wrap_OUTPUTS})
            cudafilters_expand(suffix "${mangled}" ITKM)
            cudafilters_expand(arguments "${types}" ITKT)
            itk_wrap_template("${suffix}" "${arguments}")
          endforeach()
        endforeach()
      endif()
    endforeach()
    itk_end_wrap_class()
  endforeach()
endmacro()

function(cudafilters_expand result text table)
  string(REPLACE "<I>" "${${table}_I${t}${d}}" text "${text}")
  string(REPLACE "<O>" "${${table}_I${o}${d}}" text "${text}")
  string(REPLACE "<H>" "${${table}_ISSRTD${d}${d}}" text "${text}")
  string(REPLACE "<P>" "${${table}_${t}}" text "${text}")
  string(REPLACE "<SE>" "${${table}_SE${d}}" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# ITK wraps two of our parents only in its optional Review module.
if(ITKReview IN_LIST ITK_CONFIG_MODULES_ENABLED OR ITKReview IN_LIST ITK_MODULES_ENABLED)
  set(review_wraps_parents ON)
  list(APPEND WRAPPER_LIBRARY_DEPENDS ITKReview)
endif()

if(SimpleITKFilters IN_LIST ITK_CONFIG_MODULES_ENABLED OR SimpleITKFilters IN_LIST ITK_MODULES_ENABLED)
  list(APPEND WRAPPER_LIBRARY_DEPENDS SimpleITKFilters)
endif()

itk_auto_load_submodules()
itk_end_wrap_module()
