//! Finding a row: by direct index if its keys are dense, else by perfect hash, else by binary search,
//! which for one numeric column covers only a few rows.

use super::Uses;
use super::column::{self, integer, stored_type, text};
use crate::backend::rust::expression::{Expression, plain, register_type};
use crate::backend::rust::ident::Name;
use crate::backend::rust::perfect_hash::PerfectHash;
use crate::backend::rust::{Emitter, blob};
use crate::base::id::TableId;
use crate::lang::Type;
use crate::lang::table::Kind;
use crate::lang::table::{Column, Search, Table};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use rules_runtime::table::{hash, search};

/// Up to here, a key is within noise of one whole number at most.
const LARGEST_EXACT_KEY: f64 = (1_u64 << 40) as f64;

/// Up to this many texts, comparing each is as quick as hashing.
const FEW_TEXTS: usize = 3;

/// More buckets than this would save a search less than they cost in cache.
const MOST_BUCKETS: usize = 4096;

/// The type in which a search takes a key.
fn key_type(column: &Column, search: Search) -> Type {
    let summary = column.summary();
    let is_exact = summary.is_whole && summary.low.abs().max(summary.high.abs()) <= LARGEST_EXACT_KEY;
    if is_exact && search == Search::Exact { Type::Whole } else { Type::of(column.format) }
}

fn function(search: Search) -> Ident {
    format_ident!("{}", ["exact", "at_most", "at_most_or_first"][search as usize])
}

/// One column of a key, inside a function that searches.
struct Part<'t> {
    column: &'t Column,
    parameter: Ident,
    ty: Type,
    /// The static that holds its cells.
    cells: Name,
}

impl Part<'_> {
    fn as_integer(&self) -> TokenStream {
        let key = &self.parameter;
        match self.ty {
            Type::Whole => quote!(#key),
            Type::Dice => quote!(dice::pack(#key)),
            _ => quote!(#key as i64),
        }
    }

    /// How the cell of `row` is ordered against the key.
    fn compare(&self, row: &TokenStream) -> TokenStream {
        let key = &self.parameter;
        let cells = &self.cells;
        let cell = Expression::atom(quote!(#cells.at(#row)), stored_type(self.column)).into_type(self.ty);
        match self.ty {
            Type::Number => quote!(number::compare(#cell, #key)),
            Type::Text => quote!(case::compare(#cell, #key)),
            Type::Pair => quote!(pair::compare(#cell, #key)),
            _ => quote!(Ord::cmp(&#cell, &#key)),
        }
    }
}

impl Emitter<'_> {
    /// An `Option` of the row that `keys` find.
    pub(in crate::backend::rust) fn search(&self, table: TableId, search: Search, keys: &[Expression]) -> Expression {
        let module = &self.idents.tables[table].module;
        let function = function(search);
        let mut arguments = Vec::new();
        let mut conversions = Vec::new();
        for (position, (key, column)) in keys.iter().zip(self.schema.tables[table].key_columns()).enumerate() {
            let ty = key_type(column, search);
            let variable = format_ident!("whole{position}");
            if (key.ty, ty) == (Type::Number, Type::Whole) {
                arguments.push(quote!(#variable));
                conversions.push((key, variable));
            } else {
                arguments.push(key.clone().into_type(ty).argument());
            }
        }
        let call = Expression::atom(quote!(#module::#function(#(#arguments),*)), Type::Row(table));
        conversions.iter().rev().fold(call, |call, (key, variable)| {
            Expression::compound(quote!(match whole::exactly(#key) { Some(#variable) => #call, None => None }), call.ty)
        })
    }

    pub(super) fn indices(&self, id: TableId, uses: &Uses) -> TokenStream {
        let table = &self.schema.tables[id];
        let is_used = |search: &Search| {
            !table.key.is_empty()
                && (*search == Search::Exact && table.kind != Kind::Record || uses.searches.contains(&(id, *search)))
        };
        let mut needs_order = false;
        let searches: TokenStream = [Search::Exact, Search::AtMost, Search::AtMostOrFirst]
            .into_iter()
            .filter(is_used)
            .map(|search| {
                let parts = self.parts(id, search);
                let is_exact = search == Search::Exact
                    && table.len() > 0
                    && parts.iter().all(|part| !matches!(part.ty, Type::Number | Type::Pair));
                let (statics, body) = is_exact
                    .then(|| dense(table, &parts).or_else(|| hashed(table, &parts)))
                    .flatten()
                    .unwrap_or_else(|| {
                        needs_order = true;
                        (
                            TokenStream::new(),
                            bucketed(table, &parts, search).unwrap_or_else(|| binary(table, &parts, search)),
                        )
                    });
                let function = function(search);
                let names = parts.iter().map(|part| &part.parameter);
                let types =
                    parts.iter().map(|part| if part.ty == Type::Text { quote!(&str) } else { register_type(part.ty) });
                quote!(#statics #[inline] pub fn #function(#(#names: #types),*) -> Option<usize> { #body })
            })
            .collect();
        let order = needs_order.then(|| permutation("sorted", table.sorted.iter().copied()));
        let next = uses
            .next_rows
            .contains(&id)
            .then(|| permutation("next_row", (0..table.len()).map(|row| table.next_row(row))));
        quote!(#searches #order #next)
    }

    fn parts(&self, id: TableId, search: Search) -> Vec<Part<'_>> {
        let table = &self.schema.tables[id];
        let parts = table.key.iter().enumerate().map(|(position, &key)| {
            let column = &table.columns[key];
            let cells = self.static_name(id, key, column::Part::Cells);
            Part { column, parameter: format_ident!("key{position}"), ty: key_type(column, search), cells }
        });
        parts.collect()
    }
}

/// A function from one index to another.
fn permutation(name: &str, values: impl Iterator<Item = usize>) -> TokenStream {
    let function = format_ident!("{name}");
    let values = values.map(|value| value as i64).collect::<Vec<_>>();
    let body = if values.iter().zip(0..).all(|(&value, index)| value == index) {
        quote!(index)
    } else {
        let data = blob::indices(&values).named(&quote!(ROWS));
        quote!(#data ROWS.at(index))
    };
    quote!(#[inline(always)] pub fn #function(index: usize) -> usize { #body })
}

/// Indexes the box that the keys span, unless most of it would be empty.
fn dense(table: &Table, parts: &[Part<'_>]) -> Option<(TokenStream, TokenStream)> {
    let mut size = 1_usize;
    let mut positions = vec![0; table.len()];
    let mut position = None;
    let mut offsets = TokenStream::new();
    for part in parts {
        let keys: Vec<i64> = matches!(part.ty, Type::Whole | Type::Boolean | Type::Row(_))
            .then(|| part.column.cells.iter().map(integer).collect())?;
        let first = *keys.iter().min()?;
        let last = *keys.iter().max()?;
        let span = usize::try_from(last - first + 1).ok()?;
        size = size.checked_mul(span).filter(|&size| size <= table.len() * 8 + 256)?;
        positions
            .iter_mut()
            .zip(keys)
            .for_each(|(position, key)| *position = *position * span + (key - first) as usize);

        let name = &part.parameter;
        let key = part.as_integer();
        let first = plain(first);
        let span = plain(span);
        offsets.extend(quote!(let Some(#name) = rt::table::offset(#key, #first, #span) else { return None };));
        position = Some(position.map_or(Expression::atom(quote!(#name), Type::Whole), |outer: Expression| {
            let outer = outer.operand();
            Expression::compound(quote!(#outer * #span + #name), Type::Whole)
        }));
    }
    if positions.iter().copied().eq(0..size) {
        return Some((TokenStream::new(), quote!(#offsets Some(#position))));
    }
    let mut rows = vec![table.len() as i64; size];
    positions.iter().zip(0..).for_each(|(&position, row)| rows[position] = row);
    let statics = blob::integers(&rows).named(&quote!(ROWS));
    let count = plain(table.len());
    Some((statics, quote!(#offsets rt::table::offset(ROWS.at(#position), 0, #count))))
}

fn hashed(table: &Table, parts: &[Part<'_>]) -> Option<(TokenStream, TokenStream)> {
    let lone_text =
        if let [Part { ty: Type::Text, cells, parameter, .. }] = parts { Some((cells, parameter)) } else { None };
    if let Some((cells, key)) = lone_text.filter(|_| table.len() <= FEW_TEXTS) {
        return Some((TokenStream::new(), quote!(#cells.position(#key))));
    }
    let has_text = parts.iter().any(|part| part.ty == Type::Text);
    let lone_integer = if let [only] = parts { Some(only).filter(|only| only.ty != Type::Text) } else { None };
    let text_hashes = [("text", hash::text as fn(u64, &str) -> u64), ("any_text", hash::any_text)];
    let (text_hash, index) = text_hashes.into_iter().find_map(|(name, text_hash)| {
        let add = |so_far: u64, part: &Part<'_>, row: usize| match part.ty {
            Type::Text => text_hash(so_far, text(&part.column.cells[row])),
            _ if lone_integer.is_some() => integer(&part.column.cells[row]) as u64,
            _ => hash::whole(so_far, integer(&part.column.cells[row])),
        };
        let fingerprint = |row: usize| parts.iter().fold(hash::EMPTY, |so_far, part| add(so_far, part, row));
        let fingerprints: Vec<u64> = (0..table.len()).map(fingerprint).collect();
        let index = PerfectHash::new(&fingerprints)?;
        Some((format_ident!("{name}"), if has_text { index.with_tags(&fingerprints) } else { index }))
    })?;
    let statics = index.blob().named(&quote!(INDEX));
    if let Some((cells, key)) = lone_text.filter(|_| text_hash == "text") {
        return Some((statics, quote!(INDEX.find(&#cells, #key))));
    }
    let fingerprint =
        parts.iter().fold(quote!(hash::EMPTY), |so_far, part| match (&part.parameter, part.as_integer()) {
            (key, _) if part.ty == Type::Text => quote!(hash::#text_hash(#so_far, #key)),
            (_, key) if lone_integer.is_some() => quote!(#key as u64),
            (_, key) => quote!(hash::whole(#so_far, #key)),
        });
    let matches = parts.iter().map(|Part { parameter: key, cells, ty, .. }| match ty {
        Type::Text => quote!(#cells.matches(row, #key)),
        _ => quote!(#cells.at(row) == #key),
    });
    let count = plain(table.len());
    let row = if has_text {
        quote!(INDEX.tagged_candidate(#fingerprint, #count)?)
    } else {
        quote!(INDEX.candidate(#fingerprint))
    };
    Some((statics, quote!(let row = #row; if #(#matches)&&* { Some(row) } else { None })))
}

/// Splits the range of a lone numeric key into equal buckets, and searches only as many rows as the fullest has.
fn bucketed(table: &Table, parts: &[Part<'_>], search: Search) -> Option<TokenStream> {
    let [Part { column, parameter, ty: ty @ (Type::Number | Type::Whole), .. }] = parts else { return None };
    let keys = table.sorted.iter().map(|&row| column.cells[row].as_ref()?.as_number());
    let keys = keys.collect::<Option<Vec<f64>>>().filter(|keys| keys.is_sorted())?;
    let low = *keys.first()?;
    let range = keys.last()? - low;
    let sizes_among = |buckets: usize| {
        let scale = Some((buckets - 1) as f64 / range).filter(|scale| scale.is_normal())?;
        let mut sizes = vec![0; buckets];
        keys.iter().for_each(|&key| sizes[search::bucket(key, low, scale, buckets as u32)] += 1);
        Some((*sizes.iter().max()?, scale, sizes))
    };
    // More buckets are only worth their room if they make the fullest one smaller.
    let choices = [2, 4, 8, 16].map(|per_key| (keys.len() * per_key).min(MOST_BUCKETS));
    let (width, scale, sizes) = choices.into_iter().filter_map(sizes_among).min_by_key(|&(width, ..)| width)?;
    let buckets = sizes.len();
    let firsts = sizes.iter().scan(0, |below, size| Some(std::mem::replace(below, *below + size)));
    let firsts: Vec<i64> = firsts.map(|first| first.min(keys.len() - width) as i64).collect();

    let [low, scale] = [low, scale].map(Expression::float);
    let buckets = plain(buckets);
    let firsts = blob::indices(&firsts).named(&quote!(FIRSTS));
    let keys = blob::floats(&[&keys[..], &[f64::NAN]].concat()).named(&quote!(KEYS));
    let key = Expression::atom(quote!(#parameter), *ty).into_type(Type::Number);
    let width = plain(width);
    let found = match search {
        Search::Exact => quote!(count.checked_sub(1).filter(|&position| number::equal(KEYS.at(position), key))),
        Search::AtMost => quote!(count.checked_sub(1)),
        Search::AtMostOrFirst => quote!(Some(count.saturating_sub(1))),
    };
    Some(quote! {
        #firsts #keys
        let key = number::finite(#key)?;
        let first = FIRSTS.at(rt::table::search::bucket(key, #low, #scale, #buckets));
        let count = rt::table::search::count_near(&KEYS, first, #width, key);
        #found.map(sorted)
    })
}

fn binary(table: &Table, parts: &[Part<'_>], search: Search) -> TokenStream {
    let mut orders: Vec<TokenStream> = parts.iter().map(|part| part.compare(&quote!(sorted(position)))).collect();
    let last = orders.pop();
    let group = match orders.split_first() {
        Some((first, rest)) => quote!(|position| #first #(.then_with(|| #rest))*),
        None => quote!(|_| ::core::cmp::Ordering::Equal),
    };
    let finite = parts.iter().map(|Part { parameter: key, ty, .. }| match ty {
        Type::Number => quote!(number::finite(#key)?;),
        Type::Pair => quote!(pair::finite(#key)?;),
        _ => TokenStream::new(),
    });
    let function = function(search);
    let rows = plain(table.len());
    quote!(#(#finite)* rt::table::search::#function(#rows, #group, |position| #last).map(sorted))
}
