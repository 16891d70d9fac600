//! Attempts as tools of the Model Context Protocol.
