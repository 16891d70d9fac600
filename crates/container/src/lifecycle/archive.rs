//! A volume's first content, as the tar stream that the engine unpacks.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    path::{Component, Path, PathBuf},
};

use bytes::Bytes;
use flate2::bufread::MultiGzDecoder;
use futures_util::{Stream, stream};
use tar::{Archive, Builder, EntryType, Header};
use tiltyard_pack::VolumeContent;
use tokio::sync::mpsc;

use crate::ContainerError;

const CHUNK_BYTES: usize = 1 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// The content of the file at `path`, under the folder `root`. The future says whether the file
/// was sound. `progress` gets the bytes read, and the file's size.
pub fn pack(
    path: PathBuf,
    content: VolumeContent,
    root: String,
    progress: impl Fn(u64, u64) + Send + 'static,
) -> (impl Stream<Item = io::Result<Bytes>>, impl Future<Output = Result<(), ContainerError>>) {
    let (sender, mut receiver) = mpsc::channel(4);
    let shown = path.display().to_string();
    let task = tokio::task::spawn_blocking(move || {
        let output = BufWriter::with_capacity(CHUNK_BYTES, Pipe(sender.clone()));
        let written = write(&path, &content, Path::new(&root), progress, output);
        // If the stream was dropped, its reader knows the cause.
        if sender.is_closed() { Ok(()) } else { written }
    });
    let packed = async move {
        task.await.unwrap_or_else(|panic| Err(io::Error::other(panic))).map_err(|error| {
            ContainerError::Failed(format!(
                "could not fill a volume from {shown}: {error}; get the file again, or correct \
                 the volume in the pack (an `archive` is a tar file, plain or gzipped)"
            ))
        })
    };
    (stream::poll_fn(move |context| receiver.poll_recv(context).map(|chunk| chunk.map(Ok))), packed)
}

fn write(
    path: &Path,
    content: &VolumeContent,
    root: &Path,
    progress: impl Fn(u64, u64),
    output: impl Write,
) -> io::Result<()> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let counted = Counted { file, done: 0, progress: |done| progress(done, size) };
    let mut input = BufReader::with_capacity(CHUNK_BYTES, counted);
    let mut output = Builder::new(output);
    match content {
        VolumeContent::File(download) => {
            let mut header = Header::new_gnu();
            header.set_size(size);
            header.set_mode(0o644);
            header.set_uid(0);
            header.set_gid(0);
            output.append_data(&mut header, root.join(&download.file), input)?;
        }
        VolumeContent::Archive { folder, .. } if input.fill_buf()?.starts_with(&GZIP_MAGIC) => {
            copy_folder(MultiGzDecoder::new(input), folder, root, &mut output)?;
        }
        VolumeContent::Archive { folder, .. } => copy_folder(input, folder, root, &mut output)?,
    }
    output.into_inner()?.flush()
}

fn copy_folder(
    input: impl Read,
    folder: &str,
    root: &Path,
    output: &mut Builder<impl Write>,
) -> io::Result<()> {
    let wanted = plain(Path::new(folder))?;
    let moved = |path: &Path| {
        Ok::<_, io::Error>(plain(path)?.strip_prefix(&wanted).ok().map(|rest| root.join(rest)))
    };
    let mut found = false;
    for entry in Archive::new(input).entries()? {
        let mut entry = entry?;
        let kind = entry.header().entry_type();
        let Some(path) = moved(&entry.path()?)?.filter(|_| !kind.is_pax_global_extensions()) else {
            continue;
        };
        found = true;
        let (old, mut header) = (entry.header(), Header::new_gnu());
        header.set_entry_type(if kind.is_gnu_sparse() { EntryType::Regular } else { kind });
        header.set_mode(old.mode()?);
        header.set_uid(old.uid().unwrap_or(0));
        header.set_gid(old.gid().unwrap_or(0));
        header.set_mtime(old.mtime().unwrap_or(0));
        header.set_size(entry.size());
        match entry.link_name()?.map(PathBuf::from) {
            Some(target) if kind.is_hard_link() => {
                let outside = || format!("`{}` is linked from another folder", target.display());
                let target = moved(&target)?.ok_or_else(|| io::Error::other(outside()))?;
                output.append_link(&mut header, path, target)?;
            }
            Some(target) if kind.is_symlink() => output.append_link(&mut header, path, target)?,
            _ => output.append_data(&mut header, path, &mut entry)?,
        }
    }
    if found { Ok(()) } else { Err(io::Error::other(format!("it has nothing under `{folder}/`"))) }
}

/// Without a leading `/` or `./`.
fn plain(path: &Path) -> io::Result<PathBuf> {
    if path.components().any(|part| part == Component::ParentDir) {
        return Err(io::Error::other(format!("`{}` leads out of its folder", path.display())));
    }
    Ok(path.components().filter(|part| matches!(part, Component::Normal(_))).collect())
}

struct Counted<F> {
    file: File,
    done: u64,
    progress: F,
}

impl<F: Fn(u64)> Read for Counted<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer)?;
        self.done += read as u64;
        (self.progress)(self.done);
        Ok(read)
    }
}

struct Pipe(mpsc::Sender<Bytes>);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.0.blocking_send(Bytes::copy_from_slice(bytes));
        sent.map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
