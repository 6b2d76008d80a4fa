cmake_minimum_required(VERSION 3.19)
set(CMAKE_TOOLCHAIN_FILE "${CMAKE_CURRENT_SOURCE_DIR}/cortex-m4f.cmake" CACHE FILEPATH "")
project(firmware C)

add_subdirectory(../.. ordeval)

add_executable(firmware main.c startup.c)
set_target_properties(firmware PROPERTIES SUFFIX .elf)
target_compile_options(firmware PRIVATE -Os -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(firmware PRIVATE ordeval::ordeval m)
target_link_options(firmware PRIVATE -Wl,--fatal-warnings
  "-T${PROJECT_SOURCE_DIR}/cortex-m.ld" -nostartfiles --specs=rdimon.specs -u_printf_float)

set(RECORDING "" CACHE FILEPATH "Samples to score in place of the generated trace")
if(RECORDING)
  target_compile_definitions(firmware PRIVATE "RECORDING=\"${RECORDING}\"")
endif()

add_custom_target(run
  COMMAND ${QEMU} -display none -semihosting -kernel $<TARGET_FILE:firmware>
  USES_TERMINAL VERBATIM)
