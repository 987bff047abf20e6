//! Writes generated code, with glue that reaches its typed API by name.

use quote::{ToTokens, format_ident, quote};
use rules_compiler::{Interpreter, Output, Rules, Tuning};
use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};
use syn::{FnArg, Ident, ImplItem, Item, ItemFn, ItemImpl, ItemStruct, Type, Visibility};

/// Several sets of rules in one file, which defines `BUNDLE: &[Generated]`. For build scripts.
#[derive(Default)]
pub struct Bundle {
    modules: Vec<String>,
    has_batches: bool,
}

impl Bundle {
    /// A bundle whose sheets check a batch against themselves whenever they are read or updated.
    pub fn with_batches() -> Self {
        Self { modules: Vec::new(), has_batches: true }
    }

    /// Adds the code of `rules` under `name`.
    pub fn add(&mut self, name: &str, rules: &Rules) {
        let code = rules
            .to_rust(&Output {
                live: env::var_os("CARGO_FEATURE_LIVE").is_some(),
                batches: self.has_batches,
                ..Output::default()
            })
            .unwrap();
        let module = self.modules.len();
        let glue = glue(name, rules, self.has_batches);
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

/// The sheets' inputs, the exported functions and the `impl` blocks, read from the code itself.
fn interface(rules: &Rules) -> (Vec<ItemStruct>, Vec<ItemFn>, Vec<ItemImpl>) {
    let file: syn::File = syn::parse2(rules.to_tokens(&Output::default()).unwrap()).unwrap();
    let modules =
        file.items.into_iter().filter_map(|item| if let Item::Mod(item) = item { item.content } else { None });
    let mut inputs = Vec::new();
    let mut functions = Vec::new();
    let mut blocks = Vec::new();
    for item in modules.flat_map(|(_, items)| items) {
        match item {
            Item::Struct(item) if item.ident.to_string().ends_with("Inputs") => inputs.push(item),
            Item::Fn(item) if matches!(item.vis, Visibility::Public(_)) => functions.push(item),
            Item::Impl(item) => blocks.push(item),
            _ => {}
        }
    }
    (inputs, functions, blocks)
}

fn handle(ty: &Type) -> Option<String> {
    let Type::Path(ty) = ty else { return None };
    Some(ty.path.get_ident()?.to_string()).filter(|name| name.starts_with(char::is_uppercase))
}

fn glue(name: &str, rules: &Rules, has_batches: bool) -> impl std::fmt::Display {
    let (inputs, functions, blocks) = interface(rules);
    let parameters = functions
        .iter()
        .flat_map(|function| &function.sig.inputs)
        .filter_map(|parameter| if let FnArg::Typed(parameter) = parameter { Some(&*parameter.ty) } else { None });
    let fields = inputs.iter().flat_map(|inputs| &inputs.fields).map(|field| &field.ty);
    let handles: BTreeSet<String> = fields.chain(parameters).filter_map(handle).collect();
    let handles = handles.iter().map(|handle| format_ident!("{handle}"));

    let (implementations, sheets): (Vec<_>, Vec<_>) =
        inputs.iter().map(|inputs| sheet(inputs, &blocks, has_batches)).unzip();
    let functions = functions.iter().map(|function| {
        let name = &function.sig.ident;
        let positions = 0..function.sig.inputs.len();
        quote!((stringify!(#name), |_given| code::#name(#(Typed::typed(_given[#positions])),*).map(Into::into)))
    });
    let odds = match Interpreter::new(rules, Tuning::Plain).lists().len() {
        0 => quote!(None),
        _ => quote!(Some(|list, arguments, visit| {
            code::List::get(list).unwrap().odds(arguments, |archetype, odds| visit(archetype.name(), odds))
        })),
    };
    quote! {
        use rules_test_support::generated as glue;
        #[allow(unused_imports)]
        use rules_test_support::{Action, Argument, Chosen, Inputs, Moved, generated::Typed};

        #(impl Typed<'_> for code::#handles {
            fn typed(key: Argument<'_>) -> Self {
                Self::get(Typed::typed(key)).expect("the key of a row")
            }
        })*
        #(#implementations)*
        pub(super) const GENERATED: glue::Generated =
            glue::Generated { name: #name, sheets: &[#(#sheets),*], functions: &[#(#functions),*], odds: #odds };
    }
}

/// The items for one sheet, and its entry among the constructors.
fn sheet(inputs: &ItemStruct, blocks: &[ItemImpl], has_batch: bool) -> (impl ToTokens + use<>, impl ToTokens + use<>) {
    let name = &inputs.ident;
    let fields = inputs.fields.iter().map(|field| &field.ident).collect::<Vec<_>>();
    let sheet = format_ident!("{}", name.to_string().strip_suffix("Inputs").unwrap());
    let objects = objects(&sheet, blocks);
    let batch = has_batch.then(|| format_ident!("{sheet}Batch")).into_iter();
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
            #(fn check_batch(&self, changes: &Inputs<'_>) {
                rules_test_support::check_batch(code::#batch::new(self.clone(), 3), |inputs| inputs.assign(changes));
            })*
            #objects
        }
    };
    let constructor = quote!((stringify!(#sheet), |given| {
        let mut inputs = code::#name::default();
        inputs.assign(given);
        Ok(Box::new(code::#sheet::new(inputs)?))
    }));
    (items, constructor)
}

/// The methods of `GeneratedSheet` that only sheets with scopes or limits have.
fn objects(sheet: &Ident, blocks: &[ItemImpl]) -> impl ToTokens + use<> {
    let has = |methods: &str| {
        let own = blocks.iter().filter(|block| handle(&block.self_ty).is_some_and(|name| *sheet == name));
        own.flat_map(|block| &block.items).any(
            |item| matches!(item, ImplItem::Macro(item) if item.mac.path.segments.last().unwrap().ident == methods),
        )
    };
    let scope_of = format!("ScopeOf < {sheet} >");
    let is_scope = |block: &&ItemImpl| block.to_token_stream().to_string().contains(&scope_of);
    let scopes = blocks.iter().filter(is_scope).map(|block| &block.self_ty);
    let equipment = if has("equipment_methods") {
        quote! {
            Action::Install(most) => self.install_up_to(object, most).map(|count| vec![(name.to_owned(), count)]),
            Action::Uninstall(most) => self.uninstall(object, most).map(|count| vec![(name.to_owned(), count)]),
        }
    } else {
        quote!(_ => panic!("the sheet has no slots"),)
    };
    let changes = has("object_methods").then(|| {
        quote! {
            fn change_object(&mut self, action: Action, scope: &str, name: &str, chosen: &Chosen) -> Result<Moved, include_rules::Error> {
                #(if let Some(object) = glue::effect::<code::#scopes>(scope, name, chosen) {
                    return match action {
                        Action::Grant => self.grant(object).map(|()| Moved::new()),
                        Action::Revoke => self.revoke(object).map(|()| Moved::new()),
                        #equipment
                    };
                })*
                Err(include_rules::Objects::grant_named(self, scope, name).expect_err("it has no handle"))
            }
            fn as_objects(&self) -> Option<&dyn include_rules::Objects> {
                Some(self)
            }
        }
    });
    let time = (has("object_methods") || has("time_methods")).then(|| {
        quote!(
            fn pass(&mut self, ticks: u32) -> Result<Moved, include_rules::Error> {
                self.tick(ticks).map(glue::expired)
            }
        )
    });
    let violations = has("limit_methods").then(|| {
        quote!(
            fn all_violations(&self) -> Vec<include_rules::Error> {
                self.violations().collect()
            }
        )
    });
    quote!(#changes #time #violations)
}
