# Sets `variable` to a folder of a crate, which cargo downloads. A variable that is set already, to
# your own copy of those sources, is left alone.
function(download variable crate version folder sha256)
  if(${variable})
    return()
  endif()
  execute_process(COMMAND "${ORDEVAL_CARGO}" info --quiet ${crate}@${version}
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  set(home "$ENV{CARGO_HOME}")
  if(NOT home)
    set(home "$ENV{HOME}/.cargo")
  endif()
  file(GLOB archives "${home}/registry/cache/*/${crate}-${version}.crate")
  foreach(archive IN LISTS archives)
    file(SHA256 "${archive}" found)
    if(found STREQUAL sha256)
      file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${PROJECT_BINARY_DIR}/downloads")
      set(${variable} "${PROJECT_BINARY_DIR}/downloads/${crate}-${version}/${folder}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "${home} has no ${crate} ${version} whose SHA-256 is ${sha256}. "
                      "To use other sources, set ${variable} to their folder.")
endfunction()
