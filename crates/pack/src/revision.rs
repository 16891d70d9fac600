//! The hash of what decides a snapshot's content. Preparing can take hours, so deadlines, hints,
//! mirrors and all that only uses a snapshot stay out of it.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{BuildFile, Command, Container, Download, Image, Pack, Volume, VolumeContent};

/// A larger file is known by its name, since a pack is read at every start.
const LARGEST_HASHED_BYTES: u64 = 64 << 20;

/// `steps` are `setup` and `after_start`, since both have run when the snapshot is taken.
pub(crate) fn revision(address: &str, containers: &[Container], steps: [&[Command]; 2]) -> String {
    let [containers, steps] = describe(containers, steps);
    digest(json!([address, containers, steps]).to_string().as_bytes())
}

/// The same without the address, which is no part of a suite's identity.
pub(crate) fn content(pack: &Pack) -> String {
    let described = json!(describe(&pack.containers, [&pack.setup, &pack.after_start]));
    let origin: Vec<_> = pack.address.split('/').take(3).collect();
    digest(described.to_string().replace(&origin.join("/"), "").as_bytes())
}

fn describe(containers: &[Container], steps: [&[Command]; 2]) -> [Value; 2] {
    [containers.iter().map(container).collect(), steps.into_iter().flatten().map(command).collect()]
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn container(container: &Container) -> Value {
    let Container { name, command: arguments, environment, port, stop, .. } = container;
    let volumes: Vec<_> = container.volumes.iter().map(volume).collect();
    let stop = stop.as_ref().map(command);
    json!([name, image(&container.image), arguments, environment, port, volumes, stop])
}

fn command(command: &Command) -> Value {
    json!([command.container, command.arguments, command.user])
}

fn image(image: &Image) -> Value {
    match image {
        // The image of that name is used if it is there, however it came.
        Image::Local { name, .. } | Image::Pull { name } | Image::Load { name, .. } => json!(name),
        Image::Build(build) => {
            let file = |file: &BuildFile| json!([file.path, digest(&file.bytes)]);
            json!([build.bases, build.context.iter().map(file).collect::<Vec<_>>()])
        }
    }
}

fn volume(volume: &Volume) -> Value {
    let content = volume.content.as_ref().map(|content| match content {
        VolumeContent::File(file) => json!([download(file)]),
        VolumeContent::Archive { archive, folder } => json!([download(archive), folder]),
    });
    json!([volume.path, volume.read_only, content])
}

fn download(download: &Download) -> Value {
    let is_small = |file: fs::Metadata| file.is_file() && file.len() <= LARGEST_HASHED_BYTES;
    let small = download.path.as_ref().filter(|path| fs::metadata(path).is_ok_and(is_small));
    let content = small.and_then(|path| fs::read(path).ok()).map(|bytes| digest(&bytes));
    json!([download.file, download.sha256, content])
}
