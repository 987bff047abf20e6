//! What can happen to a sheet's objects.

/// One step, as the `rules` command takes them.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Something is done to the object with this scope and name.
    Object(Action, String, String),
    /// Time passes.
    Tick(u32),
}

/// What is done to one object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// `grant`
    Grant,
    /// `revoke`
    Revoke,
    /// `install_up_to`
    Install(u32),
    /// `uninstall`
    Uninstall(u32),
}

/// What a [`Change`] reported: the names of the objects that expired, went in or came out, and how many of each.
pub type Moved = Vec<(String, u32)>;

impl Change {
    /// Reads a flag of the `rules` command, unless it is not a step.
    pub(crate) fn parse(flag: &str, value: &str) -> Option<Self> {
        let (object, count) = value.rsplit_once('=').map_or((value, 1), |(name, count)| (name, count.parse().unwrap()));
        let action = match flag {
            "--grant" => Action::Grant,
            "--revoke" => Action::Revoke,
            "--install" => Action::Install(count),
            "--uninstall" => Action::Uninstall(count),
            "--tick" => return Some(Self::Tick(value.parse().unwrap())),
            _ => return None,
        };
        let (scope, name) = object.split_once(':').expect("SCOPE:Name");
        Some(Self::Object(action, scope.to_owned(), name.to_owned()))
    }
}
