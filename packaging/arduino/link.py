"""Chooses the archive for a PlatformIO build. PlatformIO's own rule ignores the float ABI."""

import sys
from pathlib import Path

from SCons.Script import DefaultEnvironment, Import

Import("env")
library = globals()["env"]
project = DefaultEnvironment()

# Of two flags with one name, the later counts.
flags = project.subst("$LINKFLAGS $CCFLAGS").split()
settings = dict(flag.split("=", 1) for flag in flags if "=" in flag)
mcu = project.BoardConfig().get("build.mcu", "") if "BOARD" in project else ""
folder = settings.get("-mcpu", mcu).split("+")[0]
if settings.get("-mfloat-abi") == "hard":
    # With no FPU named, single precision is the safe guess.
    usual = "fpv4-sp-d16" if folder == "cortex-m4" else "fpv5-sp-d16"
    folder += f"/{settings.get('-mfpu', usual)}-hard"

directory = Path("src", folder).resolve()
if not (directory / "libordeval.a").is_file():
    sys.exit(f"ordeval has no library for '{folder}'; it has Cortex-M and RISC-V ones")
library.Append(
    LIBPATH=[str(directory)], LIBS=["ordeval"], LINKFLAGS=["-Wl,--gc-sections"]
)
