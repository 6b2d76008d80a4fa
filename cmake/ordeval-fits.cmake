# Whether this project's compiler can use a library for a Rust target, by the macros that it defines.
# Firmware often sets its processor and float ABI target by target, where they cannot be seen from
# here. So those count only if the project's own flags name them.
function(ordeval_fits result target)
  if(CMAKE_C_COMPILER_LOADED)
    set(extension c)
    set(flags "${CMAKE_C_FLAGS}")
  elseif(CMAKE_CXX_COMPILER_LOADED)
    set(extension cpp)
    set(flags "${CMAKE_CXX_FLAGS}")
  else()
    set(${result} TRUE PARENT_SCOPE)
    return()
  endif()

  # A pattern for the target, and what must then hold.
  set(rules
    "-none" "!__linux__ && !_WIN32 && !__APPLE__"
    "-linux-" "__linux__"
    "-windows-" "_WIN32"
    "-apple-" "__APPLE__"
    "^x86_64" "__x86_64__ || _M_X64"
    "^i.86" "__i386__ || _M_IX86"
    "^aarch64" "__aarch64__ || _M_ARM64"
    "^(thumb|arm)" "__arm__ || __ICCARM__"
    "^riscv" "__riscv")
  if(flags MATCHES "-m(cpu|arch)=")
    list(APPEND rules
      "^thumbv[678].*-none" "__ARM_ARCH_PROFILE == 'M'"
      "^thumbv(7|8m.main)" "__ARM_ARCH_ISA_THUMB >= 2"
      "^thumbv7em" "__ARM_FEATURE_DSP"
      "^thumbv8" "__ARM_ARCH >= 8"
      "^riscv32" "__riscv_xlen == 32"
      "^riscv32ima" "__riscv_atomic")
  endif()
  if(flags MATCHES "-mfloat-abi=|-mabi=i?lp")
    list(APPEND rules
      "eabihf" "__ARM_PCS_VFP"
      "eabi($|[+])" "!__ARM_PCS_VFP"
      "eabihf[+]cortex-m7" "__ARM_FP & 8"
      "^riscv32imafc" "__riscv_float_abi_single"
      "^riscv32ima?c" "__riscv_float_abi_soft")
  endif()

  set(source "typedef int never_empty;\n")
  while(rules)
    list(POP_FRONT rules pattern condition)
    if(target MATCHES "${pattern}")
      string(APPEND source "#if !(${condition})\n#error\n#endif\n")
    endif()
  endwhile()
  set(directory "${CMAKE_BINARY_DIR}/CMakeFiles/ordeval-fits")
  file(WRITE "${directory}/fits.${extension}" "${source}")
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  # A project may make errors of warnings, such as of macros that are not defined.
  if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" OR CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    set(quietly COMPILE_DEFINITIONS -w)
  else()
    set(quietly "")
  endif()
  try_compile(ORDEVAL_FITS "${directory}" "${directory}/fits.${extension}" ${quietly})
  set(${result} ${ORDEVAL_FITS} PARENT_SCOPE)
endfunction()
