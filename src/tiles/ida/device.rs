//! Where a search runs: on the processor or on a graphics card.

use super::{
    backend::{Backend, Task, WorkQueue},
    engine::Engine,
    gpu::{self, Adapter, AdapterKind, Gpu, Usage},
    worker::Load,
};
use crate::{Control, Error, Result, runtime::units::show_bytes};
use parking_lot::Mutex;
use serde::{Serialize, Serializer};
use std::{fmt, str::FromStr, sync::OnceLock, time::Duration};

// What `auto` assumes. They are cautious guesses, not measurements.
/// One thread's time for a node.
const SECONDS_PER_NODE: f64 = 2.5e-8;
/// Starting the driver and compiling the shaders.
const OPENING_SECONDS: f64 = 1.0;
const UPLOAD_SECONDS_PER_BYTE: f64 = 5e-10;
/// A search that the processor ends sooner is not worth the rounds that a card needs to reach its depth.
const SHORTEST_SEARCH_SECONDS: f64 = 0.01;
/// After this much searching, a card that has been slower than the processor is left.
const TRIAL_TIME: Duration = Duration::from_secs(3);

/// Where searches run. The default answer has the same moves on any.
///
/// As text it is `auto`, `cpu`, `gpu` or `gpu:N`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// A real card once the work foreseen repays the upload, and otherwise the processor.
    #[default]
    Auto,
    /// The processor alone. No driver is loaded.
    Cpu,
    /// The first of [`devices`], even a software one.
    Gpu,
    /// The one of [`devices`] with this number.
    Adapter(usize),
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Cpu => f.write_str("cpu"),
            Self::Gpu => f.write_str("gpu"),
            Self::Adapter(number) => write!(f, "gpu:{number}"),
        }
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "cpu" => Ok(Self::Cpu),
            "gpu" => Ok(Self::Gpu),
            other => (other.strip_prefix("gpu:").and_then(|number| number.parse().ok()).map(Self::Adapter))
                .ok_or_else(|| Error::input("device", format!("{text:?} is not auto, cpu, gpu or gpu:N"))),
        }
    }
}

impl Serialize for Device {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The graphics adapters that a search can use, the best first. It loads their drivers.
///
/// The list is empty where there is no driver, and without the `gpu` feature.
pub fn devices() -> Vec<Adapter> {
    gpu::adapters()
}

/// Opens a card when one is wanted, and keeps it with its tables from search to search.
#[derive(Default)]
pub(crate) struct DeviceSelector {
    device: Device,
    card: Mutex<Card>,
}

#[derive(Default)]
struct Card {
    has_looked: bool,
    gpu: Option<Gpu>,
    /// The processor time of the searches that it could have had since its last.
    seconds_passed_over: f64,
    usage: Usage,
}

impl DeviceSelector {
    pub(crate) fn new(device: Device) -> Self {
        Self { device, card: Mutex::default() }
    }

    pub(crate) fn insists_on_a_card(&self) -> bool {
        matches!(self.device, Device::Gpu | Device::Adapter(_))
    }

    /// Opens the card that the user has asked for, if any, given the memory that is left for its driver.
    pub(crate) fn open(&self, spare_bytes: u64) -> Result<()> {
        if !self.insists_on_a_card() {
            return Ok(());
        }
        let refuse = |cause: String| Error::input("option `device`", cause);
        if spare_bytes < gpu::DRIVER_BYTES {
            let more = show_bytes(gpu::DRIVER_BYTES - spare_bytes);
            return Err(refuse(format!("a card's driver needs {more} more than option `memory` leaves")));
        }
        let mut card = self.card.lock();
        if card.gpu.is_none() {
            let opened = Gpu::open(|adapter| [Device::Gpu, Device::Adapter(adapter.number)].contains(&self.device));
            let absent = || match (self.device, devices().len()) {
                _ if !cfg!(feature = "gpu") => "this program was built without its `gpu` feature".into(),
                (Device::Adapter(number), count @ 1..) => {
                    format!("there is no adapter {number}; their numbers end at {}", count - 1)
                }
                _ => "no graphics adapter was found; a card needs a Vulkan or Metal driver".into(),
            };
            (card.gpu, card.has_looked) = (Some(opened.unwrap_or_else(|| Err(absent())).map_err(refuse)?), true);
        }
        Ok(())
    }

    /// The back end for a search of about `nodes`, with `later_nodes` foreseen after it.
    pub(crate) fn backend<'a>(&'a self, nodes: u64, later_nodes: u64, control: &'a Control) -> Selected<'a> {
        Selected { selector: self, nodes, later_nodes, control, adapter: OnceLock::new() }
    }
}

impl Card {
    /// Whether `auto` gives it a search that takes the processor `seconds`, with `later_seconds` to follow.
    fn repays(&mut self, (seconds, later_seconds): (f64, f64), upload_bytes: u64, seconds_per_node: f64) -> bool {
        let Usage { nodes, time } = self.usage;
        if seconds < SHORTEST_SEARCH_SECONDS
            || time > TRIAL_TIME && time.as_secs_f64() > nodes as f64 * seconds_per_node
        {
            return false;
        }
        let opening = if self.has_looked { 0.0 } else { OPENING_SECONDS };
        self.seconds_passed_over += seconds;
        let repays =
            self.seconds_passed_over + later_seconds >= opening + upload_bytes as f64 * UPLOAD_SECONDS_PER_BYTE;
        self.seconds_passed_over *= f64::from(!repays);
        repays
    }
}

/// The card, if it is to have this search. What it does not take is left in the queue for the processor.
pub(crate) struct Selected<'a> {
    selector: &'a DeviceSelector,
    nodes: u64,
    later_nodes: u64,
    control: &'a Control,
    adapter: OnceLock<String>,
}

impl Selected<'_> {
    /// The card's name, if it has done any of the work.
    pub(crate) fn adapter(&self) -> Option<String> {
        self.adapter.get().cloned()
    }
}

impl Backend for Selected<'_> {
    fn search(&self, engine: &Engine, _: Load, queue: &dyn WorkQueue) -> Result<Vec<Task>> {
        let device = self.selector.device;
        let tables = engine.tables_of_bits().filter(|_| device != Device::Cpu && queue.waiting() > 0);
        // A card serves one search at a time. Waiting for it on a thread of the pool could deadlock.
        let Some(((tables, _), mut card)) = tables.and_then(|tables| Some((tables, self.selector.card.try_lock()?)))
        else {
            return Ok(Vec::new());
        };
        if device == Device::Auto {
            let each = SECONDS_PER_NODE / rayon::current_num_threads() as f64;
            let upload = card.gpu.as_ref().map_or(tables.plan().resident_bytes(), |gpu| gpu.upload_bytes(engine));
            let seconds = (self.nodes as f64 * each, self.later_nodes as f64 * each);
            if engine.spare_bytes < gpu::DRIVER_BYTES || !card.repays(seconds, upload, each) {
                return Ok(Vec::new());
            }
            if !std::mem::replace(&mut card.has_looked, true) {
                let opened = Gpu::open(|adapter| adapter.kind != AdapterKind::Software);
                card.gpu = opened.and_then(|opened| opened.map_err(|cause| self.control.notice(&cause)).ok());
            }
        }
        let Card { gpu: Some(gpu), usage, .. } = &mut *card else { return Ok(Vec::new()) };
        let (returned, used) = gpu.search(engine, queue, self.control)?;
        if let Some(Usage { nodes, time }) = used {
            (usage.nodes, usage.time) = (usage.nodes + nodes, usage.time + time);
            self.adapter.get_or_init(|| gpu.name().into());
        }
        Ok(returned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_reads_as_it_prints() {
        for device in [Device::Auto, Device::Cpu, Device::Gpu, Device::Adapter(3)] {
            assert_eq!(device.to_string().to_uppercase().parse::<Device>().unwrap(), device);
        }
        for text in ["", "cuda", "gpu:", "gpu:-1", "cpu:0"] {
            assert!(text.parse::<Device>().unwrap_err().to_string().contains("gpu:N"));
        }
    }

    #[test]
    fn auto_takes_a_card_once_the_work_repays_the_upload() {
        let (mut card, upload, each) = (Card::default(), 12_000_000_000, 1e-8);
        assert!(!card.repays((0.001, 1e6), upload, each), "a tiny search stays on the processor");
        assert!(Card::default().repays((1.0, 6.5), upload, each));
        let repaid: Vec<bool> = (0..3).map(|_| card.repays((3.0, 0.0), upload, each)).collect();
        assert_eq!(repaid, [false, false, true]);

        card.has_looked = true;
        card.usage = Usage { nodes: 500_000_000, time: Duration::from_secs(4) };
        assert!(card.repays((0.1, 0.0), 0, each), "its tables are there, and it has been faster");
        card.usage.nodes = 300_000_000;
        assert!(!card.repays((1000.0, 0.0), 0, each), "it has been slower than the processor");
    }
}
