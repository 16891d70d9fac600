//! A small suite with passes and fails, and what an undisturbed run makes of it.

use std::{collections::BTreeMap, fs, path::Path, sync::LazyLock};

use serde_json::{Value, json};

use crate::support::{FEW_TASKS, Tiltyard, text};

/// By task, from a run that takes one at a time.
pub static UNDISTURBED: LazyLock<BTreeMap<String, Value>> = LazyLock::new(|| {
    let tiltyard = Tiltyard::new();
    let lines = tiltyard.lines(&["run", &mixed_tasks(&tiltyard), "--agent=solution"]);
    let count = |verdict: &str| lines.iter().filter(|line| line["verdict"] == verdict).count();
    assert_eq!((count("pass"), count("fail"), lines.len()), (7, 2, 9), "{lines:#?}");
    lines.into_iter().map(|line| (text(&line["task"]), line)).collect()
});

/// The flag for the few tasks, and two more whose solution subscribes the wrong address.
pub fn mixed_tasks(tiltyard: &Tiltyard) -> String {
    let (few, folder) =
        (Path::new(&FEW_TASKS["--tasks=".len()..]), tiltyard.data().with_file_name("mixed"));
    let read = |name: &str| fs::read_to_string(few.join(format!("{name}.toml"))).unwrap();
    let write = |name: &str, template: String| {
        let file = folder.join(format!("{name}.toml"));
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, template).unwrap();
    };
    for name in ["chains/family", "shop/join-newsletter", "shop/open-orders", "shop/pay-in-shells"]
    {
        write(name, read(name));
    }
    let mistyped = read("shop/join-newsletter").replace("text = \"", "text = \"x");
    write("shop/mistype", mistyped.replace("store's", "shop's"));
    format!("--tasks={}", folder.display())
}

#[track_caller]
pub fn assert_as_undisturbed(line: &Value) {
    let result = |line: &Value| {
        json!(["verdict", "ending", "steps", "progress", "side_effects"].map(|it| &line[it]))
    };
    assert_eq!(result(line), result(&UNDISTURBED[&text(&line["task"])]), "{line}");
}

/// Each slot has one attempt that nothing spoiled, with the verdict of an undisturbed run.
#[track_caller]
pub fn assert_each_slot_counts_once(tiltyard: &Tiltyard) {
    let slots = tiltyard.column(
        "SELECT json_array(task_id, json_group_array(verdict) FILTER (
           WHERE id NOT NULL AND coalesce(ending, '') NOT IN ('fault', 'interrupted')))
         FROM slots LEFT JOIN attempts USING (run_id, task_id, repeat)
         GROUP BY run_id, task_id, repeat",
    );
    let mut passed = 0;
    for slot in &slots {
        let (task, verdicts): (String, Value) = serde_json::from_str(slot).unwrap();
        assert_eq!(verdicts, json!([UNDISTURBED[&task]["verdict"]]), "{task}");
        passed += usize::from(verdicts[0] == "pass");
    }
    let actor = &tiltyard.lines(&["report"])[0]["actors"][0];
    assert_eq!(
        json!([actor["n"], actor["passed"], actor["undecided"]]),
        json!([slots.len(), passed, 0])
    );
}
