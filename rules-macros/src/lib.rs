//! The macros of `include-rules`, which are thin shims over `rules-compiler`. Use them from there.

mod derive;
mod include;
mod report;
mod tracking;

/// `include_rules!`, after the path of the `include-rules` crate.
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(include::expand).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Gives a struct the method `calculate`, which fills its `#[formula]` fields from a sheet's formulas.
///
/// ```text
/// #[derive(Formulas)]
/// #[formulas("data/fighter.csv")]
/// struct Status { skill_level: i32, #[formula] str: f32, #[formula] hp: f32 }
/// ```
///
/// The other fields are the inputs. If `calculate` returns an error, the struct is unchanged.
///
/// | In `#[formulas(…)]` | Meaning |
/// |---|---|
/// | `"path"` | A file or folder, relative to `Cargo.toml`. Later ones are layers, and can add tables |
/// | `mage = "path"` | Starts another set of formulas, with the method `calculate_mage` |
/// | `sheet = "Fighter"` | The set's sheet or tab, where there are several |
/// | `crate = path` | The path of `include-rules`, if the dependency is renamed |
#[proc_macro_derive(Formulas, attributes(formulas, formula))]
pub fn derive_formulas(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(|input| derive::expand(&input)).unwrap_or_else(syn::Error::into_compile_error).into()
}
