//! Why a command ends without its result.

use rules_compiler::{Error, Report};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

pub(crate) enum Failure {
    Rules(Report),
    Message(String),
    Output(io::Error),
    /// The output has already said what is wrong.
    Told,
}

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Self::Rules(report)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Message(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Failure {
    pub(crate) fn file(verb: &str, path: &Path, cause: &impl Display) -> Self {
        Self::Message(format!("cannot {verb} `{}`: {cause}", path.display()))
    }

    pub(crate) fn report(self) -> ExitCode {
        match self {
            // Whoever reads the output has seen enough.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Output(error) => print_error(&format!("cannot write the output: {error}")),
            Self::Message(message) => print_error(&message),
            Self::Rules(report) => print_problems(&report),
            Self::Told => {}
        }
        ExitCode::FAILURE
    }
}

fn print_error(message: &str) {
    _ = writeln!(anstream::stderr(), "\x1b[1;91merror\x1b[0m: {message}");
}

/// The stream drops the colours unless it is a terminal.
pub(crate) fn print_problems(report: &Report) {
    let mut stream = anstream::stderr().lock();
    _ = report.problems().iter().try_for_each(|problem| writeln!(stream, "{}\n", problem.coloured));
}
