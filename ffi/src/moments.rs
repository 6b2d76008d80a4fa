//! `ordeval_moments`: measures for data with no known scale.
