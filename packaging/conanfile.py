"""The Conan 2 recipe. It builds the C library with CMake, and so needs Rust."""

import re
from pathlib import Path
from typing import Any, ClassVar

from conan import ConanFile
from conan.errors import ConanInvalidConfiguration
from conan.tools.build import cross_building
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy, rm, rmdir

# A bare-metal target also depends on the float ABI, of which Conan's settings say nothing.
RUST_TARGETS = {
    ("Linux", "x86_64"): "x86_64-unknown-linux-gnu",
    ("Linux", "armv8"): "aarch64-unknown-linux-gnu",
    ("Linux", "armv7hf"): "armv7-unknown-linux-gnueabihf",
    ("Windows", "x86_64"): "x86_64-pc-windows-gnu",
    ("Macos", "x86_64"): "x86_64-apple-darwin",
    ("Macos", "armv8"): "aarch64-apple-darwin",
}


class Ordeval(ConanFile):  # type: ignore[misc]  # Conan has no type information.
    name = "ordeval"
    description = "Streaming evaluation of ordinal predictions in fixed memory"
    license = "MIT OR Apache-2.0"
    package_type = "library"
    languages = "C"
    settings: ClassVar[Any] = "os", "arch", "compiler", "build_type"
    options: ClassVar[Any] = {
        "shared": [True, False],
        "with_windows": [True, False],
        "with_intervals": [True, False],
        "rust_target": [None, "ANY"],
    }
    default_options: ClassVar[Any] = {
        "shared": False,
        "with_windows": True,
        "with_intervals": True,
        "rust_target": None,
    }

    @property
    def checkout(self) -> Path:
        return Path(self.recipe_folder).parent

    @property
    def rust_target(self) -> str | None:
        """Empty for the host's own, and None if it cannot be told."""
        if self.options.rust_target:
            return str(self.options.rust_target)
        if not cross_building(self) and self.settings.os != "Windows":
            return ""
        return RUST_TARGETS.get((str(self.settings.os), str(self.settings.arch)))

    def set_version(self) -> None:
        manifest = (self.checkout / "Cargo.toml").read_text("utf-8")
        self.version = re.findall(r'(?m)^version = "(.*)"', manifest)[0]

    def export_sources(self) -> None:
        # Cargo reads every member of the workspace, whichever it builds.
        products = ["target", "build", "dist", ".*", "*/__pycache__"]
        copy(self, "*", self.checkout, self.export_sources_folder, excludes=products)

    def validate(self) -> None:
        if self.settings.compiler == "msvc":
            raise ConanInvalidConfiguration("MSVC is not supported; use MinGW")
        if self.rust_target is None:
            raise ConanInvalidConfiguration(
                "set the option rust_target, such as thumbv7em-none-eabihf"
            )
        if self.options.shared and "-none" in self.rust_target:
            raise ConanInvalidConfiguration("bare metal has no shared libraries")

    def package_id(self) -> None:
        # The library is always optimised.
        del self.info.settings.build_type

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables.update(
            ORDEVAL_RUST_TARGET=self.rust_target,
            ORDEVAL_WITH_WINDOWS=bool(self.options.with_windows),
            ORDEVAL_WITH_INTERVALS=bool(self.options.with_intervals),
            CMAKE_INSTALL_DOCDIR="manual",
            CMAKE_TRY_COMPILE_TARGET_TYPE="STATIC_LIBRARY",
        )
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        package = Path(self.package_folder)
        for pattern in "LICENSE-*", "third-party/*":
            copy(self, pattern, package / "manual", package / "licenses")
        # Conan writes package files of its own.
        for folder in "manual", "lib/cmake", "lib/pkgconfig":
            rmdir(self, package / folder)
        shared = ["*.so*", "*.dylib", "*.dll*"]
        for pattern in ["libordeval.a"] if self.options.shared else shared:
            rm(self, pattern, package, recursive=True)

    def package_info(self) -> None:
        self.cpp_info.libs = ["ordeval"]
        if "-none" in (self.rust_target or ""):
            self.cpp_info.exelinkflags = ["-Wl,--gc-sections,-z,noexecstack"]
