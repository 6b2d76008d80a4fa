cmake_minimum_required(VERSION 3.19)
project(server CXX)

find_package(ordeval REQUIRED)
find_package(Threads REQUIRED)
include(../model/model.cmake)

# Microsoft's archives and conda-forge's packages keep the headers in different places.
find_path(ONNXRUNTIME_HEADERS onnxruntime_cxx_api.h REQUIRED
          PATH_SUFFIXES onnxruntime onnxruntime/core/session)
find_library(ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)
get_filename_component(onnxruntime_folder "${ONNXRUNTIME_LIBRARY}" DIRECTORY)

add_executable(server server.cpp)
target_compile_features(server PRIVATE cxx_std_17)
target_include_directories(server SYSTEM PRIVATE "${ONNXRUNTIME_HEADERS}")
# conda-forge's library needs the newer C++ run-time that lies beside it.
target_link_directories(server PRIVATE "${onnxruntime_folder}")
target_link_libraries(server PRIVATE
  ordeval::ordeval Threads::Threads toy_model "${ONNXRUNTIME_LIBRARY}")
