cmake_minimum_required(VERSION 3.19)
option(ON_HOST "Score the same frames on the host, with no RTOS" OFF)
if(NOT ON_HOST)
  set(CMAKE_TOOLCHAIN_FILE "${CMAKE_CURRENT_SOURCE_DIR}/../firmware/cortex-m4f.cmake" CACHE FILEPATH "")
endif()
project(rtos C CXX)

add_subdirectory(../.. ordeval)
include(../model/model.cmake)
include(download.cmake)

add_compile_options(-Os -ffunction-sections -fdata-sections
  "$<$<COMPILE_LANGUAGE:CXX>:-std=c++14;-fno-exceptions;-fno-rtti;-fno-threadsafe-statics>")

# The interpreter and the one kernel that the model needs.
download(TENSORFLOW tfmicro 0.1.0 submodules/tensorflow
  b2da8beabd85d11badfc2d603a31c9fb468702cda5fc034ac872fbaf43544e94)
set(sources c/common.c
  core/api/error_reporter.cc core/api/flatbuffer_conversions.cc core/api/op_resolver.cc
  core/api/tensor_utils.cc kernels/internal/quantization_util.cc kernels/kernel_util.cc
  micro/kernels/fully_connected.cc micro/memory_helpers.cc
  micro/memory_planner/greedy_memory_planner.cc micro/micro_allocator.cc
  micro/micro_error_reporter.cc micro/micro_interpreter.cc micro/micro_utils.cc
  micro/simple_memory_allocator.cc)
list(TRANSFORM sources PREPEND "${TENSORFLOW}/tensorflow/lite/")
set(downloads "${TENSORFLOW}/tensorflow/lite/micro/tools/make/downloads")
add_library(model OBJECT model.cpp ${sources})
set_target_properties(model PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(model SYSTEM PRIVATE
  "${TENSORFLOW}" "${downloads}/flatbuffers/include" "${downloads}/gemmlowp" "${downloads}/ruy")
target_compile_definitions(model PRIVATE NDEBUG TF_LITE_STATIC_MEMORY TF_LITE_STRIP_ERROR_STRINGS)
target_link_libraries(model PRIVATE toy_model)

add_executable(rtos)
target_compile_options(rtos PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(rtos PRIVATE ordeval::ordeval model toy_model m)
target_link_options(rtos PRIVATE -Wl,--gc-sections)
# The model needs no C++ run-time.
set_target_properties(rtos PROPERTIES LINKER_LANGUAGE C)
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")

if(ON_HOST)
  target_sources(rtos PRIVATE host.c)
  add_custom_target(run COMMAND rtos USES_TERMINAL)
  return()
endif()

download(FREERTOS freertos-next 0.12.0 FreeRTOS-Kernel
  b7824fb42660c16e1b3b573eef99c2fe5c5cba6294a631c309084635f6bfcbb0)
set(port "${FREERTOS}/portable/GCC/ARM_CM4F")
add_library(freertos OBJECT
  "${FREERTOS}/list.c" "${FREERTOS}/queue.c" "${FREERTOS}/tasks.c" "${port}/port.c")
target_include_directories(freertos SYSTEM PUBLIC . "${FREERTOS}/include" "${port}")

target_sources(rtos PRIVATE main.c board.c ../firmware/startup.c)
target_link_libraries(rtos PRIVATE freertos)
# The link fails unless it fits 128 KB of flash and 64 KB of RAM, with 4 KB of that left for the
# interrupts' stack and printf's buffers.
target_link_options(rtos PRIVATE
  -Wl,--defsym=flash_size=128K,--defsym=ram_size=64K,--defsym=stack_and_heap_size=4K
  "-T${PROJECT_SOURCE_DIR}/../firmware/cortex-m.ld" -nostartfiles --specs=rdimon.specs
  -Wl,--fatal-warnings,--print-memory-usage)

# Each instruction takes 32 ns of the board's time, and idle time is skipped.
add_custom_target(run
  COMMAND ${QEMU} -display none -semihosting -icount shift=5,sleep=off -kernel $<TARGET_FILE:rtos>
  USES_TERMINAL VERBATIM)
