//! What a command takes from the machine.

use std::fmt;
use std::process::Command;

use wait4::Wait4;

/// It counts the processes that the command starts, except on Windows.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// User and system time, which neither the number of cores nor other work changes much.
    pub seconds: f64,
    /// The peak of the largest process.
    pub megabytes: f64,
}

impl Cost {
    pub fn of(command: &mut Command) -> Self {
        let used = command.spawn().and_then(Wait4::wait4).unwrap_or_else(|error| panic!("{command:?}: {error}"));
        assert!(used.status.success(), "{command:?} failed: {}", used.status);
        Self {
            seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
            megabytes: used.rusage.maxrss as f64 / 1e6,
        }
    }

    pub fn then(self, next: Self) -> Self {
        Self { seconds: self.seconds + next.seconds, megabytes: self.megabytes.max(next.megabytes) }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} s, {:.0} MB", self.seconds, self.megabytes)
    }
}
