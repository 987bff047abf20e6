//! The tokens, and where each can stand.

use super::keyword;
use crate::source::Snippet;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Sheet,
    Input,
    Global,
    Pool,
    Function,
    FormatDefault,
    Scope,
    Local,
    Parameter,
    Slot,
    Limit,
    /// The name of a scope, which declares one of its objects.
    Object,

    Modify,
    ModifyOther,
    Grant,

    Group,
    Stacks,
    Stacking,
    Duration,
    Requires,
    While,
    Immune,
    Slots,
    Size,

    Default,
    Range,
    Regen,
    Open,
    Value,
    Exclusive,
    Alias,
    Explanation,
    /// `EXPLANATION@de`
    Translation,
}

pub(super) const TOKENS: [(&str, Token); 31] = [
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
    ("POOL", Token::Pool),
    ("REGEN", Token::Regen),
    ("PARAM", Token::Parameter),
    ("STACKING", Token::Stacking),
    ("WHILE", Token::While),
    ("IMMUNE", Token::Immune),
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
                | Stacking
                | Duration
                | Requires
                | While
                | Immune
                | Slots
                | Size
                | Alias
                | Explanation
                | Translation
        )
    }

    /// Whether a scope may have its name, and then takes its place.
    pub(super) fn yields_to_scope(self) -> bool {
        matches!(self, Self::Pool | Self::Parameter)
    }

    /// Whether its word may well head a plain column, so that only its capitals make a token there.
    pub(super) fn is_common_word(self) -> bool {
        use Token::*;
        matches!(self, Size | Group | Explanation | Stacking | While | Immune)
    }

    /// Whether it means something with nothing before it.
    pub(super) fn stands_alone(self) -> bool {
        use Token::*;
        matches!(
            self,
            Sheet
                | Input
                | Global
                | Pool
                | Function
                | FormatDefault
                | Scope
                | Local
                | Parameter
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
