//! Who made a branch's commits, and when.

use askama::Template;
use tiltyard_kit::{Moment, Reply, Sql, Visit, record};

use super::files::branch_menu;
use super::listing::Menu;
use super::scope::Scope;
use crate::repository::ancestry;

/// How many months a chart covers, ending with this one.
const MONTHS: usize = 38;

pub fn show(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let branch = scope.branch()?;
    let from = format!(
        "(SELECT handle, name, email, count(*) AS commits, min(c.created_at) AS first_at, max(c.created_at) AS last_at,
            group_concat((substr(?2, 1, 4) - substr(c.created_at, 1, 4)) * 12 + substr(?2, 6, 2) - substr(c.created_at, 6, 2)) AS ages
        FROM code_commits c CROSS JOIN code_accounts a ON a.id = author_id WHERE c.id IN ({}) GROUP BY author_id)
        ORDER BY commits DESC, name",
        ancestry("SELECT ?1")
    );
    let contributors = scope.db.all(&from, (branch.head_id, Moment::TODAY))?;
    let branches = branch_menu(&scope, "contributors", &branch)?;
    scope.page(
        "Contributors",
        &Contributors { scope: &scope, branch: &branch.name, branches, contributors },
    )
}

record! {
    struct Contributor {
        handle: String,
        name: String,
        email: String,
        commits: i64,
        first_at: Moment,
        last_at: Moment,
        // How many months old each commit is, joined by commas.
        ages: String,
    }
}

impl Contributor {
    /// An SVG path with a bar for each month, in a box `MONTHS` wide and 20 high.
    fn bars(&self) -> String {
        let mut counts = [0; MONTHS];
        for age in self.ages.split(',').filter_map(|age| age.parse::<usize>().ok()) {
            counts[(MONTHS - 1).saturating_sub(age)] += 1;
        }
        let bars = counts.iter().enumerate().filter(|(_, count)| **count > 0);
        bars.map(|(month, count)| format!("M{month} 20v-{}h.8V20z", (count + 1).min(20))).collect()
    }
}

#[derive(Template)]
#[template(path = "contributors.html")]
struct Contributors<'a> {
    scope: &'a Scope<'a>,
    branch: &'a str,
    branches: Menu,
    contributors: Vec<Contributor>,
}
