//! The English that surrounds a value in an answer, and the words that the task itself gives.

use std::collections::HashSet;
use std::sync::LazyLock;

use rust_decimal::Decimal;

use super::words::{Word, words};

const NEGATIONS: [&str; 20] = [
    "not", "no", "never", "neither", "nor", "none", "cannot", "cant", "couldnt", "isnt", "wasnt",
    "arent", "werent", "dont", "doesnt", "didnt", "hasnt", "havent", "wont", "wouldnt",
];
pub(super) const HEDGES: [&str; 8] =
    ["or", "either", "maybe", "perhaps", "possibly", "could", "might", "alternatively"];
pub(super) const COPULAS: [&str; 6] = ["is", "was", "are", "were", "s", "be"];

/// Words that say nothing about which value is meant.
const FILLER: &str = "a about according after all also am an and answer answers appear appears \
    approximately are around as at based be because been being believe below best both but by \
    called can checked checking come comes correct currently d definitely did do does done each \
    else exactly final finally first following follows for found from gave \
    get gives got had has have he \
    her here him his i if in is it item items its just last latest like list listed lists ll \
    look looked looking looks m marked me most my name named names next nobody \
    now of ok okay on one \
    ones only or our out page per plus probably re result results s said say says second see seem \
    seems she shop should show showed showing shown shows site so still store sure thank thanks \
    that the their them then there these they think third this those three to total two up us ve \
    was we website were what when where which who will with would wrote yes you your";

static FILLER_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| FILLER.split(' ').collect());

pub(super) fn is_filler(word: &Word) -> bool {
    FILLER_WORDS.contains(word.text.as_str()) || negates(word) || word.is(&HEDGES)
}

/// The `NOR` of `NOR-290142` negates nothing.
pub(super) fn negates(word: &Word) -> bool {
    word.is(&NEGATIONS) && word.after != "-"
}

/// The intent, and the names that the task's other checks expect. An answer may repeat them.
pub(super) struct Given {
    pub words: Vec<Word>,
    /// How many of them are the intent's.
    in_intent: usize,
    stems: HashSet<String>,
}

impl Given {
    pub fn new<'a>(intent: &str, names: impl Iterator<Item = &'a String>) -> Self {
        let mut all = words(intent);
        let in_intent = all.len();
        all.extend(names.flat_map(|name| words(name)));
        let stems = all.iter().map(|word| stem(&word.text)).collect();
        Self { words: all, in_intent, stems }
    }

    pub fn intent(&self) -> &[Word] {
        &self.words[..self.in_intent]
    }

    pub fn has(&self, word: &Word) -> bool {
        self.stems.contains(&stem(&word.text))
    }

    /// Whether these two stand side by side in it.
    pub fn has_pair(&self, first: &Word, second: &Word) -> bool {
        let same = |a: &Word, b: &Word| stem(&a.text) == stem(&b.text);
        self.words.windows(2).any(|pair| same(&pair[0], first) && same(&pair[1], second))
    }

    /// Neither given nor filler, so it may be part of another value.
    pub fn is_strange(&self, word: &Word) -> bool {
        !is_filler(word) && !self.has(word) && word.claimed.is_none()
    }
}

/// Enough to match `orders` with `order`, `placed` with `place`, and `1,030.0` with `1030`.
fn stem(text: &str) -> String {
    if let Ok(number) = text.replace(',', "").parse::<Decimal>() {
        return number.normalize().to_string();
    }
    let without = |ending| text.strip_suffix(ending).filter(|stem: &&str| stem.len() > 2);
    ["ing", "ed", "es", "s", "e"].into_iter().find_map(without).unwrap_or(text).to_owned()
}
