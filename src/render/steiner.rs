//! Pictures of the reduction.
