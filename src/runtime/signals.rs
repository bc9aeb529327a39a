//! The signals with which users and schedulers ask for a stop.

use signal_hook::{consts::*, flag::register};
use std::{
    io,
    sync::{Arc, atomic::AtomicBool},
};

/// Has each of them set `flag`.
pub(super) fn catch(flag: &Arc<AtomicBool>) -> io::Result<()> {
    register(SIGINT, flag.clone())?;
    register(SIGTERM, flag.clone())?;
    #[cfg(unix)]
    {
        register(SIGUSR1, flag.clone())?;
        register(SIGXCPU, flag.clone())?;
        // `nohup` ignores the signal so that the work outlives its terminal.
        if !is_ignored(SIGHUP) {
            register(SIGHUP, flag.clone())?;
        }
        // Caught, a file-size limit makes the write fail with an error that names the file.
        register(SIGXFSZ, Arc::default())?;
    }
    Ok(())
}

#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and a call with no new action only fills in the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
