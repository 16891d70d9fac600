//! Leases on sites, and the gateway in front of them.
