cmake_minimum_required(VERSION 3.19)

file(STRINGS Cargo.toml version REGEX "^version = \"" LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(ordeval VERSION ${version} LANGUAGES C
        DESCRIPTION "Streaming evaluation of ordinal predictions in fixed memory")

set(ORDEVAL_RUST_TARGET "" CACHE STRING "Rust target, such as thumbv7em-none-eabihf; empty for the host")
if(IS_ABSOLUTE "$ENV{CARGO_TARGET_DIR}")
  set(ORDEVAL_CARGO_TARGET_DIR "$ENV{CARGO_TARGET_DIR}" CACHE PATH "Cargo's build directory")
else()
  set(ORDEVAL_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Cargo's build directory")
endif()
option(ORDEVAL_WITH_WINDOWS "Include sliding windows" ON)
option(ORDEVAL_WITH_INTERVALS "Include confidence intervals" ON)
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(ORDEVAL_INSTALL "Install the headers, libraries and package files" ${top_level})

if(CMAKE_CROSSCOMPILING AND NOT ORDEVAL_RUST_TARGET)
  message(FATAL_ERROR "Cross-compiling needs ORDEVAL_RUST_TARGET, such as thumbv7em-none-eabihf")
endif()
find_program(ORDEVAL_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT ORDEVAL_CARGO)
  message(FATAL_ERROR "Building ordeval needs Rust, and cargo was not found. Install Rust, "
                      "or use find_package(ordeval) with a release bundle, which needs none.")
endif()
find_program(ORDEVAL_BASH bash REQUIRED NO_CMAKE_FIND_ROOT_PATH)

set(arguments "")
if(ORDEVAL_RUST_TARGET)
  set(target "${ORDEVAL_RUST_TARGET}")
  list(APPEND arguments --target "${target}")
else()
  execute_process(COMMAND "${ORDEVAL_CARGO}" -vV OUTPUT_VARIABLE about COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE ".*\nhost: ([^\r\n]+).*" "\\1" target "${about}")
endif()
if(NOT ORDEVAL_WITH_WINDOWS)
  list(APPEND arguments --without windows)
endif()
if(NOT ORDEVAL_WITH_INTERVALS)
  list(APPEND arguments --without intervals)
endif()

# The shared library is linked as one of this project's own would be.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS} \
  ${CMAKE_C_FLAGS_${type}} ${CMAKE_SHARED_LINKER_FLAGS} ${CMAKE_SHARED_LINKER_FLAGS_${type}}")
# These are meant for the project's programs, and would spoil a library's link.
list(FILTER flags EXCLUDE REGEX "^--?static(-pie)?$")
if(CMAKE_SYSROOT_LINK)
  list(APPEND flags "--sysroot=${CMAKE_SYSROOT_LINK}")
elseif(CMAKE_SYSROOT)
  list(APPEND flags "--sysroot=${CMAKE_SYSROOT}")
endif()
foreach(setting TARGET EXTERNAL_TOOLCHAIN)
  if(CMAKE_C_COMPILER_${setting} AND CMAKE_C_COMPILE_OPTIONS_${setting})
    list(APPEND flags "${CMAKE_C_COMPILE_OPTIONS_${setting}}${CMAKE_C_COMPILER_${setting}}")
  endif()
endforeach()
if(APPLE AND IS_DIRECTORY "${CMAKE_OSX_SYSROOT}")
  list(APPEND flags -isysroot "${CMAKE_OSX_SYSROOT}")
endif()
foreach(flag IN LISTS flags)
  list(APPEND arguments --link-flag "${flag}")
endforeach()

set(libraries "${PROJECT_BINARY_DIR}/lib")
# Before 1.0, each minor version may change the ABI.
string(REGEX MATCH "^(0[.])?[0-9]+" abi "${PROJECT_VERSION}")
include(cmake/ordeval-targets.cmake)
ordeval_import("${target}" ${abi} "${libraries}" "${libraries}" "${PROJECT_SOURCE_DIR}/include" GLOBAL)

set(products "")
foreach(library ordeval::ordeval ordeval::shared)
  if(TARGET ${library})
    add_dependencies(${library} ordeval_build)
    get_property(file TARGET ${library} PROPERTY IMPORTED_LOCATION)
    get_property(import_library TARGET ${library} PROPERTY IMPORTED_IMPLIB)
    list(APPEND products ${file} ${import_library})
  endif()
endforeach()

# Always runs: cargo knows what is out of date. LDFLAGS is among the flags already.
set(script "${CMAKE_COMMAND}" -E env --unset=LDFLAGS "CARGO=${ORDEVAL_CARGO}" "AR=${CMAKE_AR}"
  "CARGO_TARGET_DIR=${ORDEVAL_CARGO_TARGET_DIR}" "CC=${CMAKE_C_COMPILER}" "${ORDEVAL_BASH}")
add_custom_target(ordeval_build ALL
  COMMAND ${script} "${PROJECT_SOURCE_DIR}/scripts/build-library" ${arguments} "${libraries}"
  BYPRODUCTS ${products}
  USES_TERMINAL VERBATIM)

if(NOT ORDEVAL_INSTALL)
  return()
endif()

# Written by the build, since whoever installs may have no Rust.
set(notices "${PROJECT_BINARY_DIR}/third-party")
string(REGEX REPLACE "[+].*" "" triple "${target}")
add_custom_target(ordeval_notices ALL
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${notices}"
  COMMAND ${script} "${PROJECT_SOURCE_DIR}/scripts/write-notices" "${triple}" "${notices}"
  VERBATIM)

# lib rather than lib64 or a multiarch folder, unless the packager says otherwise.
if(top_level)
  set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Libraries, relative to the prefix")
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/ordeval")
set(generated "${PROJECT_BINARY_DIR}/package-files")
configure_package_config_file(cmake/ordeval-config.cmake.in "${generated}/ordeval-config.cmake"
  INSTALL_DESTINATION "${package}"
  PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR)
# The compiler here need not be the target's, so its pointer size says nothing about the library's.
write_basic_package_version_file("${generated}/ordeval-version.cmake"
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
configure_file(cmake/ordeval-config-version.cmake.in "${generated}/ordeval-config-version.cmake" @ONLY)
file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
ordeval_link_flags(link_flags "${target}")
configure_file(cmake/ordeval.pc.in ordeval.pc @ONLY)

install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY "${libraries}/" TYPE LIB USE_SOURCE_PERMISSIONS PATTERN "*.dll" EXCLUDE)
if(target MATCHES "-windows-")
  install(PROGRAMS $<TARGET_FILE:ordeval::shared> TYPE BIN)
endif()
install(DIRECTORY "${generated}/" DESTINATION "${package}")
install(FILES cmake/ordeval-targets.cmake cmake/ordeval-fits.cmake DESTINATION "${package}")
install(FILES "${PROJECT_BINARY_DIR}/ordeval.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# Inside another project the folder for documents is that project's, and has a README of its own.
if(top_level)
  set(manual "${CMAKE_INSTALL_DOCDIR}")
elseif(NOT "$CACHE{CMAKE_INSTALL_DOCDIR}" STREQUAL "")
  set(manual "${CMAKE_INSTALL_DOCDIR}/ordeval")
else()
  set(manual "${CMAKE_INSTALL_DATAROOTDIR}/doc/ordeval")
endif()
install(FILES README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT DESTINATION "${manual}")
install(DIRECTORY docs "${notices}" DESTINATION "${manual}")
