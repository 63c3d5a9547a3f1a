# ITK's own tests of the filters that we replace, built against an installed ITK. test/upstream/run explains it.
cmake_minimum_required(VERSION 3.25)
project(UpstreamTests LANGUAGES C CXX)
enable_testing()

find_package(ITK CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)

include(${ITK_USE_FILE})
set(ITK_DATA_ROOT ${ITK_SOURCE}/Testing/Data)
set(ITK_EXAMPLE_DATA_ROOT ${ITK_SOURCE}/Examples/Data)
set(ITK_TEST_OUTPUT_DIR ${PROJECT_BINARY_DIR}/output)
set(TEMP ${ITK_TEST_OUTPUT_DIR})
file(MAKE_DIRECTORY ${ITK_TEST_OUTPUT_DIR})

file(GLOB filters ${CMAKE_CURRENT_SOURCE_DIR}/../../filters/itkCuda*Filter.h)
list(TRANSFORM filters REPLACE ".*/itkCuda(.*)Filter\\.h" "\\1")
list(TRANSFORM filters REPLACE "Image$" "")
list(REMOVE_ITEM filters BinaryThreshold Cast Chain Clamp Mask) # The factory leaves these alone.
list(JOIN filters | filters)
set(ours "itk(${filters}|TopHat|HMaximaMinima)(Image|(Image)?Filter([A-Z][A-Za-z]*)?|ScaleSpace)?G?Test[0-9A-Za-z]*")

# What follows stands in for the functions that ITK's lists of tests call.
foreach(ignored itk_module_test itk_module_target_label set_tests_properties set_property add_executable
    target_compile_definitions target_link_libraries)
  macro(${ignored})
  endmacro()
endforeach()

# One program holds the tests of all modules, and another their GoogleTest cases.
function(collect list sources)
  list(FILTER sources INCLUDE REGEX "^${ours}\\.cxx$")
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  _set_property(GLOBAL APPEND PROPERTY ${list} ${sources})
endfunction()
function(createtestdriver module libraries sources)
  collect(plain_sources "${sources}")
endfunction()
function(creategoogletestdriver module libraries sources)
  collect(google_sources "${sources}")
endfunction()

include(Exceptions.cmake)

# A case fails unless some filter in it runs on the GPU. `auto` would not start CUDA for such small images.
function(add_case name program)
  add_test(NAME ${name} COMMAND cudafilters exec $<TARGET_FILE:${program}> ${ARGN})
  if(name IN_LIST cases_that_fail)
    _set_tests_properties(${name} PROPERTIES DISABLED ON)
  elseif(name IN_LIST cases_that_need_the_cpu)
    _set_tests_properties(${name} PROPERTIES ENVIRONMENT CUDAFILTERS_DEVICE=auto)
  else()
    _set_tests_properties(${name} PROPERTIES ENVIRONMENT CUDAFILTERS_DEVICE=gpu)
    if(NOT name IN_LIST cases_of_other_types)
      _set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "cudafilters: 0 filters ran on the GPU")
    endif()
  endif()
endfunction()

function(itk_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" NAME COMMAND)
  list(POP_FRONT arg_COMMAND driver)
  set(functions ${arg_COMMAND})
  list(FILTER functions INCLUDE REGEX "^${ours}$")
  if(NOT driver MATCHES "TestDriver$" OR NOT functions OR arg_NAME MATCHES ^itkFFTConvolution) # It shares a function.
    return()
  endif()
  foreach(word IN LISTS arg_COMMAND)
    if(word MATCHES "^DATA{([^,}]*)")
      cmake_path(ABSOLUTE_PATH CMAKE_MATCH_1 OUTPUT_VARIABLE word)
      if(NOT EXISTS ${word})
        cmake_path(GET word FILENAME missing)
      endif()
    endif()
    list(APPEND command ${word})
  endforeach()
  add_case(${arg_NAME} driver ${command})
  if(missing)
    _set_tests_properties(${arg_NAME} PROPERTIES DISABLED ON)
    message(WARNING "${arg_NAME} lacks ${missing}")
  endif()
endfunction()

file(GLOB tests RELATIVE ${ITK_SOURCE} ${ITK_SOURCE}/Modules/*/*/test/itk*Test*.cxx)
list(FILTER tests INCLUDE REGEX "^Modules/(Filtering|IO|Registration|Segmentation)/")
foreach(test IN LISTS tests)
  cmake_path(GET test FILENAME name)
  cmake_path(GET test PARENT_PATH folder)
  if(name MATCHES "^${ours}\\.cxx$" AND NOT folder IN_LIST folders)
    list(APPEND folders ${folder})
    add_subdirectory(${ITK_SOURCE}/${folder} ${folder})
  endif()
endforeach()

get_property(plain_sources GLOBAL PROPERTY plain_sources)
get_property(google_sources GLOBAL PROPERTY google_sources)
list(TRANSFORM plain_sources REPLACE ".*/" "" OUTPUT_VARIABLE functions)
set(CMAKE_TESTDRIVER_BEFORE_TESTMAIN "#include \"itkTestDriverBeforeTest.inc\"")
set(CMAKE_TESTDRIVER_AFTER_TESTMAIN "#include \"itkTestDriverAfterTest.inc\"")
create_test_sourcelist(unused Driver.cxx ${functions} EXTRA_INCLUDE itkTestDriverIncludeRequiredFactories.h
  FUNCTION ProcessArgumentsAndRegisterRequiredFactories)

link_libraries(${ITK_LIBRARIES})
add_compile_definitions(ITK_TEST_OUTPUT_DIR=${ITK_TEST_OUTPUT_DIR})

_add_executable(driver ${PROJECT_BINARY_DIR}/Driver.cxx ${plain_sources})
_add_executable(google-driver ${google_sources})
_target_link_libraries(google-driver PRIVATE GTest::gtest_main)

# Tests that are compiled together share their readers, writers and images. Some names then need a suffix for each test.
set(renames "#define JOINED(a, b) a##b\n#define OWN(name, test) JOINED(name, test)\n")
foreach(name CopyImageBuffer CreateImageFilledWithSequenceOfNaturalNumbers CreateTestImageA FillWithCircle KernelImageType
    Expect_output_has_specified_pixel_values_when_input_has_sequence_of_natural_numbers
    Expect_output_pixels_have_same_value_as_input_when_input_image_is_uniform NonlinearAffineTransform ShowProgressObject)
  string(APPEND renames "#define ${name} OWN(${name}, THIS_TEST)\n")
endforeach()
set_target_properties(driver google-driver PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 36
  UNITY_BUILD_UNIQUE_ID THIS_TEST UNITY_BUILD_CODE_BEFORE_INCLUDE "${renames}")
set_target_properties(google-driver PROPERTIES UNITY_BUILD_CODE_BEFORE_INCLUDE # Two tests need that before GoogleTest.
  "${renames}#include <itkPrintHelper.h>\nusing itk::print_helper::operator<<;")
add_case(GoogleTests google-driver --gtest_filter=-MinimumMaximumFixture.*)
add_case(MinimumMaximumFixture google-driver --gtest_filter=MinimumMaximumFixture.*)
