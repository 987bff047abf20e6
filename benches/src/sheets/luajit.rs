//! LuaJIT at its fastest: the loop runs inside Lua, over FFI buffers.

use mlua::{Function, Lua};

use super::entities::{Entities, Table};
use super::plain::NUDGE;
use crate::harness::{Contender, Job};

struct LuaJit {
    run: Function,
    results: Function,
    /// The functions work only while their state lives.
    _lua: Lua,
}

/// `script` is given the nudge and the tables, and returns a function that fills in one entity.
pub fn contender<const N: usize>(entities: &Entities<N>, tables: &[Table], script: &str) -> Contender {
    let job = load(entities, tables, script).expect("the Lua scripts load");
    Contender::new("LuaJIT", job)
}

fn load<const N: usize>(entities: &Entities<N>, tables: &[Table], script: &str) -> mlua::Result<LuaJit> {
    // SAFETY: only an unsafe state has the FFI. Our scripts stay within the buffers they allocate.
    let lua = unsafe { Lua::unsafe_new() };
    let tables = tables.iter().map(|&(name, values)| (name, values.to_vec()));
    let (run, results) = lua.load(include_str!("luajit.lua")).call((
        lua.load(script).into_function()?,
        NUDGE,
        lua.create_table_from(tables)?,
        entities.input_names.clone(),
        entities.stat_names.clone(),
        entities.float_inputs(),
    ))?;
    Ok(LuaJit { run, results, _lua: lua })
}

impl Job for LuaJit {
    fn run(&mut self) {
        self.run.call::<()>(()).expect("the Lua sheet runs");
    }

    fn results(&self) -> Vec<f64> {
        self.results.call(()).expect("Lua lists its results")
    }
}
