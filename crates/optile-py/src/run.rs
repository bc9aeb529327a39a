//! Runs a library call on a pool of threads. The calling thread waits without the GIL, and wakes for signals, progress
//! and whatever Python code the work needs run.

use crate::{
    error::{Result, json, with_keywords},
    keywords::{Keywords, With},
    process,
};
use optile::{Control, Error, StopReason};
use pyo3::prelude::*;
use std::{
    panic::{self, AssertUnwindSafe},
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant},
};

const TICK: Duration = Duration::from_millis(100);
/// Interrupted work has this long to save what it has done. After that it ends in the background.
const GRACE: Duration = Duration::from_millis(600);
const MOST_THREADS: usize = 4096;

type Request = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

enum Event {
    Request(Request),
    Done,
}

/// The work's side of a call.
pub struct Caller {
    pub control: Control,
    events: Sender<Event>,
}

impl Caller {
    /// Runs `call` on the calling thread, and waits for it. An exception there ends the work, and is raised.
    pub fn ask<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> optile::Result<T> {
        let (reply, replies) = mpsc::channel();
        let request: Request = Box::new(move |py| call(py).map(|value| drop(reply.send(value))));
        // Once the caller has left, the request is dropped, and no reply comes.
        drop(self.events.send(Event::Request(request)));
        replies.recv().map_err(|_| Error::Stopped(StopReason::Cancelled))
    }

    pub fn notice(&self, text: &str) {
        send_notice(&self.events, text);
    }
}

fn send_notice(events: &Sender<Event>, text: &str) {
    let text = with_keywords(text);
    let _ = events.send(Event::Request(Box::new(move |py| warn(py, &text))));
}

pub fn warn(py: Python<'_>, text: &str) -> PyResult<()> {
    py.import("optile._errors")?.call_method1("warn", (text,)).map(drop)
}

/// The keywords that every long call takes.
pub struct Run<'py> {
    py: Python<'py>,
    threads: Option<usize>,
    time_limit: Option<Duration>,
    node_limit: Option<u64>,
    quiet: bool,
    progress: Option<Bound<'py, PyAny>>,
}

impl<'py> Run<'py> {
    pub fn new(keywords: &Keywords<'py>) -> Result<Self> {
        let threads = keywords.whole("threads")?;
        if let Some(threads) = threads.filter(|threads| !(1..=MOST_THREADS).contains(threads)) {
            let cause = format!("expected from 1 to {MOST_THREADS}, found {threads}");
            return Err(Error::input("option `threads`", cause).into());
        }
        let (time_limit, quiet) = (keywords.duration("time_limit")?, keywords.is_set("quiet")?);
        let progress = keywords.take("progress")?;
        if let Some(other) = progress.as_ref().filter(|progress| !progress.is_callable()) {
            return Err(Error::input("option `progress`", format!("expected a function, found {other:?}")).into());
        }
        Ok(Self { py: keywords.0.py(), threads, time_limit, node_limit: None, quiet, progress })
    }

    /// For a call that counts nodes.
    pub fn of_search(keywords: &Keywords<'py>) -> Result<Self> {
        Ok(Self { node_limit: keywords.count("node_limit")?, ..Self::new(keywords)? })
    }

    pub fn has_limits(&self) -> bool {
        self.time_limit.is_some() || self.node_limit.is_some()
    }

    pub fn call<T: Send + 'static>(
        self,
        work: impl FnOnce(&Caller) -> optile::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (outcome, outcomes) = mpsc::channel();
        self.attend(Box::new(move |caller| {
            drop(outcome.send(panic::catch_unwind(AssertUnwindSafe(|| work(caller)))))
        }))?;
        let outcome = outcomes.recv().expect("work that is done has sent its outcome");
        Ok(outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))?)
    }

    fn attend(self, work: Box<dyn FnOnce(&Caller) + Send>) -> Result<()> {
        let (py, pool) = (self.py, process::take_pool(self.py, self.threads)?);
        let (events, mut inbox) = mpsc::channel();
        let notices = events.clone();
        let control = Control::default().on_notice(move |text| send_notice(&notices, text));
        let control = control.with(self.time_limit, Control::time_limit).with(self.node_limit, Control::node_limit);
        let caller = Caller { control: control.clone(), events };
        pool.spawn(move || {
            work(&caller);
            let _ = caller.events.send(Event::Done);
        });

        let mut display = None;
        let outcome = self.serve(&mut inbox, &control, &mut display);
        let is_idle = outcome.is_ok() || {
            control.cancel();
            let deadline = Instant::now() + GRACE;
            let next = move || inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
            py.detach(move || std::iter::from_fn(next).any(|event| matches!(event, Event::Done)))
        };
        if is_idle {
            process::keep_pool(py, pool);
        }
        let closed = display.map_or(Ok(()), |display| display.call_method0("close").map(drop));
        Ok(outcome.and(closed)?)
    }

    /// Returns once the work is done, or with the first exception. The display is made when it is first needed.
    fn serve(
        &self,
        inbox: &mut Receiver<Event>,
        control: &Control,
        display: &mut Option<Bound<'py, PyAny>>,
    ) -> PyResult<()> {
        let (py, mut ticked) = (self.py, Instant::now());
        loop {
            let (inbox, wait) = (&mut *inbox, TICK.saturating_sub(ticked.elapsed()));
            match py.detach(move || inbox.recv_timeout(wait)) {
                Ok(Event::Done) => return Ok(()),
                Ok(Event::Request(request)) => request(py)?,
                Err(_) => {}
            }
            py.check_signals()?;
            if ticked.elapsed() < TICK {
                continue;
            }
            ticked = Instant::now();
            let Some(progress) = control.progress() else { continue };
            let display = match &mut *display {
                Some(display) => display,
                none => {
                    none.insert(py.import("optile._progress")?.call_method1("Display", (self.quiet, &self.progress))?)
                }
            };
            let detail = with_keywords(&progress.detail);
            display.call_method1("update", (json(&progress.detail(detail)),))?;
        }
    }
}
