//! Leaves at once on Ctrl-C or SIGTERM, with the shell's code for it. Every write is atomic, so none needs finishing.

use std::sync::{Mutex, PoisonError};

use tokio::runtime::Runtime;

use crate::console::Console;

pub const INTERRUPTED: i32 = 130;

type Cleanup = Box<dyn FnOnce() + Send>;
static CLEANUPS: Mutex<Vec<Cleanup>> = Mutex::new(Vec::new());

/// For what a destructor would otherwise see to, as none runs when the process leaves at once.
pub fn on_leaving(cleanup: impl FnOnce() + Send + 'static) {
    CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(cleanup));
}

pub fn leave(code: i32) -> ! {
    // The lock is kept, so that a second caller cannot leave with another code meanwhile.
    let mut cleanups = CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner);
    cleanups.drain(..).rev().for_each(|cleanup| cleanup());
    std::process::exit(code)
}

/// For a failure that a cleanup may have caused. It never returns while another thread is leaving.
pub fn unless_leaving<T>(outcome: T) -> T {
    drop(CLEANUPS.lock());
    outcome
}

/// The runtime gets a thread of its own, so that it notices a signal while the main thread is busy comparing.
pub fn exit_on_signal(console: &Console, runtime: Runtime) -> std::io::Result<()> {
    let progress = console.progress.clone();
    on_leaving(crate::prompt::terminal::restore);
    on_leaving(move || progress.finish_and_clear());
    let stopped = {
        let _inside = runtime.enter();
        stopped()
    };
    std::thread::Builder::new().spawn(move || leave(runtime.block_on(stopped))).map(drop)
}

/// Listens from the moment that it is called, not from the first poll.
#[cfg(unix)]
fn stopped() -> impl Future<Output = i32> {
    use tokio::signal::unix::{SignalKind, signal};
    const TERMINATED: i32 = 143;
    let listeners =
        signal(SignalKind::interrupt()).and_then(|interrupt| Ok((interrupt, signal(SignalKind::terminate())?)));
    async move {
        let Ok((mut interrupt, mut terminate)) = listeners else { return std::future::pending().await };
        tokio::select! {
            _ = interrupt.recv() => INTERRUPTED,
            _ = terminate.recv() => TERMINATED,
        }
    }
}

#[cfg(not(unix))]
async fn stopped() -> i32 {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending::<()>().await;
    }
    INTERRUPTED
}
