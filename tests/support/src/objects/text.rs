//! A plan as a token file.

use super::plan::*;
use std::fmt::{self, Display, Formatter};

pub(super) fn scope(object: usize) -> &'static str {
    SCOPES[object / IN_A_SCOPE]
}

pub(super) fn name(object: usize) -> String {
    format!("Thing {object}")
}

impl Display for Plan {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "INPUT:INTEGER=Level\tDEFAULT:1\nINPUT:BOOLEAN=Lax\tDEFAULT:true")?;
        writeln!(f, "INPUT:Sense=Pick\tDEFAULT:{}", name(SENSES.start))?;
        for scope in SCOPES {
            writeln!(
                f,
                "DYNAMICSCOPE:{scope}\tEXCLUSIVE:{}",
                if scope == self::scope(RACES.start) { "YES" } else { "NO" }
            )?;
        }
        (0..self.padding).try_for_each(|stat| writeln!(f, "GLOBAL:Pad{stat}\tMODIFY:Pad{stat}|SET|Might+{stat}"))?;
        for (position, (variable, name)) in self.variables.iter().zip(VARIABLES).enumerate() {
            let token = if LOCALS.contains(&position) { "LOCAL:Sense|" } else { "GLOBAL:" };
            let format = if variable.is_integer { "INTEGER" } else { "NUMBER" };
            let range = if variable.is_clamped { format!("\tRANGE:{}..{}", CLAMP[0], CLAMP[1]) } else { String::new() };
            writeln!(f, "{token}{format}={name}\tDEFAULT:{}{range}", variable.default)?;
        }
        writeln!(f, "LIMIT:{}<=if(Lax,1e300,{})", VARIABLES[self.limit.0], self.limit.1)?;
        self.effects(f, None, &self.always)?;
        for (number, object) in self.objects.iter().enumerate() {
            let group = if number % 2 == 1 { "Odd" } else { "Even" };
            writeln!(f, "{}:{}\tGROUP:{group}\tSTACKS:{}", scope(number), name(number), object.most)?;
            object.duration.iter().try_for_each(|ticks| writeln!(f, "\tDURATION:{ticks}"))?;
            object.requirement.iter().try_for_each(|condition| writeln!(f, "\tREQUIRES:or(Lax,{condition})"))?;
            self.effects(f, Some(number), &object.grants)?;
        }
        Ok(())
    }
}

impl Plan {
    fn effects(&self, f: &mut Formatter<'_>, source: Option<usize>, grants: &[usize]) -> fmt::Result {
        let indent = if source.is_some() { "\t" } else { "" };
        grants.iter().try_for_each(|&granted| writeln!(f, "{indent}GRANT:{}|{}", scope(granted), name(granted)))?;
        let mut own = self.modifiers.iter().filter(|modifier| modifier.source == source);
        own.try_for_each(|modifier| writeln!(f, "{indent}{modifier}"))
    }
}

impl Display for Modifier {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.others {
            None => write!(f, "MODIFY:"),
            Some(Grouping::All) => write!(f, "MODIFYOTHER:Sense|ALL|"),
            Some(Grouping::Odd) => write!(f, "MODIFYOTHER:Sense|GROUP=Odd|"),
            Some(Grouping::Key(sense)) => write!(f, "MODIFYOTHER:PC.Sense|KEY={}|", name(sense)),
            Some(Grouping::Name(sense)) => write!(f, "MODIFYOTHER:Sense|{}|", name(sense)),
        }?;
        write!(f, "{}|{}|{}|PRIORITY={}", VARIABLES[self.variable], self.operation, self.amount, self.priority)?;
        self.kind.iter().try_for_each(|kind| write!(f, "|TYPE={kind}"))?;
        self.condition.iter().try_for_each(|condition| write!(f, "|IF={condition}"))
    }
}

impl Display for Subject {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Fixed(object) => write!(f, "{}[\"{}\"]", scope(object), name(object)),
            Self::Picked => write!(f, "Pick"),
            Self::Owner => unreachable!("its locals have bare names"),
        }
    }
}

impl Display for Amount {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Constant(number) => write!(f, "{number}"),
            Self::Level => write!(f, "Level"),
            Self::Stat(variable) | Self::Local(Subject::Owner, variable) => write!(f, "{}", VARIABLES[variable]),
            Self::Local(subject, variable) => write!(f, "{subject}.{}", VARIABLES[variable]),
            Self::Stacks(subject) => write!(f, "stacks({subject})"),
            Self::HalfOfValue => write!(f, "value()/2"),
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Has(subject) => write!(f, "has({subject})"),
            Self::Below(amount, bound) => write!(f, "{amount}<{bound}"),
        }
    }
}
