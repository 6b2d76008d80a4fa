# An application that takes ordeval in each of the three ways. The tests copy it out of the checkout.
cmake_minimum_required(VERSION 3.19)
project(consumer C)

if(CHECKOUT)
  add_subdirectory("${CHECKOUT}" ordeval)
elseif(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(ordeval GIT_REPOSITORY "${GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(ordeval)
else()
  find_package(ordeval 0.1 REQUIRED)
endif()

add_executable(static main.c)
target_link_libraries(static PRIVATE ordeval::ordeval)
install(TARGETS static)

if(TARGET ordeval::shared)
  add_executable(shared main.c)
  target_link_libraries(shared PRIVATE ordeval::shared)
endif()
