//! Point sets as text.
