//! The tokens, and where each can stand.

use super::keyword;
use crate::source::Snippet;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Sheet,
    Input,
    Global,
    Function,
    FormatDefault,
    Scope,
    Local,
    Slot,
    Limit,
    /// The name of a scope, which declares one of its objects.
    Object,

    Modify,
    ModifyOther,
    Grant,

    Group,
    Stacks,
    Duration,
    Requires,
    Slots,
    Size,

    Default,
    Range,
    Open,
    Value,
    Exclusive,
    Alias,
    Explanation,
    /// `EXPLANATION@de`
    Translation,
}

pub(super) const TOKENS: [(&str, Token); 25] = [
    ("MODIFY", Token::Modify),
    ("MODIFYOTHER", Token::ModifyOther),
    ("GRANT", Token::Grant),
    ("SHEET", Token::Sheet),
    ("INPUT", Token::Input),
    ("GLOBAL", Token::Global),
    ("FUNCTION", Token::Function),
    ("DEFAULTVARIABLEVALUE", Token::FormatDefault),
    ("DYNAMICSCOPE", Token::Scope),
    ("LOCAL", Token::Local),
    ("SLOT", Token::Slot),
    ("LIMIT", Token::Limit),
    ("GROUP", Token::Group),
    ("STACKS", Token::Stacks),
    ("DURATION", Token::Duration),
    ("REQUIRES", Token::Requires),
    ("SLOTS", Token::Slots),
    ("SIZE", Token::Size),
    ("DEFAULT", Token::Default),
    ("RANGE", Token::Range),
    ("OPEN", Token::Open),
    ("VALUE", Token::Value),
    ("EXCLUSIVE", Token::Exclusive),
    ("ALIAS", Token::Alias),
    ("EXPLANATION", Token::Explanation),
];

impl Token {
    pub(super) fn find(word: &str) -> Option<Self> {
        keyword::find(word, &TOKENS)
    }

    /// Whether it says something of the object before it.
    pub(super) fn describes_object(self) -> bool {
        use Token::*;
        matches!(
            self,
            Modify
                | ModifyOther
                | Grant
                | Group
                | Stacks
                | Duration
                | Requires
                | Slots
                | Size
                | Alias
                | Explanation
                | Translation
        )
    }

    /// Whether it means something with nothing before it.
    pub(super) fn stands_alone(self) -> bool {
        use Token::*;
        matches!(
            self,
            Sheet
                | Input
                | Global
                | Function
                | FormatDefault
                | Scope
                | Local
                | Slot
                | Limit
                | Object
                | Modify
                | ModifyOther
                | Grant
        )
    }
}

/// `TOKEN:value`
#[derive(Clone)]
pub(super) struct Field<'a> {
    pub(super) token: Token,
    pub(super) word: Snippet<'a>,
    pub(super) value: Snippet<'a>,
}
