//! Drives the C, C++ and firmware tests.
