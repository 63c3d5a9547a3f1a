# Installs the build in a temporary folder, and builds the manual's examples there with the C++ compiler alone.
set(CMAKE_EXECUTE_PROCESS_COMMAND_ECHO STDOUT)
execute_process(COMMAND mktemp -d OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(COPY ${EXAMPLES}/ DESTINATION ${folder}/source)

execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --prefix ${folder}/prefix OUTPUT_QUIET
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} -S ${folder}/source -B ${folder}/build -G ${GENERATOR}
  -DCMAKE_PREFIX_PATH=${folder}/prefix -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=-O0 COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} --build ${folder}/build COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${folder}/prefix/bin/cudafilters --version COMMAND_ERROR_IS_FATAL ANY)

execute_process(COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/native -B ${folder}/native -G ${GENERATOR}
  -DCMAKE_PREFIX_PATH=${folder}/prefix -DCMAKE_CXX_COMPILER=${COMPILER} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} --build ${folder}/native COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${BUILD}/bin/on-device any ${folder}/native/native COMMAND_ERROR_IS_FATAL ANY)

set(ENV{CUDAFILTERS_DEVICE} gpu)
execute_process(COMMAND ${BUILD}/bin/on-device any sh -c
  "'${folder}/build/denoise' && '${folder}/build/factory' && '${folder}/prefix/bin/cudafilters' exec '${BUILD}/bin/plain-itk' 2>&1"
  OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
if(HAS_VTK)
  execute_process(COMMAND ${BUILD}/bin/make-phantom ${folder}/phantom.nrrd COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${BUILD}/bin/on-device any ${folder}/build/render-volume phantom.nrrd skull.png
    WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE rendering COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${folder}/prefix/bin/cudafilters mean skull.png mean.mhd --radius 9 --device cpu --preview preview.png
    WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
  math(EXPR middle "(300 * 600 + 300) * 3")
  file(READ ${folder}/mean.raw color OFFSET ${middle} LIMIT 3 HEX)
  if(NOT rendering MATCHES "ran on gpu" OR NOT color MATCHES "^[89a-f]")
    message(FATAL_ERROR "The skull's forehead has the colour ${color}, and the example printed: ${rendering}")
  endif()
endif()
file(REMOVE_RECURSE ${folder})
if(NOT output MATCHES "median ran on gpu .* left 0.*chain ran on gpu .* left 0"
    OR NOT output MATCHES "factory: CudaMedianImageFilter\nWithout: MedianImageFilter.*3 filters ran on the GPU")
  message(FATAL_ERROR "The example printed: ${output}")
endif()
