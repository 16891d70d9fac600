//! A league for each sport that the map has stadiums for: teams, their grounds, finals and players.

use std::collections::BTreeSet;

use rusqlite::{Result, params};
use tiltyard_kit::Sql;

use super::vocabulary::VOCABULARY;
use super::{Facts, LAST_YEAR, spread};

const TEAMS: usize = 7;
const PLAYERS: i64 = 24;

pub fn play(facts: &mut Facts) -> Result<()> {
    let stadiums = facts.sites.iter().filter(|site| site.category == "stadium");
    let sports: BTreeSet<_> = stadiums.map(|site| site.detail.clone()).collect();
    let nicknames = VOCABULARY.list("team");
    let mut nicknames = facts.dice.sample(nicknames, nicknames.len()).into_iter().cycle();
    for sport in sports {
        let name = facts.fresh_name(&format!("<league prefix> {} League", title_case(&sport)));
        let league = facts.subjects.add("Sport", &name, "league");
        let founded = facts.dice.within(1961..=1968);
        let row = params![league, sport, founded, facts.fill("<surname> {Cup|Shield|Trophy}")];
        facts.db.run("INSERT INTO wiki_leagues VALUES (?, ?, ?, ?)", row)?;

        let grounds =
            facts.sites.iter().filter(|it| it.category == "stadium" && it.detail == sport);
        let grounds: Vec<_> = grounds.map(|site| (site.id, site.town_id)).collect();
        let mut towns: Vec<_> = facts.towns.iter().map(|town| town.id).collect();
        towns.sort_by_key(|town| !grounds.iter().any(|(_, at)| *at == Some(*town)));
        let mut teams = Vec::new();
        for (town, nickname) in towns.into_iter().take(TEAMS).zip(&mut nicknames) {
            let name = format!("{} {nickname}", facts.subjects.name(town));
            let id = facts.subjects.add("Sport", &name, "team");
            let since = facts.dice.within(1946..=1960);
            let (colors, coach) = (facts.word("colors"), facts.fill("{<woman>|<man>} <surname>"));
            facts.db.run(
                "INSERT INTO wiki_teams VALUES (?, ?, ?, ?, ?, ?, ?)",
                params![id, league, town, nickname, since, colors, coach],
            )?;
            tenancies(facts, id, town, since, &grounds)?;
            teams.push(id);
        }
        finals(facts, league, founded, &teams)?;
        players(facts, &teams)?;
    }
    Ok(())
}

/// A team ends up in its own town, if that has a ground for the sport.
fn tenancies(
    facts: &mut Facts,
    team: i64,
    town: i64,
    founded: i64,
    grounds: &[(i64, Option<i64>)],
) -> Result<()> {
    let mut homes = facts.dice.sample(grounds, grounds.len());
    homes.sort_by_key(|(_, at)| *at != Some(town));
    homes.truncate(facts.dice.within(3..=4) as usize);
    let mut since = founded;
    for (moves_left, (ground, _)) in homes.iter().enumerate().rev() {
        let share = (LAST_YEAR - since) / (moves_left as i64 + 1);
        let until = (moves_left > 0).then(|| since + share + facts.dice.within(-5..=4));
        let row = params![team, ground, since, until];
        facts.db.run("INSERT INTO wiki_tenancies VALUES (?, ?, ?, ?)", row)?;
        since = until.unwrap_or(since) + 1;
    }
    Ok(())
}

fn finals(facts: &mut Facts, league: i64, founded: i64, teams: &[i64]) -> Result<()> {
    for year in founded..=LAST_YEAR {
        let pair = facts.dice.sample(teams, 2);
        let (series, crowd) = (facts.dice.phrase("4–{0..3}"), facts.dice.within(21_000..=98_000));
        let row = params![league, year, pair[0], pair[1], series, crowd];
        facts.db.run("INSERT INTO wiki_finals VALUES (?, ?, ?, ?, ?, ?)", row)?;
    }
    Ok(())
}

fn players(facts: &mut Facts, teams: &[i64]) -> Result<()> {
    for index in 0..PLAYERS {
        let born = spread(1946..=1985, index, PLAYERS);
        let player = facts.person("athlete", born, born + 44)?;
        let (mut since, clubs) = (born + 24, facts.dice.within(2..=4));
        for team in facts.dice.sample(teams, clubs as usize) {
            let seasons = facts.dice.within(2..=4);
            let games = seasons * facts.dice.within(18..=44) + facts.dice.within(0..=9);
            let row = [player.id, *team, since, since + seasons - 1, games];
            facts.db.run("INSERT INTO wiki_spells VALUES (?, ?, ?, ?, ?)", row)?;
            since += seasons;
        }
    }
    Ok(())
}

fn title_case(text: &str) -> String {
    let capital = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    text.split(' ').map(capital).collect::<Vec<_>>().join(" ")
}
