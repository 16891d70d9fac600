//! A client for OpenAI-compatible endpoints and for Anthropic. It knows nothing of tasks.
