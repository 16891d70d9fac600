//! Local, pulled and loaded images, and the check of the engine's disk.

use std::{
    collections::HashMap,
    fs,
    io::{self, Write},
    time::Duration,
};

use axum::{
    Router,
    body::Body,
    http::{StatusCode, Uri},
};
use flate2::{Compression, write::GzEncoder};
use futures_util::{StreamExt, stream};
use serde_json::json;
use tiltyard_pack::{Download, Image};
use tokio::net::TcpListener;

use super::{
    Engine, Reports, assert_says,
    mirror::{Answer, Mirror},
    plain_pack, sha256,
};
use crate::{
    ContainerError, PruneScope,
    docker::SCOPE_LABEL,
    image::{Network, disk::free_bytes},
};

const MANIFEST: &str = "application/vnd.docker.distribution.manifest.v2+json";

/// An image of one layer. Its label lets the engine's clean-up find it.
struct Tiny {
    layer: Vec<u8>,
    config: Vec<u8>,
}

impl Tiny {
    fn new(engine: &Engine) -> Self {
        let layer = tar(&[("note", engine.scope.name().repeat(3000).as_bytes())]);
        let config = json!({
            "architecture": if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" },
            "os": "linux",
            "config": { "Labels": { SCOPE_LABEL: engine.scope.name() } },
            "rootfs": { "type": "layers", "diff_ids": [digest(&layer)] },
        });
        Self { layer, config: config.to_string().into() }
    }

    fn saved(&self, name: &str) -> Vec<u8> {
        let manifest = json!([{ "Config": "c.json", "RepoTags": [name], "Layers": ["l.tar"] }]);
        let manifest = manifest.to_string().into_bytes();
        tar(&[("l.tar", &self.layer), ("c.json", &self.config), ("manifest.json", &manifest)])
    }

    /// Serves it as `site:latest` only, and returns the registry's host.
    async fn serve(&self) -> String {
        let blobs = [self.config.clone(), gzip(&self.layer)];
        let part = |kind: &str, bytes: &[u8]| {
            let kind = format!("application/vnd.docker.{kind}");
            json!({ "mediaType": kind, "size": bytes.len(), "digest": digest(bytes) })
        };
        let manifest = json!({
            "schemaVersion": 2,
            "mediaType": MANIFEST,
            "config": part("container.image.v1+json", &blobs[0]),
            "layers": [part("image.rootfs.diff.tar.gzip", &blobs[1])],
        });
        let manifest = manifest.to_string().into_bytes();
        let mut files = HashMap::from([("/v2/".to_owned(), b"{}".to_vec())]);
        files.extend(blobs.map(|blob| (format!("/v2/site/blobs/{}", digest(&blob)), blob)));
        for name in ["latest", &digest(&manifest)] {
            files.insert(format!("/v2/site/manifests/{name}"), manifest.clone());
        }
        let router = Router::new().fallback(async move |uri: Uri| {
            let file = files.get(uri.path()).cloned().ok_or(StatusCode::NOT_FOUND);
            file.map(|file| {
                let length = [("content-length", file.len())];
                ([("content-type", MANIFEST)], length, in_two_halves(file))
            })
        });
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let host = listener.local_addr().unwrap().to_string();
        tokio::spawn(axum::serve(listener, router).into_future());
        host
    }
}

/// The name under which a new registry offers a tiny image.
pub(super) async fn offer(engine: &Engine) -> String {
    Tiny::new(engine).serve().await + "/site"
}

/// The engine reports only the latest news of a layer, so an instant download can go untold.
fn in_two_halves(mut first: Vec<u8>) -> Body {
    let second = first.split_off(first.len() / 2);
    Body::from_stream(stream::iter([(0, first), (300, second)]).then(async |(pause, half)| {
        tokio::time::sleep(Duration::from_millis(pause)).await;
        io::Result::Ok(half)
    }))
}

fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", sha256(bytes))
}

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn archive(engine: &Engine, bytes: &[u8]) -> Download {
    let path = engine.folder.path().join("site.tar");
    fs::write(&path, bytes).unwrap();
    Download { file: "site.tar".into(), path: Some(path), urls: Vec::new(), sha256: None }
}

async fn obtain(
    engine: &Engine,
    network: Network,
    image: &Image,
) -> Result<String, ContainerError> {
    let report = Reports::default().reporter();
    engine.docker.obtain_image_over(network, &plain_pack(), image, &report).await
}

#[tokio::test]
async fn a_missing_local_image_is_reported_with_the_packs_hint() {
    let Some(engine) = Engine::connect().await else { return };
    let image = Image::Local { name: engine.scope.name().into(), hint: Some("run ./make".into()) };
    assert_eq!(engine.docker.find_image(&plain_pack(), &image).await.unwrap(), None);
    assert_says(
        obtain(&engine, Network::Online, &image).await,
        &[engine.scope.name(), "run ./make"],
    );
}

#[tokio::test]
async fn an_image_is_pulled_unless_offline_and_then_stays() {
    let Some(engine) = Engine::connect().await else { return };
    let name = offer(&engine).await;
    let image = Image::Pull { name: name.clone() };
    assert_says(obtain(&engine, Network::Offline, &image).await, &["TILTYARD_OFFLINE"]);

    let (pack, reports) = (plain_pack(), Reports::default());
    let report = reports.reporter();
    let id = engine.docker.obtain_image_over(Network::Online, &pack, &image, &report).await;
    assert!(reports.any(|told| told.stage == format!("Pulling {name}") && told.bytes.is_some()));
    assert_eq!(engine.docker.remove_built_images(&PruneScope::All).await.unwrap(), 0);
    assert_eq!(obtain(&engine, Network::Offline, &image).await.unwrap(), id.unwrap());

    let unknown = Image::Pull { name: name + ":other" };
    assert_says(
        obtain(&engine, Network::Online, &unknown).await,
        &["site:other", "check its name"],
    );
}

#[tokio::test]
async fn an_archive_is_downloaded_and_loaded_plain_or_compressed() {
    for compressed in [false, true] {
        let Some(engine) = Engine::connect().await else { return };
        let saved = Tiny::new(&engine).saved(&format!("{}:latest", engine.scope.name()));
        let bytes = if compressed { gzip(&saved) } else { saved };
        let urls = vec![Mirror::start([Answer::of(&bytes)]).await.url];
        let archive = Download { file: "site.tar".into(), path: None, urls, sha256: None };
        let image = Image::Load { name: engine.scope.name().into(), archive };
        let (pack, reports, size) = (plain_pack(), Reports::default(), bytes.len() as u64);
        let report = reports.reporter();
        let id = engine.docker.obtain_image_over(Network::Online, &pack, &image, &report).await;
        assert!(
            reports
                .any(|told| told.stage.starts_with("Loading") && told.bytes == Some((size, size)))
        );
        fs::remove_dir_all(&engine.docker.options.downloads).unwrap();
        assert_eq!(obtain(&engine, Network::Offline, &image).await.unwrap(), id.unwrap());
    }
}

#[tokio::test]
async fn a_wrong_archive_is_explained() {
    let Some(engine) = Engine::connect().await else { return };
    let other = format!("{}:other", engine.scope.name());
    let saved = Tiny::new(&engine).saved(&other);
    for (bytes, says) in [
        (&saved[..5000], "docker save"),
        (&tar(&[("notes", b"no image")]), "docker save"),
        (&vec![7; 20 << 20], "docker save"),
        (&saved, &other),
    ] {
        let image =
            Image::Load { name: engine.scope.name().into(), archive: archive(&engine, bytes) };
        assert_says(obtain(&engine, Network::Offline, &image).await, &["site.tar", says]);
    }
}

#[tokio::test]
async fn the_engines_disk_must_hold_what_is_not_there_yet() {
    let Some(engine) = Engine::connect().await else { return };
    let info = engine.docker.api.info().await.unwrap();
    let Some(free) = free_bytes(info.docker_root_dir.unwrap().as_ref()) else { return };
    let mut pack = plain_pack();
    pack.disk_bytes = 1;
    engine.docker.check_disk(&pack).await.unwrap();

    let terabyte = 1 << 40;
    pack.disk_bytes = free / 2 + terabyte;
    let archive = archive(&engine, b"");
    pack.containers[0].image =
        Image::Load { name: engine.scope.name().into(), archive: archive.clone() };
    if free < terabyte {
        assert_says(engine.docker.check_disk(&pack).await, &["`plain` takes", "sites prune"]);
    }
    // A sparse file, which takes no space.
    fs::File::create(archive.path.unwrap()).unwrap().set_len(terabyte).unwrap();
    engine.docker.check_disk(&pack).await.unwrap();
}
