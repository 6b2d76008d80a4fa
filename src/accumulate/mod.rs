//! Accumulators hold state and know no formulas.
