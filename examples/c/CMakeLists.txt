cmake_minimum_required(VERSION 3.19)
project(stream C)

find_package(ordeval REQUIRED)

add_executable(stream stream.c)
target_compile_features(stream PRIVATE c_std_11)
target_link_libraries(stream PRIVATE ordeval::ordeval)

add_executable(wearable wearable.c two_slot.c)
target_compile_features(wearable PRIVATE c_std_11)
target_link_libraries(wearable PRIVATE ordeval::ordeval)
