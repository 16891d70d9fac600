//! The reference agent: a planner, a browsing loop and an answer pass over one chat model. It is
//! told a task's words and sees the page, and knows nothing of checks, solutions or worlds.

mod agent;
mod budget;
mod memory;
mod model;
mod parts;
mod passwords;
mod paths;
mod prompts;
mod reference;
mod reply;
mod settings;
mod text;
mod view;

pub use memory::Memory;
pub use parts::{Part, Parts};
pub use prompts::Prompts;
pub use reference::Reference;
pub use settings::{Brief, Budgets, InputError, MIN_CONTEXT_TOKENS, Prices, Settings};
