//! Writes WebArena-Verified's output folders.
