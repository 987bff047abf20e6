//! The methods that are the same for every sheet that has them. Generated code calls these macros
//! inside `impl Sheet { … }`, where the sheet has the field `state`.

mod equipment;
mod features;
mod objects;
mod save;
