//! What a methods section says of a study: who took part, and under which protocol.

use tiltyard_study::{Method, Protocol};

use super::{
    Block,
    cell::{Cell, count, counted, word},
    sheet, suite_title,
    table::Table,
};
use crate::analysis::StudyFacts;

const PROCEDURE: &str = "Participants gave consent and are known by a code alone. Tasks were shared \
    out evenly and taken in an order drawn from the sampling seed. Nobody was measured on a template \
    that they had practised, or said that they had met or written. They saw no check and no verdict \
    while they were measured. A break hid the task and stopped the clock.";

pub(super) fn blocks(study: &StudyFacts) -> Vec<Block> {
    let alone = std::slice::from_ref(study);
    let mut blocks = vec![Block::Paragraph(who_took_part(study))];
    if study.scripted > 0 {
        blocks.push(Block::Caution(format!(
            "A program gave the input of {}. That is not human data, and is in no figure for people.",
            counted(study.scripted, "scripted participant")
        )));
    }
    blocks.extend(sheet(&background(alone), None).map(Block::Table));
    let none = || Block::Paragraph("No participant and no attempt was excluded.".into());
    blocks.push(sheet(&exclusions(alone), None).map_or_else(none, Block::Table));
    let protocol = Protocol::from_json(&study.protocol).ok();
    blocks.push(Block::Facts(facts(study, protocol.as_ref())));
    blocks.extend((study.people > 0).then(|| Block::Paragraph(PROCEDURE.into())));
    if let Some(Protocol { design, left_out, .. }) = protocol {
        blocks.extend(left_out.into_iter().map(Block::Paragraph));
        let texts = [("Instructions", design.instructions), ("Consent text", design.consent)];
        let texts = texts.into_iter().filter(|(_, text)| !text.trim().is_empty());
        blocks.extend(
            texts.map(|(title, text)| Block::Folded(title.into(), Box::new(Block::Verbatim(text)))),
        );
    }
    let stored = Box::new(Block::Verbatim(study.protocol.clone()));
    blocks.push(Block::Folded("The protocol as it was hashed".into(), stored));
    blocks
}

pub(super) fn participation(studies: &[StudyFacts]) -> Table<'_> {
    Table::of("studies", "Who took part", studies)
        .column("Study", "study", |it| Cell::text(&it.name))
        .data("id", |it| Cell::text(&it.id))
        .column("People", "people", |it| it.people)
        .column("Finished", "finished", |it| it.finished)
        .column("Excluded", "excluded_people", |it| it.excluded_people)
        .column("Withdrew", "withdrawals", |it| it.withdrawals)
        .column("Pilots", "pilots", |it| it.pilots)
        .column("Scripted (not human data)", "scripted", |it| Cell::Rare(it.scripted))
        .column("Protocol", "", |it| Cell::Text(format!("{:.12}", it.hash)))
        .data("protocol_hash", |it| Cell::text(&it.hash))
        .column("Frozen", "frozen", |it| Cell::maybe(it.frozen.as_ref(), Cell::text))
        .data("suite", |it| Cell::text(&it.suite))
        .data("suite_hash", |it| Cell::text(&it.suite_hash))
        .data("seed", |it| Cell::maybe(it.seed.as_ref(), Cell::text))
        .note("Pilots, scripted participants and those who withdrew are not among the people.")
        .done()
}

pub(super) fn background(studies: &[StudyFacts]) -> Table<'_> {
    let questions =
        studies.iter().flat_map(|study| std::iter::repeat(study).zip(&study.background));
    let rows =
        questions.flat_map(|(study, asked)| asked.answers.iter().map(move |it| (study, asked, it)));
    Table::of("background", "Background of the people who took part", rows)
        .column(study_label(studies), "study", |(study, ..)| Cell::text(&study.name))
        .column("Question", "question", |(_, asked, _)| Cell::text(&asked.question))
        .grouping()
        .column("Answer", "answer", |(.., it)| Cell::text(&it.answer))
        .column("People", "people", |(.., it)| it.people)
        .done()
}

pub(super) fn exclusions(studies: &[StudyFacts]) -> Table<'_> {
    let rows = studies.iter().flat_map(|study| std::iter::repeat(study).zip(&study.exclusions));
    Table::of("exclusions", "Exclusions", rows)
        .column(study_label(studies), "study", |(study, _)| Cell::text(&study.name))
        .column("Participant", "participant", |(_, it)| Cell::text(&it.participant))
        .column("Task", "", |(_, it)| Cell::text(it.task.as_deref().unwrap_or("All of theirs")))
        .data("task", |(_, it)| Cell::maybe(it.task.as_ref(), Cell::text))
        .column("Reason", "reason", |(_, it)| Cell::text(&it.reason))
        .done()
}

fn study_label(studies: &[StudyFacts]) -> &'static str {
    if studies.len() > 1 { "Study" } else { "" }
}

fn who_took_part(study: &StudyFacts) -> String {
    let StudyFacts { people, finished, excluded_people, pilots, withdrawals, .. } = *study;
    let mut sentences = vec![match people {
        0 => "No person’s results are in this study.".into(),
        _ => format!("{} took part, and {} finished.", counted(people, "person"), count(finished)),
    }];
    if excluded_people > 0 {
        sentences
            .push(format!("All attempts of {} are excluded.", counted(excluded_people, "person")));
    }
    sentences.push(match withdrawals {
        0 => "Nobody withdrew.".into(),
        _ => format!(
            "Besides them, {} withdrew, and all their data was erased.",
            counted(withdrawals, "participant")
        ),
    });
    if pilots > 0 {
        sentences.push(format!("The attempts of {} are not counted.", counted(pilots, "pilot")));
    }
    sentences.join(" ")
}

fn facts(study: &StudyFacts, protocol: Option<&Protocol>) -> Vec<(&'static str, String)> {
    let seed = study.seed.as_ref().map_or(String::new(), |seed| format!(", seed {seed}"));
    let frozen = study.frozen.clone().unwrap_or_else(|| "Not yet, so it can still change".into());
    let mut facts = vec![
        ("Protocol’s SHA-256", study.hash.clone()),
        ("Frozen", frozen),
        ("Suite", format!("{}{seed}", suite_title(&study.suite))),
        ("Suite’s hash", study.suite_hash.clone()),
    ];
    let Some(protocol @ Protocol { design, .. }) = protocol else { return facts };
    let practice = Vec::from_iter(protocol.practice.iter().map(|task| task.id.as_str())).join(", ");
    let (seats, attempts) =
        (counted(design.participants, "participant"), counted(design.attempts_per_task, "attempt"));
    facts.extend([
        ("Rules", word(protocol.rules)),
        ("Sample", sample(protocol)),
        ("Planned", format!("{seats}, and {attempts} at each task")),
        ("Time limit", format!("{} s a task", count(design.time_limit_seconds))),
        ("Agents’ step limit", design.agent_step_limit.map_or("None".into(), count)),
        ("Viewport", format!("{} × {}", design.viewport.width, design.viewport.height)),
        ("Practice tasks", if practice.is_empty() { "None".into() } else { practice }),
    ]);
    facts
}

fn sample(Protocol { design, tasks, .. }: &Protocol) -> String {
    let sampling = &design.sampling;
    let method = match sampling.method {
        Method::PerTemplate => "one a template",
        Method::Stratified => "stratified by site and kind",
        Method::Listed => "listed by the researcher",
    };
    let mut words = format!("{}, {method}", counted(tasks.len() as u32, "task"));
    let kinds = Vec::from_iter(sampling.kinds.iter().map(word));
    for (label, only) in [("sites", &sampling.sites), ("kinds", &kinds)] {
        if !only.is_empty() {
            words += &format!("; {label}: {}", only.join(", "));
        }
    }
    format!("{words}; sampling seed {}", sampling.seed)
}
