//! The agents, on pages written as indented trees.

use tiltyard_model::{Actor, Node, Observation, QueryError, Rows, Task, WorldQuery};
use tiltyard_task::{TaskSet, TaskSource};

struct NoWorld;

impl WorldQuery for NoWorld {
    fn query(&self, sql: &str, _: &tiltyard_task::slots::Variables) -> Result<Rows, QueryError> {
        Err(QueryError(sql.to_owned()))
    }
}

fn task(steps: &str) -> Task {
    let folder = tempfile::tempdir().unwrap();
    let template = format!(
        r#"sites = "shop"
        kind = "navigate"
        intent = "See order {{{{n}}}} and {{{{odd}}}}"
        draw = {{ values = [{{ n = 17, odd = 'a "b" (c]' }}] }}
        check = {{ url = "/" }}
        solution.steps = [{steps}]"#
    );
    std::fs::write(folder.path().join("t.toml"), template).unwrap();
    let read = tiltyard_task::read(&TaskSource::Path(folder.path().into()));
    let TaskSet::Templates(templates) = read.unwrap_or_else(|problems| panic!("{problems}")) else {
        panic!("not read as templates");
    };
    let addresses = [("shop".into(), "http://shop.test".into())].into();
    templates.instantiate(&NoWorld, "", 0, &addresses).unwrap().tasks.remove(0)
}

/// A line a node, `role|name|key=value`, whose id is its line number.
fn page(tree: &str) -> Observation {
    let node = |(id, line): (u32, &str)| {
        let mut parts = line.trim_start().split('|').map(str::to_owned);
        let (role, name) = (parts.next().unwrap(), parts.next().unwrap_or_default());
        let property = |part: String| part.split_once('=').map(|(k, v)| (k.into(), v.into()));
        let depth = (line.len() - line.trim_start().len()) as u16;
        Node {
            id,
            depth,
            role,
            name,
            properties: parts.filter_map(property).collect(),
            ..Node::default()
        }
    };
    let nodes = (1..).zip(tree.lines()).map(node).collect();
    Observation { url: "http://shop.test/orders?page=1".into(), nodes, ..Observation::default() }
}

const ORDERS: &str = "RootWebArea|Orders
 heading|My orders
  StaticText|My orders
 textbox|Search|value=mugs
 combobox|Sort|value=Date
  option|Date
  option|Total
 table
  row
   cell|170
   cell|$1,000.10
   cell|View
    link|View
  row
   cell|17
   cell|$0.20
   cell|View
    link|View
 link|Next";

const LAST_PAGE: &str = "RootWebArea|Orders
 row
  cell|18
  cell|$5.00
 link|Next|disabled=True";

/// Each action leads to the next page, and the last page stays.
async fn play(mut actor: Box<dyn Actor>, pages: &[&str]) -> Result<Vec<String>, String> {
    let mut actions = Vec::new();
    loop {
        let observation = page(pages[actions.len().min(pages.len() - 1)]);
        let action = actor.next(&observation, None).await.map_err(|stuck| stuck.0)?.action;
        let ends = action.starts_with("send_msg") || action.starts_with("report_");
        actions.push(action);
        if ends {
            return Ok(actions);
        }
    }
}

async fn solve(steps: &str, pages: &[&str]) -> Result<Vec<String>, String> {
    play(tiltyard_agent::solution(&task(steps)).unwrap(), pages).await
}

#[tokio::test]
async fn steps_become_actions() {
    let cases = [
        ("click = 'link', name = 'View', in = { role = 'row', has = '{{n}}' }", "click [18]"),
        ("click = 'link', in = { has = ['170', 'view'] }", "click [13]"),
        ("click = 'link', in = { role = 'row', lacks = '17' }", "click [13]"),
        ("hover = 'link', contains = 'VIE', nth = -1", "hover [18]"),
        ("check = '*', matches = '^{{n}}$'", r#"check("15")"#),
        ("uncheck = 'link', after = { role = 'table' }", r#"uncheck("19")"#),
        ("click = 'cell', before = { name = '17' }, nth = -1", "click [12]"),
        (
            "fill = 'textbox', text = '{{odd}}', enter = true",
            r#"fill("4", "a \"b\" (c]"); press("4", "Enter")"#,
        ),
        ("type = 'textbox', text = 'x'", r#"type("4", "x", enter=False)"#),
        ("select = 'combobox', option = 'Total'", r#"select_option("5", ["Total"])"#),
        ("upload = 'textbox', file = 'a.png'", r#"upload_file("4", "a.png")"#),
        (
            "press = 'Tab' }, { press = 'End', on = { role = 'textbox' }",
            r#"press [Tab]; press("4", "End")"#,
        ),
        ("goto = '/s?q={{odd}}'", "goto [http://shop.test/s?q=a%20%22b%22%20%28c%5D]"),
        ("read = 'url', into = 'u' }, { goto = '{{u}}'", "goto [http://shop.test/orders?page=1]"),
        ("browser = 'back' }, { tab = 1 }, { wait = 5", "go_back; tab_focus [1]; noop(5)"),
        (
            "dialog = 'accept', text = '{{n}}' }, { dialog = 'dismiss'",
            r#"accept_dialog("17"); dismiss_dialog()"#,
        ),
        ("if = { name = 'Nope' }, do = [{ tab = 0 }], else = [{ tab = 1 }]", "tab_focus [1]"),
        (
            "for = 'i', of = '[1, 2, 3]', do = [{ if = 'i > 2', do = [{ break = true }] }, { tab = '{{i}}' }]",
            "tab_focus [1]; tab_focus [2]",
        ),
        (
            "while = 'n < 19', do = [{ tab = '{{n}}' }, { set = 'n', to = 'n + 1' }]",
            "tab_focus [17]; tab_focus [18]",
        ),
    ];
    for (step, expected) in cases {
        let actions = solve(&format!("{{ {step} }}"), &[ORDERS]).await.unwrap();
        assert_eq!(actions.join("; "), format!(r#"{expected}; send_msg_to_user("")"#), "{step}");
    }
    let gives_up = solve("{ impossible = 'No {{n}}' }", &[ORDERS]).await.unwrap();
    assert_eq!(gives_up, [r#"report_infeasible("No 17")"#]);
}

#[tokio::test]
async fn text_is_read_once_and_whole() {
    let cases = [
        ("read = 'heading'", "My orders"),
        ("read = 'row', nth = 1", "170 | $1,000.10 | View"),
        ("read = 'combobox'", "Sort Date"),
        ("read = 'textbox', property = 'value'", "mugs"),
        (r"read = 'page', regex = '\b{{n}} \| (\S+)'", "$0.20"),
        (r"read = 'url', regex = '\d+'", "1"),
    ];
    for (read, expected) in cases {
        let steps = format!("{{ {read}, into = 'x' }}, {{ answer = '{{{{x}}}}' }}");
        assert_eq!(
            solve(&steps, &[ORDERS]).await.unwrap(),
            [format!("send_msg_to_user({expected:?})")]
        );
    }
}

#[tokio::test]
async fn pages_are_gathered_and_summed() {
    let steps = r#"{ pages = { role = "link", name = "Next" }, do = [
        { read = "row", regex = '(?<id>\d+) \| (?<total>\S+)', append = "orders" },
    ] },
    { answer = "{{ orders | sum(attribute='total') | money }} in {{ orders | count }}" }"#;
    let actions = solve(steps, &[ORDERS, LAST_PAGE]).await.unwrap();
    assert_eq!(actions, ["click [19]", r#"send_msg_to_user("$1,005.30 in 3")"#]);
}

#[tokio::test]
async fn a_stuck_solution_says_where_and_why() {
    let cases = [
        (
            "{ tab = 0 }, { if = true, do = [{ click = 'link', name = 'Nxt' }] }",
            "step 2.1, on http://shop.test/orders?page=1: there is no link named 'Nxt'; the nearest are [19] link 'Next'",
        ),
        (
            "{ click = 'link', name = 'View' }",
            "2 nodes match link named 'View': [13] link 'View', [18]",
        ),
        ("{ click = 'link', in = { role = 'row', has = '99' } }", "there is no row that has '99'"),
        ("{ read = 'cell', into = 'x' }", r#"read both "170" and "$1,000.10""#),
        ("{ read = 'heading', regex = 'z', into = 'x' }", "`z` matches nothing in 'My orders'"),
        ("{ expect = 'n == 3' }", "`n == 3` is false"),
        ("{ pages = { name = 'Next' }, do = [{ expect = true }] }", "the loop has run 500 times"),
        (
            "{ set = 'x', to = \"'ab'\" }, { while = true, do = [{ set = 'x', to = 'x ~ x' }] }",
            "more than 1 MB",
        ),
    ];
    for (steps, expected) in cases {
        let message = solve(steps, &[ORDERS]).await.unwrap_err();
        assert!(message.contains(expected), "{message}");
    }

    let task = task("{ click = 'link', name = 'Next' }");
    let mut actor = tiltyard_agent::solution(&task).unwrap();
    actor.next(&page(ORDERS), None).await.unwrap();
    let stuck = actor.next(&page(ORDERS), Some("it is covered")).await.unwrap_err();
    assert!(stuck.0.contains("step 1") && stuck.0.contains("`click [19]` failed: it is covered"));
    assert!(tiltyard_agent::solution(&Task { solution: None, ..task }).is_err());
}

#[tokio::test]
async fn noop_stops_at_once() {
    assert_eq!(play(tiltyard_agent::noop(), &[ORDERS]).await.unwrap(), [r#"send_msg_to_user("")"#]);
}

#[tokio::test]
async fn random_follows_its_seed_and_stops() {
    let mut all = Vec::new();
    for seed in 0..20 {
        let actions = play(tiltyard_agent::random(seed), &[ORDERS]).await.unwrap();
        assert_eq!(actions, play(tiltyard_agent::random(seed), &[ORDERS]).await.unwrap());
        assert!((4..=9).contains(&actions.len()));
        all.extend(actions);
    }
    for start in
        ["click [19]", "type [4] [", "select_option(\"5\"", "scroll [", "send_msg_to_user(\"View"]
    {
        assert!(all.iter().any(|action| action.starts_with(start)), "{start}");
    }
    let on_nothing = play(tiltyard_agent::random(0), &[""]).await.unwrap();
    assert_eq!(on_nothing.last().unwrap(), r#"send_msg_to_user("")"#);
}
