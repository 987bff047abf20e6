//! One way of doing a work, and its timings.

use std::time::{Duration, Instant};

/// Long enough to drown the clock's cost, and the first pass's cold caches, yet often uninterrupted.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(2);

pub trait Job {
    /// One pass over the whole work. Only this is timed.
    fn run(&mut self);

    /// Everything that the last pass wrote.
    fn results(&self) -> Vec<f64>;
}

pub struct Contender {
    pub(super) name: &'static str,
    /// How far, relatively, a result may be from the reference, if it has to match.
    pub(super) tolerance: Option<f64>,
    pub(super) job: Box<dyn Job>,
    samples: Vec<Duration>,
}

/// A contender that include-rules is compared with.
pub struct Peer {
    pub(super) contender: Contender,
    /// How many times faster include-rules should be.
    pub(super) target: Option<f64>,
}

impl Contender {
    pub fn new(name: &'static str, job: impl Job + 'static) -> Self {
        Self { name, tolerance: Some(0.0), job: Box::new(job), samples: Vec::new() }
    }

    /// Excuses a contender that reorders float operations from matching the last bits.
    pub fn reordering_floats(self) -> Self {
        Self { tolerance: Some(1e-12), ..self }
    }

    /// Excuses a contender that only shows what a part of the work costs.
    pub fn without_results(self) -> Self {
        Self { tolerance: None, ..self }
    }

    pub fn with_target(self, factor: f64) -> Peer {
        Peer { contender: self, target: Some(factor) }
    }

    pub fn without_target(self) -> Peer {
        Peer { contender: self, target: None }
    }

    pub(super) fn sample(&mut self) {
        let start = Instant::now();
        let mut passes = 0;
        while passes == 0 || start.elapsed() < SHORTEST_SAMPLE {
            self.job.run();
            passes += 1;
        }
        self.samples.push(start.elapsed() / passes);
    }

    /// The time of a pass in the fastest sample. Other processes only ever add to it.
    pub(super) fn best(&self) -> Duration {
        self.samples.iter().copied().min().expect("a work has a round")
    }
}
