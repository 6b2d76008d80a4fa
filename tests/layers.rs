//! The shape of the code: which file may import which, and where it may fork by target.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

/// Each imports only from itself and from those before it.
const LAYERS: [&str; 13] = [
    "base",
    "arch",
    "measure",
    "bins",
    "state",
    "snapshot",
    "evaluator",
    "moments",
    "slice",
    "questionnaire",
    "monitor",
    "fleet",
    "inbox",
];

type Name = Vec<String>;

/// One file. The paths in it start from the crate's root.
#[derive(Default)]
struct Module {
    name: Name,
    uses: Vec<Name>,
    /// What it only passes on, with `pub use`.
    exports: BTreeMap<String, Name>,
    children: BTreeSet<String>,
}

impl Module {
    fn rooted(&self, path: &[String]) -> Option<Name> {
        let ups = path.iter().take_while(|part| *part == "super").count();
        match path.first()?.as_str() {
            "crate" => Some(path[1..].to_vec()),
            "super" => Some([&self.name[..self.name.len() - ups], &path[ups..]].concat()),
            first if self.children.contains(first) && path.len() > 1 => {
                Some([&self.name, path].concat())
            }
            _ => None,
        }
    }

    fn add_use(&mut self, tree: &UseTree, mut path: Name, is_export: bool) {
        let (name, alias) = match tree {
            UseTree::Path(more) => {
                path.push(more.ident.to_string());
                return self.add_use(&more.tree, path, is_export);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|item| self.add_use(item, path.clone(), is_export));
            }
            UseTree::Name(last) => (last.ident.to_string(), last.ident.to_string()),
            UseTree::Rename(last) => (last.ident.to_string(), last.rename.to_string()),
            UseTree::Glob(_) => ("*".into(), "*".into()),
        };
        path.push(name);
        match self.rooted(&path) {
            Some(path) if is_export => _ = self.exports.insert(alias, path),
            path => self.uses.extend(path),
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(&item.tree, Vec::new(), !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let parts: Name = path.segments.iter().map(|part| part.ident.to_string()).collect();
        self.uses.extend(self.rooted(&parts));
        visit::visit_path(self, path);
    }

    /// A module inside a file holds its tests, which may use anything.
    fn visit_item_mod(&mut self, item: &ItemMod) {
        self.children.insert(item.ident.to_string());
    }

    fn visit_visibility(&mut self, _: &Visibility) {}
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn root(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)
}

/// For each file of a crate, the other files whose items it uses, through any re-exports.
fn imports(folder: &str) -> BTreeMap<Name, BTreeSet<Name>> {
    let mut modules = BTreeMap::new();
    for file in files(&root(folder)).iter().filter(|file| file.extension() == Some("rs".as_ref())) {
        let relative = file.strip_prefix(root(folder)).unwrap().with_extension("");
        let parts = relative.iter().map(|part| part.to_str().unwrap().to_owned());
        let name: Name = parts.filter(|part| part != "mod" && part != "lib").collect();
        let mut module = Module { name: name.clone(), ..Module::default() };
        module.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
        modules.insert(name, module);
    }
    let home = |path: &Name| {
        let mut path = path.clone();
        loop {
            let depth =
                (0..=path.len()).rfind(|&depth| modules.contains_key(&path[..depth])).unwrap();
            match path.get(depth).and_then(|item| modules[&path[..depth]].exports.get(item)) {
                Some(origin) => path = [origin, &path[depth + 1..]].concat(),
                None => return path[..depth].to_vec(),
            }
        }
    };
    let others = |module: &Module| {
        module.uses.iter().map(home).filter(|name| *name != module.name).collect()
    };
    modules.values().map(|module| (module.name.clone(), others(module))).collect()
}

#[test]
fn each_layer_imports_only_from_those_before_it() {
    let place = |name: &Name| {
        let place = LAYERS.iter().position(|layer| name.first().is_some_and(|own| own == layer));
        place.unwrap_or_else(|| panic!("{name:?} is in no layer"))
    };
    let (imports, mut upward) = (imports("src"), Vec::new());
    assert!(imports[&vec!["evaluator".into()]].contains(&vec!["base".into(), "config".into()]));
    for (name, used) in imports.iter().filter(|(name, _)| !name.is_empty()) {
        upward
            .extend(used.iter().filter(|used| place(used) > place(name)).map(|used| (name, used)));
    }
    assert!(upward.is_empty(), "{upward:?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for folder in ["src", "analysis/src", "cli/src"] {
        // Whatever imports nothing, or is imported by nothing, is on no circle.
        let mut left = imports(folder);
        loop {
            let before = left.clone();
            left.values_mut().for_each(|used| used.retain(|name| before.contains_key(name)));
            left.retain(|name, used| {
                !used.is_empty() && before.values().any(|by| by.contains(name))
            });
            if left == before {
                break;
            }
        }
        let circles: Vec<_> =
            left.iter().map(|(name, used)| format!("{name:?} uses {used:?}")).collect();
        assert!(circles.is_empty(), "in {folder}:\n{}", circles.join("\n"));
    }
}

#[test]
fn few_files_outside_arch_fork_by_target() {
    const PROPERTIES: [&str; 6] =
        ["vectors", "large_stack", "free_inlining", "soft_float", "narrow_multiply", "target_"];
    let is_fork =
        |line: &str| line.contains("cfg") && PROPERTIES.iter().any(|name| line.contains(name));
    let mut forking = files(&root("src"));
    forking.retain(|file| fs::read_to_string(file).unwrap().lines().any(is_fork));
    let (within, outside): (Vec<_>, Vec<_>) =
        forking.iter().partition(|file| file.starts_with(root("src/arch")));
    assert!(!within.is_empty() && outside.len() <= 12, "{outside:#?}");
}
