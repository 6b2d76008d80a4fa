cmake_minimum_required(VERSION 3.19)
project(server CXX)

find_package(ordeval REQUIRED)
find_package(Threads REQUIRED)

add_executable(server server.cpp)
target_compile_features(server PRIVATE cxx_std_17)
target_link_libraries(server PRIVATE ordeval::ordeval Threads::Threads)
