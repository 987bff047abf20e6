//! The spreadsheet functions that take more than a few instructions. A game only holds those that its rules call.

pub mod criterion;
pub mod statistics;
pub mod text;
