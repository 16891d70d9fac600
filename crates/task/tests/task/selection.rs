use serde_json::json;
use tiltyard_model::TaskKind;
use tiltyard_task::{Problems, Selection};

use crate::says;
use crate::webarena::{sample, suite};

fn select(edit: impl FnOnce(&mut Selection)) -> Result<String, Problems> {
    let task = |id| {
        let mut task = sample();
        task["task_id"] = json!(id);
        task["sites"] = json!([if id < 10 { "gitlab" } else { "reddit" }]);
        task
    };
    let suite = suite(json!((0..13).map(task).collect::<Vec<_>>()).to_string())?;
    let mut selection = Selection::default();
    edit(&mut selection);
    Ok(selection.apply(&suite)?.into_iter().map(|task| task.id).collect::<Vec<_>>().join(" "))
}

#[test]
fn filters_narrow_each_other() {
    assert_eq!(select(|s| s.only = vec!["1*".into(), "7".into()]).unwrap(), "1 7 10 11 12");
    assert_eq!(select(|s| s.ids = vec!["7, 3,11-20".into()]).unwrap(), "3 7 11 12");
    let both = select(|s| (s.only, s.sites) = (vec!["1*".into()], vec!["reddit".into()]));
    assert_eq!(both.unwrap(), "10 11 12");
}

#[test]
fn shards_share_out_every_task() {
    let shards = [0, 1, 2].map(|index| select(|s| s.shard = Some((index, 3))).unwrap());
    assert_eq!(shards, ["0 3 6 9 12", "1 4 7 10", "2 5 8 11"]);
    assert_eq!(select(|s| s.shard = Some((20, 30))).unwrap(), "");
}

#[test]
fn slips_are_problems() {
    says(select(|s| s.sites = vec!["gitlb".into()]), &["did you mean `gitlab`?"]);
    says(select(|s| s.ids = vec!["3,99,9-2".into()]), &["matches `99`", "matches `9-2`"]);
    says(select(|s| s.only = vec!["[".into()]), &["glob"]);
    says(select(|s| s.kinds = vec![TaskKind::Change]), &["no task matches all the filters"]);
    says(select(|s| s.shard = Some((2, 2))), &["no shard 2/2", "count from 0"]);
    says(select(|s| s.shard = Some((0, 0))), &["no shard 0/0"]);
}
