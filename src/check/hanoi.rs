//! Replays Hanoi solutions.
