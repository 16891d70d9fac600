//! A data folder's database and files in one zip, for carrying to another machine.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, BufReader, BufWriter, Read},
    path::{Path, PathBuf},
};

use tiltyard_store::merge::Snapshot;
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

const DATABASE: &str = "tiltyard.db";
const JOURNAL: &str = "tiltyard.db-wal";

pub(super) const LARGEST_BYTES: u64 = 64 << 30;
/// Real results shrink far less. A small file may shrink by any amount.
const MOST_GROWTH: u64 = 200;
const ALWAYS_UNPACKED_BYTES: u64 = 256 << 20;

/// Nothing is at `out` until it is whole. Gives its size.
pub(super) fn write(snapshot: &Snapshot, data: &Path, out: &Path) -> io::Result<u64> {
    let folder = out.parent().unwrap_or(Path::new("."));
    let mut zip = ZipWriter::new(BufWriter::new(tempfile::NamedTempFile::new_in(folder)?));
    let mut add = |name: &str, path: &Path, method| {
        let named = |error| io::Error::other(format!("{}: {error}", path.display()));
        let mut file = File::open(path).map_err(named)?;
        let is_large = file.metadata()?.len() >= u64::from(u32::MAX / 2);
        let options = SimpleFileOptions::default().compression_method(method).large_file(is_large);
        zip.start_file(name, options)?;
        io::copy(&mut file, &mut zip).map(drop)
    };
    add(DATABASE, &snapshot.database, CompressionMethod::Deflated)?;
    for name in &snapshot.files {
        add(name, &data.join(name), CompressionMethod::Stored)?;
    }
    let file = zip.finish()?.into_inner()?;
    file.as_file().sync_all()?;
    Ok(file.persist(out)?.metadata()?.len())
}

pub(super) fn is_zip(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"PK"
}

/// Whether it has just what [`write`] puts in, so that replacing it loses nothing else.
pub(super) fn is_results_file(path: &Path) -> bool {
    let Some(Ok(mut zip)) = is_zip(path).then(|| open(path)) else { return false };
    entries(&mut zip).is_ok_and(|entries| {
        entries.iter().any(|entry| entry.name == DATABASE)
            && entries.iter().all(|entry| entry.name == DATABASE || is_stored_file(&entry.name))
    })
}

/// Makes a data folder of `into`. A data folder that was zipped by hand reads the same. `Err` says
/// what is wrong.
pub(super) fn unpack(path: &Path, into: &Path) -> Result<(), String> {
    let mut zip = open(path)?;
    let wanted = of_data_folder(entries(&mut zip)?)?;
    let total = wanted.iter().fold(0, |total: u64, entry| total.saturating_add(entry.bytes));
    let packed = path.metadata().map_err(damaged)?.len();
    if total > packed.saturating_mul(MOST_GROWTH).clamp(ALWAYS_UNPACKED_BYTES, LARGEST_BYTES) {
        return Err(format!(
            "it would unpack to {} MB, which is over 64 GB or over {MOST_GROWTH} times its size. \
             If that is right, unpack it yourself and merge the folder",
            total >> 20
        ));
    }
    for Entry { index, name, bytes } in wanted {
        let mut extract = |to: PathBuf| {
            fs::create_dir_all(to.parent().unwrap_or(into))?;
            let mut packed = zip.by_index(index)?.take(bytes + 1);
            match io::copy(&mut packed, &mut File::create_new(to)?)? == bytes {
                true => Ok(()),
                false => Err(io::Error::other("it is not of its stated size")),
            }
        };
        extract(into.join(&name))
            .map_err(|error| format!("{name} cannot be unpacked ({error})"))?;
    }
    Ok(())
}

struct Entry {
    index: usize,
    name: String,
    bytes: u64,
}

fn open(path: &Path) -> Result<ZipArchive<BufReader<File>>, String> {
    ZipArchive::new(BufReader::new(File::open(path).map_err(damaged)?)).map_err(damaged)
}

fn entries(zip: &mut ZipArchive<BufReader<File>>) -> Result<Vec<Entry>, String> {
    let entry = |index| {
        let entry = zip.by_index_data(index).map_err(damaged)?;
        let name = entry.name().map_err(damaged)?.replace('\\', "/");
        Ok(Entry { index, name, bytes: entry.size() })
    };
    (0..zip.len()).map(entry).collect()
}

/// The database, its journal and the stored files, by their names within the data folder.
fn of_data_folder(mut entries: Vec<Entry>) -> Result<Vec<Entry>, String> {
    let roots = entries.iter().filter_map(|entry| entry.name.strip_suffix(DATABASE));
    let mut roots = Vec::from_iter(roots.filter(|root| root.is_empty() || root.ends_with('/')));
    roots.sort_by_key(|root| root.len());
    let root = match roots[..] {
        [] => return Err("it has no tiltyard.db. `export results` writes the file to merge".into()),
        [root, ..] if roots.iter().all(|other| other.starts_with(root)) => root.to_owned(),
        _ => return Err("it has several data folders. Unpack it, and merge those".into()),
    };
    entries.retain_mut(|entry| {
        entry.name = entry.name.strip_prefix(&root).unwrap_or_default().to_owned();
        [DATABASE, JOURNAL].contains(&entry.name.as_str()) || is_stored_file(&entry.name)
    });
    Ok(entries)
}

/// No name that passes can lead out of the folder.
fn is_stored_file(name: &str) -> bool {
    let is_plain = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_hexdigit())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '.')
    };
    let parts = name.strip_prefix("files/").and_then(|rest| rest.split_once('/'));
    parts.is_some_and(|(shard, file)| is_plain(shard) && is_plain(file))
}

fn damaged(cause: impl Display) -> String {
    format!("it is damaged or was not copied whole ({cause})")
}
