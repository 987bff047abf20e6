//! A line on the terminal that says what a slow command is doing.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(100);

/// Takes its line away when it is dropped.
#[derive(Default)]
pub(crate) struct Progress {
    done: Arc<AtomicU64>,
    drawer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// For work of `total` steps. With none, it shows the time instead.
    pub(crate) fn start(label: &'static str, total: u64) -> Self {
        if io::stderr().is_terminal() { Self::on(io::stderr(), label, total) } else { Self::default() }
    }

    fn on(mut terminal: impl Write + Send + 'static, label: &'static str, total: u64) -> Self {
        let done = Arc::<AtomicU64>::default();
        let (stop, stopped) = mpsc::channel();
        let counter = done.clone();
        let start = Instant::now();
        let drawer = thread::spawn(move || {
            let mut width = 0;
            while stopped.recv_timeout(if width == 0 { PATIENCE } else { REDRAW }) == Err(RecvTimeoutError::Timeout) {
                let line = match total {
                    0 => format!("{label}: {} s", start.elapsed().as_secs()),
                    _ => format!("{label}: {} of {total}", counter.load(Ordering::Relaxed)),
                };
                width = line.len();
                _ = write!(terminal, "\r{line}");
            }
            if width > 0 {
                _ = write!(terminal, "\r{:width$}\r", "");
            }
        });
        Self { done, drawer: Some((stop, drawer)) }
    }

    pub(crate) fn advance(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, drawer)) = self.drawer.take() {
            drop(stop);
            _ = drawer.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Read;

    #[test]
    fn slow_work_shows_a_line_and_takes_it_away() {
        let (mut reader, writer) = io::pipe().unwrap();
        let progress = Progress::on(writer, "Plotting", 3);
        progress.advance();
        let mut shown = Vec::new();
        while !shown.ends_with(b"\rPlotting: 1 of 3") {
            let mut byte = [0];
            reader.read_exact(&mut byte).unwrap();
            shown.extend(byte);
        }
        drop(progress);
        assert!(io::read_to_string(reader).unwrap().ends_with("\r                \r"));
    }
}
