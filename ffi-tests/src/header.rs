//! Generates `include/ordeval.h`.
//!
//! cbindgen reads all of the C ABI crate, but of the core only its public types, under C names:
//!
//! - `Counters` becomes `ordeval_counters`, and appears if a function uses it. A struct shows its
//!   fields if it is `repr(C)` and has a public one; any other is opaque. `RawRule`, the C form of a
//!   `Rule`, becomes `ordeval_rule`.
//! - An enum with an integer `repr` appears if the C ABI crate names it, even where it crosses as
//!   a plain integer. `CccVariant::Lin` becomes `ORDEVAL_CCC_VARIANT_LIN`, while statuses drop
//!   the type's name: `ORDEVAL_TRUTH_NAN`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use heck::ToSnakeCase;
use quote::{ToTokens, format_ident};
use regex_lite::{Captures, Regex};
use syn::visit_mut::VisitMut;
use syn::{Attribute, Expr, ExprLit, Ident, Item, Lit, Visibility, parse_quote};

use crate::{read, root, scratch};

/// Where the header is committed.
pub fn path() -> PathBuf {
    root().join("include/ordeval.h")
}

/// The header that the sources call for.
pub fn generate() -> String {
    let mut config = cbindgen::Config::from_file(root().join("ffi/cbindgen.toml"))
        .unwrap_or_else(|error| panic!("{error}"));
    let macros = ["macros.h", "macros-monitor.h"].map(|name| read(&root().join("ffi").join(name)));
    config.trailer = config.trailer.map(|trailer| format!("{}\n{trailer}", macros.join("\n")));
    config.after_includes = Some(version_macros());

    let abi = items_under(&root().join("ffi/src"));
    let abi_source: String =
        abi.iter().map(|item| format!("{} ", item.to_token_stream())).collect();
    let abi_words: BTreeSet<_> =
        abi_source.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();

    let mut names = Names::default();
    let mut items = Vec::new();
    for mut item in items_under(&root().join("src")) {
        let Some(name) = public_type(&mut item) else { continue };
        let c_name = format!("ordeval_{}", name.trim_start_matches("Raw").to_snake_case());
        if abi_words.contains(&*name) {
            // Only for these is the C name sure to be in the header, for comments to refer to.
            names.0.insert(name.clone(), c_name.clone());
        }
        if let Item::Enum(enumeration) = &mut item {
            let prefix = if name == "Status" { "ordeval" } else { &c_name };
            for variant in &mut enumeration.variants {
                let snake = variant.ident.to_string().to_snake_case();
                let constant = format!("{prefix}_{snake}").to_uppercase();
                names.0.insert(format!("{name}::{}", variant.ident), constant.clone());
                variant.ident = format_ident!("{constant}");
            }
            if abi_words.contains(&*name) {
                config.export.include.push(name.clone());
            }
        }
        config.export.rename.insert(name, c_name);
        items.push(item);
    }
    items.extend(abi);
    let mut file = syn::File { shebang: None, attrs: Vec::new(), items };
    names.visit_file_mut(&mut file);

    let source = scratch("header").join(format!("source-{}.rs", std::process::id()));
    fs::write(&source, file.to_token_stream().to_string()).expect("the directory is writable");
    let bindings = cbindgen::Builder::new().with_config(config).with_src(&source).generate();
    fs::remove_file(source).expect("the file was just written");
    let mut header = Vec::new();
    bindings.expect("cbindgen accepts the sources").write(&mut header);
    let header = String::from_utf8(header).expect("the sources are UTF-8");
    // Structs keep their tags, for forward declarations, but are used by their plain names.
    let header = replace(&header, r"(typedef )?struct (ordeval_)", |found| {
        found[if found.get(1).is_some() { 0 } else { 2 }].to_owned()
    });
    // A comment of one line takes one line.
    replace(&header, r"/\*\*\n +\* (.*)\n +\*/", |comment| format!("/** {} */", &comment[1]))
}

fn version_macros() -> String {
    format!(
        "
/** The version of this header. ordeval_version() gives the library's. */
#define ORDEVAL_VERSION \"{}\"
#define ORDEVAL_VERSION_MAJOR {}
#define ORDEVAL_VERSION_MINOR {}
#define ORDEVAL_VERSION_PATCH {}",
        env!("CARGO_PKG_VERSION"),
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
    )
}

fn replace(text: &str, pattern: &str, with: impl Fn(&Captures<'_>) -> String) -> String {
    Regex::new(pattern).expect("the pattern is valid").replace_all(text, with).into_owned()
}

/// The items of every Rust file under `directory`, in a fixed order, less the `mod` lines.
fn items_under(directory: &Path) -> Vec<Item> {
    let entries = fs::read_dir(directory).expect("the directory exists");
    let paths: BTreeSet<_> = entries.map(|entry| entry.expect("it is readable").path()).collect();
    let mut items = Vec::new();
    for path in paths {
        if path.is_dir() {
            items.extend(items_under(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let file = syn::parse_file(&read(&path))
                .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            items.extend(file.items.into_iter().filter(|item| !matches!(item, Item::Mod(_))));
        }
    }
    items
}

/// The name of a core type that C may see. A struct that must stay opaque loses its fields.
fn public_type(item: &mut Item) -> Option<String> {
    let is_public = |visibility: &Visibility| matches!(visibility, Visibility::Public(_));
    let has_repr = |attributes: &[Attribute]| attributes.iter().any(|a| a.path().is_ident("repr"));
    let name: Ident = match item {
        Item::Enum(item) if is_public(&item.vis) && has_repr(&item.attrs) => item.ident.clone(),
        Item::Struct(item) if is_public(&item.vis) => {
            if !has_repr(&item.attrs) || !item.fields.iter().any(|field| is_public(&field.vis)) {
                item.attrs.retain(|attribute| attribute.path().is_ident("doc"));
                let (docs, name) = (&item.attrs, &item.ident);
                *item = parse_quote!(#(#docs)* pub struct #name {});
            }
            item.ident.clone()
        }
        _ => return None,
    };
    Some(name.to_string())
}

/// The C name for each Rust path. As a visitor, it rewrites doc comments for C readers.
#[derive(Default)]
struct Names(BTreeMap<String, String>);

impl Names {
    /// Drops examples with their headings, and turns links and Rust paths into C names.
    fn translate(&self, comment: &str) -> String {
        let text = replace(comment, r"(?ms)^ ```.*?^ ```$|^ # Examples?$", |_| String::new());
        let text = replace(&text, r"(?m)^ \[[^\]]+\]: .*$", |_| String::new());
        let text = replace(&text, r"\[(`[^`]+`)\](\([^)]*\))?", |link| link[1].to_owned());
        let text = replace(&text, r"`(?:crate::|ordeval::)?([\w:]+)`", |code| {
            format!("`{}`", self.0.get(&code[1]).map_or(&code[1], String::as_str))
        });
        replace(text.trim_end(), r"\n{3,}", |_| "\n\n".to_owned())
    }
}

impl VisitMut for Names {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        let mut comment = String::new();
        for doc in attributes.extract_if(.., |attribute| attribute.path().is_ident("doc")) {
            let value = doc.meta.require_name_value().map(|pair| &pair.value);
            if let Ok(Expr::Lit(ExprLit { lit: Lit::Str(line), .. })) = value {
                comment += &(line.value() + "\n");
            }
        }
        if !comment.is_empty() {
            let comment = self.translate(&comment);
            attributes.extend(comment.lines().map(|line| parse_quote!(#[doc = #line])));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_lose_examples_and_links() {
        let names = Names([("Status::Full".to_owned(), "ORDEVAL_FULL".to_owned())].into());
        let comment = " Gives [`Status::Full`](crate::Status::Full) or [`other`].\n\n # Examples\n\n \
                       ```\n let x = 1;\n ```\n\n See `n`.\n";
        assert_eq!(names.translate(comment), " Gives `ORDEVAL_FULL` or `other`.\n\n See `n`.");
    }

    #[test]
    fn only_public_layouts_reach_c() {
        let seen = |source| {
            let mut item = syn::parse_str(source).unwrap();
            public_type(&mut item).map(|_| item.to_token_stream().to_string().contains("u8"))
        };
        assert_eq!(seen("#[repr(C)] pub struct Open { pub a: u8 }"), Some(true));
        assert_eq!(seen("#[repr(C)] pub struct Closed { a: u8 }"), Some(false));
        assert_eq!(seen("#[repr(C)] pub(crate) struct Inner { pub a: u8 }"), None);
        assert_eq!(seen("pub const LIMIT: u8 = 1;"), None);
    }
}
