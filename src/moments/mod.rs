//! Error and agreement measures for data with no known scale.
