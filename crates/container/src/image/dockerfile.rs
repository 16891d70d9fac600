//! The little that Tiltyard reads and changes in a Dockerfile.

use std::collections::{BTreeMap, HashMap};

pub(super) struct Dockerfile<'a> {
    escape: char,
    /// Together they are the whole file.
    instructions: Vec<Instruction<'a>>,
}

#[derive(Default)]
struct Instruction<'a> {
    /// With the comments and blank lines before and within it.
    lines: Vec<&'a str>,
    text: String,
}

impl<'a> Dockerfile<'a> {
    pub fn read(text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let mut directives = text.lines().map_while(|line| line.strip_prefix('#')?.split_once('='));
        let backtick = directives
            .any(|(key, value)| key.trim().eq_ignore_ascii_case("escape") && value.trim() == "`");
        let escape = if backtick { '`' } else { '\\' };
        let (mut instructions, mut next) = (Vec::new(), Instruction::default());
        for line in text.lines() {
            next.lines.push(line);
            if line.trim().is_empty() || line.trim_start().starts_with('#') {
                continue;
            }
            let continued = line.trim_end().strip_suffix(escape);
            next.text += continued.unwrap_or(line);
            if continued.is_none() {
                instructions.push(std::mem::take(&mut next));
            }
        }
        instructions.push(next);
        Self { escape, instructions }
    }

    /// With `labels` first in every stage. The engine's own option labels only the last layer,
    /// which leaves what a failed build made unmarked, and lets scopes share cached layers.
    pub fn labelled(&self, labels: &HashMap<String, String>) -> String {
        let escape = self.escape;
        let mut label = String::from("LABEL");
        for (key, value) in labels.iter().collect::<BTreeMap<_, _>>() {
            let escaped = [escape, '"', '$'].iter().fold(value.clone(), |value, &special| {
                value.replace(special, &format!("{escape}{special}"))
            });
            label += &format!(" {key}=\"{}\"", escaped.replace(['\r', '\n'], " "));
        }
        let lines = self.instructions.iter().flat_map(|instruction| {
            let added = instruction.words_after("FROM").map(|_| label.as_str());
            instruction.lines.iter().copied().chain(added)
        });
        lines.flat_map(|line| [line, "\n"]).collect()
    }

    /// The images that the engine would pull if it lacked them.
    pub fn images(&self, base: Option<&str>) -> Vec<String> {
        let (mut images, mut stages, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        arguments.extend(base.map(|base| ("BASE", base)));
        for instruction in &self.instructions {
            if let Some(words) = instruction.words_after("ARG") {
                arguments.extend(words.filter_map(|word| word.split_once('=')));
            } else if let Some(mut words) = instruction.words_after("COPY") {
                let source = words.find_map(|word| word.strip_prefix("--from="));
                images.extend(source.filter(|one| one.parse::<usize>().is_err()).map(String::from));
            } else if let Some(words) = instruction.words_after("FROM") {
                let mut words = words.filter(|word| !word.starts_with("--"));
                images.extend(words.next().map(|image| fill(image, &arguments)));
                stages.extend(words.nth(1));
            }
        }
        stages.push("scratch");
        images.retain(|image| !stages.iter().any(|stage| stage.eq_ignore_ascii_case(image)));
        images
    }
}

impl Instruction<'_> {
    fn words_after(&self, keyword: &str) -> Option<impl Iterator<Item = &str>> {
        let mut words = self.text.split_whitespace();
        words.next()?.eq_ignore_ascii_case(keyword).then_some(words)
    }
}

fn fill(image: &str, arguments: &[(&str, &str)]) -> String {
    let mut longest_first = arguments.to_vec();
    longest_first.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    longest_first.iter().fold(image.to_owned(), |image, (name, value)| {
        let value = value.trim_matches(['"', '\'']);
        image.replace(&format!("${{{name}}}"), value).replace(&format!("${name}"), value)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stage_is_labelled_and_nothing_else() {
        let text = "\u{feff}from a \\\r\n# why\r\n  AS one\r\nRUN select \\\n from b\nFROM c";
        let labels = [("scope".to_owned(), "a \"$b\\".to_owned())].into();
        let label = r#"LABEL scope="a \"\$b\\""#;
        assert_eq!(
            Dockerfile::read(text).labelled(&labels),
            format!(
                "from a \\\n# why\n  AS one\n{label}\nRUN select \\\n from b\nFROM c\n{label}\n"
            )
        );
    }

    #[test]
    fn the_escape_directive_is_followed() {
        let file = Dockerfile::read("# escape=`\nFROM a\nRUN x `\nfrom b\nRUN y \\\nFROM c\n");
        assert_eq!(file.images(None), ["a", "c"]);
    }

    #[test]
    fn stages_are_not_images() {
        let file = Dockerfile::read(
            "ARG BASE=usual\nARG BASE_TAG=\"3\"\nFROM --platform=linux/amd64 ${BASE} AS One\n\
             FROM tool:$BASE_TAG\nFROM scratch\nCOPY --from=one a b\nCOPY --from=1 a b\n\
             COPY --from=other a b\n",
        );
        assert_eq!(file.images(Some("given")), ["given", "tool:3", "other"]);
    }
}
