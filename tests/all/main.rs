//! Every test that goes through the public API or the binary. One test binary links once.

mod any;
mod batch;
mod bench;
mod bfs;
mod bfs_faults;
mod bounds;
mod browser;
mod certificates;
mod common;
mod diameter;
mod estimate;
mod fewest_moves;
mod gpu;
mod hanoi;
mod hanoi_verify;
mod input;
mod job_status;
mod jobs;
mod learning;
mod output;
mod partial_goals;
mod pdb;
mod release;
mod release_api;
mod render;
mod reproduce;
#[cfg(unix)]
mod slurm;
mod solve;
mod steiner;
mod steiner_brute_force;
mod steiner_certificate;
mod steiner_cli;
mod steiner_player;
