//! Drafts a pack from an image, a Compose file or a URL.
