//! Checked rules → a [`Program`](crate::program::Program).

pub(crate) mod layout;
pub(crate) mod lower;
pub(crate) mod optimize;
