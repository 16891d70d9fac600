mod parameters;
mod picks;
mod rows;
mod steps;
mod trees;
