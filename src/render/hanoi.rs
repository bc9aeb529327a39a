//! Hanoi pictures.
