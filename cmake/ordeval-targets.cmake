# Declares one of the libraries as a target, in the build tree and in the installed package alike.
# Further arguments go to add_library.
function(ordeval_import name kind library headers)
  if(NOT TARGET ${name})
    add_library(${name} ${kind} IMPORTED ${ARGN})
    set_target_properties(${name} PROPERTIES
      IMPORTED_LOCATION "${library}" INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  endif()
endfunction()
