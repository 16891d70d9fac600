//! Scores saved evidence again, and sets the scores under several rules side by side.
