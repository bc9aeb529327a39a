//! What surrounds a command that takes time: threads, limits, signals and the progress display.

use super::{Exit, options::RunArgs, output::warn, progress::Display};
use optile::{Control, Error, Result, StopReason, io::is_awaiting_input, runtime::system};
use std::{
    sync::mpsc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

const TICK: Duration = Duration::from_millis(100);
/// Work that has not ended this long after a signal is blocked, most likely on a pipe. Every file is safe to abandon.
const SIGNAL_GRACE: Duration = Duration::from_secs(3);
/// When a tip is given. The nodes tell a long search from a wait for input.
const LONG_RUN: Duration = Duration::from_secs(5);
const LONG_RUN_NODES: u64 = 5_000_000;

/// Shows progress until it is dropped. Start one a process.
pub(super) struct Run {
    pub control: Control,
    /// The memory budget in bytes.
    pub memory: u64,
    /// The thread hears tips, and ends when the sender is dropped.
    watcher: Option<(mpsc::Sender<&'static str>, JoinHandle<()>)>,
}

impl RunArgs {
    pub(super) fn start(&self) -> Result<Run> {
        system::start_threads(self.threads.map_or_else(system::default_threads, usize::from))?;
        let mut control = Control::default().on_notice(warn);
        if let Some(limit) = self.time_limit {
            control = control.time_limit(limit);
        }
        control.stop_on_signals()?;
        let (stop, stopped) = mpsc::channel();
        let (watched, quiet) = (control.clone(), self.quiet);
        let thread = thread::Builder::new()
            .spawn(move || watch(&watched, quiet, &stopped))
            .map_err(Error::io("start", "the progress thread"))?;
        Ok(Run { control, memory: self.memory.unwrap_or_else(system::default_memory), watcher: Some((stop, thread)) })
    }
}

fn watch(control: &Control, quiet: bool, tips: &mpsc::Receiver<&str>) {
    let mut display = (!quiet).then(Display::new);
    let mut signalled_at = None;
    let (began, mut tip) = (Instant::now(), None);
    loop {
        match tips.recv_timeout(TICK) {
            Ok(text) => tip = Some(text),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
        }
        if let Some(tip) = tip.take_if(|_| !quiet && began.elapsed() >= LONG_RUN && control.nodes() >= LONG_RUN_NODES) {
            warn(tip);
        }
        if let Some(display) = &mut display {
            display.update(control);
        }
        let signalled = control.stopped() == Some(StopReason::Signal);
        let grace = if is_awaiting_input() { TICK } else { SIGNAL_GRACE };
        if signalled && signalled_at.get_or_insert_with(Instant::now).elapsed() > grace {
            drop(display);
            warn("stopped by a signal");
            std::process::exit(Exit::Stopped as i32);
        }
    }
}

impl Run {
    /// Prints `tip` once if the search turns out long, unless the run is quiet.
    pub(super) fn mention_if_long(&self, tip: &'static str) {
        self.watcher.iter().for_each(|(tips, _)| _ = tips.send(tip));
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.watcher.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
