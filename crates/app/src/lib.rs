//! Every operation of Tiltyard, written once for all fronts.
