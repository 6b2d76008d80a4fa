//! Exact rank measures on whole arrays.
