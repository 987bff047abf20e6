//! Writes generated code, with glue that reaches its typed API by name.

use quote::{ToTokens, format_ident, quote};
use rules_compiler::{Output, Rules};
use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};
use syn::{FnArg, Item, ItemFn, ItemStruct, Type, Visibility};

/// Several sets of rules in one file, which defines `BUNDLE: &[Generated]`. For build scripts.
#[derive(Default)]
pub struct Bundle {
    modules: Vec<String>,
}

impl Bundle {
    /// Adds the code of `rules` under `name`.
    pub fn add(&mut self, name: &str, rules: &Rules) {
        let code = rules.to_rust(&Output::default()).unwrap();
        let (module, glue) = (self.modules.len(), glue(name, rules));
        self.modules.push(format!(
            "// {name}\n#[allow(clippy::all)]\nmod set_{module} {{\npub(super) mod code {{\n{code}}}\n{glue}\n}}\n"
        ));
    }

    /// Writes `$OUT_DIR/<file>`.
    pub fn write(&self, file: &str) {
        let modules = (0..self.modules.len()).map(|module| format_ident!("set_{module}"));
        let index = quote!(static BUNDLE: &[rules_test_support::generated::Generated] = &[#(#modules::GENERATED),*];);
        fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join(file), self.modules.concat() + &index.to_string())
            .unwrap();
    }
}

/// The sheets' inputs and the exported functions, read from the code itself.
fn interface(rules: &Rules) -> (Vec<ItemStruct>, Vec<ItemFn>) {
    let file: syn::File = syn::parse2(rules.to_tokens(&Output::default())).unwrap();
    let modules =
        file.items.into_iter().filter_map(|item| if let Item::Mod(item) = item { item.content } else { None });
    let (mut inputs, mut functions) = (Vec::new(), Vec::new());
    for item in modules.flat_map(|(_, items)| items) {
        match item {
            Item::Struct(item) if item.ident.to_string().ends_with("Inputs") => inputs.push(item),
            Item::Fn(item) if matches!(item.vis, Visibility::Public(_)) => functions.push(item),
            _ => {}
        }
    }
    (inputs, functions)
}

fn handle(ty: &Type) -> Option<String> {
    let Type::Path(ty) = ty else { return None };
    Some(ty.path.get_ident()?.to_string()).filter(|name| name.starts_with(char::is_uppercase))
}

fn glue(name: &str, rules: &Rules) -> impl std::fmt::Display {
    let (inputs, functions) = interface(rules);
    let parameters = functions
        .iter()
        .flat_map(|function| &function.sig.inputs)
        .filter_map(|parameter| if let FnArg::Typed(parameter) = parameter { Some(&*parameter.ty) } else { None });
    let fields = inputs.iter().flat_map(|inputs| &inputs.fields).map(|field| &field.ty);
    let handles: BTreeSet<String> = fields.chain(parameters).filter_map(handle).collect();
    let handles = handles.iter().map(|handle| format_ident!("{handle}"));

    let (implementations, sheets): (Vec<_>, Vec<_>) = inputs.iter().map(sheet).unzip();
    let functions = functions.iter().map(|function| {
        let (name, positions) = (&function.sig.ident, 0..function.sig.inputs.len());
        quote!((stringify!(#name), |_given| code::#name(#(Typed::typed(_given[#positions])),*).map(Into::into)))
    });
    quote! {
        use rules_test_support::generated as glue;
        #[allow(unused_imports)]
        use rules_test_support::{Argument, Inputs, generated::Typed};

        #(impl Typed<'_> for code::#handles {
            fn typed(key: Argument<'_>) -> Self {
                Self::get(Typed::typed(key)).expect("the key of a row")
            }
        })*
        #(#implementations)*
        pub(super) const GENERATED: glue::Generated =
            glue::Generated { name: #name, sheets: &[#(#sheets),*], functions: &[#(#functions),*] };
    }
}

/// The items for one sheet, and its entry among the constructors.
fn sheet(inputs: &ItemStruct) -> (impl ToTokens + use<>, impl ToTokens + use<>) {
    let (name, fields) = (&inputs.ident, inputs.fields.iter().map(|field| &field.ident).collect::<Vec<_>>());
    let sheet = format_ident!("{}", name.to_string().strip_suffix("Inputs").unwrap());
    let items = quote! {
        impl code::#name {
            fn assign(&mut self, inputs: &Inputs<'_>) {
                inputs.iter().for_each(|(name, _value)| {
                    #(if glue::same_name(name, stringify!(#fields).trim_start_matches("r#")) {
                        self.#fields = Typed::typed(Argument::Value(_value));
                        return;
                    })*
                    unreachable!("no input is called `{name}`");
                });
            }
        }
        impl glue::GeneratedSheet for code::#sheet {
            fn update_by_name(&mut self, changes: &Inputs<'_>) -> Result<(), include_rules::Error> {
                self.update(|inputs| inputs.assign(changes))
            }
        }
    };
    let constructor = quote!((stringify!(#sheet), |given| {
        let mut inputs = code::#name::default();
        inputs.assign(given);
        Ok(Box::new(code::#sheet::new(inputs)?))
    }));
    (items, constructor)
}
