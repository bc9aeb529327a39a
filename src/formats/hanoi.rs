//! Hanoi positions and moves as text.
