//! Replaces a file in one step, so that a crash or a full disk never leaves half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Who may read a file that did not exist before.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// Whoever the umask allows.
    Usual,
    /// On Windows, the folder's permissions decide instead.
    Owner,
}

/// Writes a draft named `path` plus `suffix`, and renames it. A failure leaves `path` as it was,
/// and no draft. A link is followed, and permissions are kept.
pub(crate) fn replace(path: &Path, suffix: &str, access: Access, content: &[u8]) -> io::Result<()> {
    let path = &path.canonicalize().unwrap_or(path.into());
    let draft = beside(path, suffix);
    let write = || {
        // A draft that a kill has left may be open to others.
        fs::remove_file(&draft).ok();
        let mut options = File::options();
        if access == Access::Owner {
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let mut file = options.write(true).create_new(true).open(&draft)?;
        // Not every file system has permissions.
        path.metadata().and_then(|old| file.set_permissions(old.permissions())).ok();
        file.write_all(content)?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))?;
    // Not every system can sync a folder. Without it, a power cut may bring back the old file.
    File::open(folder_of(path)).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
