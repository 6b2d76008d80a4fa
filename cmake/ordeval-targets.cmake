# Declares one of the libraries as a target, in the build tree and in the installed package alike.
# Further arguments go to add_library.
function(ordeval_import name kind library headers)
  if(NOT TARGET ${name})
    add_library(${name} ${kind} IMPORTED ${ARGN})
    set_target_properties(${name} PROPERTIES
      IMPORTED_LOCATION "${library}" INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  endif()
endfunction()

# Gives the archive's users the flags, if any, where the linker is one that knows them.
function(ordeval_require_link_flags flags)
  if(flags)
    set(known "$<OR:$<LINK_LANG_AND_ID:C,GNU,Clang>,$<LINK_LANG_AND_ID:CXX,GNU,Clang>>")
    set_property(TARGET ordeval::ordeval PROPERTY INTERFACE_LINK_OPTIONS "$<${known}:${flags}>")
  endif()
endfunction()
