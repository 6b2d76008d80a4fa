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

set(libraries "${PROJECT_BINARY_DIR}/lib")
set(products "${libraries}/libordeval.a")
set(link_flags "")
if(ORDEVAL_RUST_TARGET MATCHES "-none")
  # The library is one object, so only --gc-sections leaves out what is not called. The object says
  # that it needs no executable stack and the toolchain's say nothing, which the linker warns of.
  set(link_flags "-Wl,--gc-sections,-z,noexecstack")
else()
  list(APPEND products "${libraries}/libordeval.so")
endif()
set(arguments "")
if(ORDEVAL_RUST_TARGET)
  list(APPEND arguments --target "${ORDEVAL_RUST_TARGET}")
endif()
if(NOT ORDEVAL_WITH_WINDOWS)
  list(APPEND arguments --without windows)
endif()
if(NOT ORDEVAL_WITH_INTERVALS)
  list(APPEND arguments --without intervals)
endif()

# Always runs: cargo knows what is out of date.
get_filename_component(rust_tools "${ORDEVAL_CARGO}" DIRECTORY)
add_custom_target(ordeval_build ALL
  COMMAND "${CMAKE_COMMAND}" -E env "CARGO=${ORDEVAL_CARGO}" "PATH=$ENV{PATH}:${rust_tools}"
          "CARGO_TARGET_DIR=${ORDEVAL_CARGO_TARGET_DIR}" "CC=${CMAKE_C_COMPILER}" "AR=${CMAKE_AR}"
          "${PROJECT_SOURCE_DIR}/scripts/build-library" ${arguments} "${libraries}"
  BYPRODUCTS ${products}
  USES_TERMINAL VERBATIM)

include(cmake/ordeval-targets.cmake)
ordeval_import(ordeval::ordeval STATIC "${libraries}/libordeval.a" "${PROJECT_SOURCE_DIR}/include" GLOBAL)
ordeval_require_link_flags("${link_flags}")
add_dependencies(ordeval::ordeval ordeval_build)
if(NOT ORDEVAL_RUST_TARGET MATCHES "-none")
  ordeval_import(ordeval::shared SHARED "${libraries}/libordeval.so" "${PROJECT_SOURCE_DIR}/include" GLOBAL)
  add_dependencies(ordeval::shared ordeval_build)
endif()

if(NOT ORDEVAL_INSTALL)
  return()
endif()

# lib rather than lib64 or a multiarch folder, unless the packager says otherwise.
if(top_level)
  set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Libraries, relative to the prefix")
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/ordeval")
configure_package_config_file(cmake/ordeval-config.cmake.in ordeval-config.cmake
  INSTALL_DESTINATION "${package}" PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
# The compiler here need not be the target's, so its pointer size says nothing about the library's.
write_basic_package_version_file(ordeval-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/ordeval.pc.in ordeval.pc @ONLY)

install(DIRECTORY include/ TYPE INCLUDE)
if(ORDEVAL_RUST_TARGET MATCHES "-none")
  install(FILES ${products} TYPE LIB)
else()
  install(DIRECTORY "${libraries}/" TYPE LIB USE_SOURCE_PERMISSIONS)
endif()
install(FILES cmake/ordeval-targets.cmake "${PROJECT_BINARY_DIR}/ordeval-config.cmake"
              "${PROJECT_BINARY_DIR}/ordeval-config-version.cmake" DESTINATION "${package}")
install(FILES "${PROJECT_BINARY_DIR}/ordeval.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
set(manual "${CMAKE_INSTALL_DATAROOTDIR}/doc/ordeval")
install(FILES README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT DESTINATION "${manual}")
install(DIRECTORY docs DESTINATION "${manual}")
