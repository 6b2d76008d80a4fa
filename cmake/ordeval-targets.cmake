# Declares the libraries for a Rust target, in the build tree and in the installed package alike.
# Further arguments go to add_library.
function(ordeval_import target abi libraries binaries headers)
  if(TARGET ordeval::ordeval)
    return()
  endif()
  add_library(ordeval::ordeval STATIC IMPORTED ${ARGN})
  set_target_properties(ordeval::ordeval PROPERTIES
    IMPORTED_LOCATION "${libraries}/libordeval.a" INTERFACE_INCLUDE_DIRECTORIES "${headers}")

  ordeval_link_flags(flags "${target}")
  if(flags)
    set(known "$<OR:$<LINK_LANG_AND_ID:C,GNU,Clang>,$<LINK_LANG_AND_ID:CXX,GNU,Clang>>")
    set_property(TARGET ordeval::ordeval PROPERTY INTERFACE_LINK_OPTIONS "$<${known}:${flags}>")
  endif()

  if(target MATCHES "-none")
    return()
  elseif(target MATCHES "-windows-")
    set(files IMPORTED_LOCATION "${binaries}/libordeval-${abi}.dll"
              IMPORTED_IMPLIB "${libraries}/libordeval.dll.a")
  elseif(target MATCHES "-apple-")
    set(files IMPORTED_LOCATION "${libraries}/libordeval.${abi}.dylib"
              IMPORTED_SONAME "@rpath/libordeval.${abi}.dylib")
  else()
    set(files IMPORTED_LOCATION "${libraries}/libordeval.so")
  endif()
  add_library(ordeval::shared SHARED IMPORTED ${ARGN})
  set_target_properties(ordeval::shared PROPERTIES ${files} INTERFACE_INCLUDE_DIRECTORIES "${headers}")
endfunction()

# The library is one object, so only --gc-sections leaves out what is not called. The object says
# that it needs no executable stack and the toolchain's say nothing, which the linker warns of.
function(ordeval_link_flags result target)
  set(${result} "" PARENT_SCOPE)
  if(target MATCHES "-none")
    set(${result} "-Wl,--gc-sections,-z,noexecstack" PARENT_SCOPE)
  endif()
endfunction()
