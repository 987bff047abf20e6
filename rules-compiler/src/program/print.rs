//! Code as text, for people who work on the compiler and for snapshot tests.
//!
//! Constants and reads are written where they are used. An operation that can fail ends in `?`.

use super::schema::{Schema, Sheet};
use super::{Block, Body, Code, Instruction, Place, Routine};
use crate::base::id::Reg;
use crate::lang::operation::{Op, Question};
use crate::lang::{Datum, Type};
use std::collections::HashMap;

pub(crate) fn listing(code: &Code, schema: &Schema) -> String {
    let mut printer = Printer { schema, sheet: None, text: String::new(), names: HashMap::new(), variables: 0 };
    for (code, sheet) in code.sheets.iter().zip(&schema.sheets) {
        printer.sheet = Some(sheet);
        for step in &code.steps {
            let name = &sheet.variables[step.variable].name;
            printer.routine(&format!("{}.{name} ({:?})", sheet.name, code.storage[step.variable]), &step.routine);
        }
    }
    printer.sheet = None;
    for (routine, export) in code.exports.iter().zip(&schema.exports) {
        printer.routine(&format!("{}()", export.name), routine);
    }
    printer.text
}

struct Printer<'p> {
    schema: &'p Schema,
    sheet: Option<&'p Sheet>,
    text: String,
    /// How each register of the present body is written.
    names: HashMap<Reg, String>,
    variables: usize,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, text: &str) {
        self.text.extend([&"  ".repeat(depth), text, "\n"]);
    }

    fn routine(&mut self, title: &str, routine: &Routine) {
        self.line(0, title);
        for (body, path) in routine.bodies().zip(["general", "fast"]) {
            self.line(1, path);
            self.names.clear();
            self.variables = 0;
            self.block(body, &body.root, 2);
        }
    }

    fn block(&mut self, body: &Body, block: &Block, depth: usize) {
        for &reg in &block.order {
            let name = match body.instruction(reg) {
                Instruction::Constant(datum) => constant(datum, body.type_of(reg)),
                Instruction::Read(place) => self.place(*place),
                _ => self.definition(body, reg, depth),
            };
            self.names.insert(reg, name);
        }
        self.line(depth, &format!("give {}", self.names[&block.result]));
    }

    /// Writes the instruction of `reg`, and gives the variable that holds it.
    fn definition(&mut self, body: &Body, reg: Reg, depth: usize) -> String {
        let instruction = body.instruction(reg);
        let text = match instruction {
            Instruction::Apply(op, operands) => self.call(op, operands),
            Instruction::Attempt(op, operands, _) => self.call(op, operands) + "?",
            Instruction::If(condition, _) => format!("if {}", self.names[condition]),
            Instruction::Each(object, first, _) => format!("each effect of {object}, from {}", self.names[first]),
            _ => "try".to_owned(),
        };
        let variable = format!("v{}", self.variables);
        self.variables += 1;
        self.line(depth, &format!("{variable} = {text}"));
        for (position, block) in instruction.blocks().iter().enumerate() {
            if position > 0 {
                self.line(depth, "else");
            }
            self.block(body, block, depth + 1);
        }
        variable
    }

    fn place(&self, place: Place) -> String {
        match (place, self.sheet) {
            (Place::Stat(stat), Some(sheet)) => format!("`{}`", sheet.variables[stat].name),
            (Place::Input(input), Some(sheet)) => format!("input `{}`", sheet.variables[input].name),
            (Place::StatOf(position, sheet, stat), _) => {
                format!("Parameter({position}).`{}`", self.schema.sheets[sheet].variables[stat].name)
            }
            _ => format!("{place:?}"),
        }
    }

    fn call(&self, op: &Op, operands: &[Reg]) -> String {
        let tables = &self.schema.tables;
        let name = match op {
            Op::Builtin(builtin) => format!("{builtin:?}"),
            Op::Round { rounding, is_bounded } => format!("{}{rounding:?}", if *is_bounded { "Bounded" } else { "" }),
            Op::Search(table, search) => format!("Search{search:?} {}", tables[*table].name),
            Op::Cell(table, column) => format!("Cell {}.{}", tables[*table].name, tables[*table].columns[*column].name),
            Op::Filter(filter) => format!("{:?}If", filter.total),
            Op::Ask(Question::Object(aspect, among)) => format!("{aspect:?} {:?}", among.objects),
            Op::Find(_) => "Find".to_owned(),
            Op::Element(list) => format!("Element {}", list.number),
            other => format!("{other:?}"),
        };
        let operands: Vec<&str> = operands.iter().map(|operand| self.names[operand].as_str()).collect();
        format!("{name}({})", operands.join(", "))
    }
}

fn constant(datum: &Datum, ty: Type) -> String {
    match datum {
        Datum::Number(whole) if ty == Type::Whole => whole.to_string(),
        Datum::Number(number) => format!("{number:?}"),
        Datum::Text(text) => format!("{:?}", text.as_str()),
        other => format!("{other:?}"),
    }
}
