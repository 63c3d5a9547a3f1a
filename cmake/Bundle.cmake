# Copies a module into a folder, and the shared libraries that it needs, but for the system's own, into lib/ there.
# The libraries get new names: a process that holds another ITK or an older C++ library must not take them for the same.
function(cudafilters_bundle module folder)
  find_program(patchelf patchelf REQUIRED)
  file(GET_RUNTIME_DEPENDENCIES MODULES ${module} RESOLVED_DEPENDENCIES_VAR libraries
    CONFLICTING_DEPENDENCIES_PREFIX conflicts
    PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util|gcc_s))\\.so")
  foreach(name IN LISTS conflicts_FILENAMES)
    list(GET conflicts_${name} 0 first) # One file, found along several paths.
    list(APPEND libraries ${first})
  endforeach()
  list(FILTER libraries EXCLUDE REGEX "^(/usr)?/lib[^;]*/libstdc\\+\\+")

  set(renames)
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    list(APPEND renames --replace-needed ${name} cudafilters-${name})
  endforeach()

  function(copy_patched source copy)
    file(REAL_PATH ${source} source)
    file(COPY_FILE ${source} ${copy})
    file(CHMOD ${copy} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
    execute_process(COMMAND strip --strip-unneeded ${copy})
    execute_process(COMMAND ${patchelf} ${renames} ${copy} COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${patchelf} ${ARGN} ${copy} COMMAND_ERROR_IS_FATAL ANY)
  endfunction()

  file(MAKE_DIRECTORY ${folder}/lib)
  cmake_path(GET module FILENAME name)
  copy_patched(${module} ${folder}/${name} --set-rpath $ORIGIN/lib)
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    copy_patched(${library} ${folder}/lib/cudafilters-${name} --set-rpath $ORIGIN --set-soname cudafilters-${name})
  endforeach()
endfunction()
