//! A solution as a page.
