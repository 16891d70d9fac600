//! Getting a pack's images and large files: local, pulled, loaded or built.

use std::path::PathBuf;

use tiltyard_pack::{Download, Image, Pack};

use crate::{ContainerError, Docker, Reporter};

impl Docker {
    /// The image's id, if it is in the engine.
    pub(crate) async fn find_image(&self, _pack: &Pack, _image: &Image) -> Result<Option<String>, ContainerError> {
        unimplemented!()
    }

    /// The image's id, after pulling, loading or building it if need be.
    pub(crate) async fn obtain_image(&self, _pack: &Pack, _image: &Image, _report: &Reporter) -> Result<String, ContainerError> {
        unimplemented!()
    }

    /// The whole file on this machine, after downloading what is missing of it.
    pub(crate) async fn obtain_file(&self, _file: &Download, _report: &Reporter) -> Result<PathBuf, ContainerError> {
        unimplemented!()
    }

    /// Refuses if the engine's disk has less free space than preparing `pack` takes.
    pub(crate) async fn check_disk(&self, _pack: &Pack) -> Result<(), ContainerError> {
        unimplemented!()
    }
}
