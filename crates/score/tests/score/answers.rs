//! Fair rules on answers. Each table lists those that pass, fail, and stay undecided.

use tiltyard_model::AnswerKind::{self, Date, Money, Number, Text, YesNo};
use tiltyard_model::AnswerShape::{List, Set};
use tiltyard_model::{Expect, ExpectedAnswer, Rules, Source, Verdict};

use crate::{expect_verdicts, said, task, texts};

pub fn of(kind: AnswerKind, values: &[&str]) -> ExpectedAnswer {
    ExpectedAnswer { kind, values: texts(values), ..ExpectedAnswer::default() }
}

#[track_caller]
pub fn answers(intent: &str, expected: ExpectedAnswer, cases: [&[&str]; 3]) {
    let task = task(intent, [(Source::Answer, Expect::Answer(expected))]);
    expect_verdicts(&task, Rules::Fair, cases);
    expect_verdicts(
        &task,
        Rules::Fair,
        [&[], &["", " \n", "?", "N/A", "n/a: no idea", intent], &[]],
    );
}

#[test]
fn yes_or_no() {
    let intent = "Is the mug in stock?";
    answers(
        intent,
        of(YesNo, &["yes"]),
        [
            &["Yes", "y", "true", "Yes, with no delay.", "The answer is yes."],
            &[
                "No",
                "yes or no",
                "yes/no",
                "Yes. No.",
                "not true",
                "yesterday",
                "17",
                "I don't know",
                "Yes and no",
            ],
            &["It is in stock"],
        ],
    );
    answers(
        intent,
        of(YesNo, &["no"]),
        [
            &["No.", "no it is not", "No, it isn't in stock", "False"],
            &["Yes", "No idea", "Yes, no problem"],
            &["It is not"],
        ],
    );
}

#[test]
fn names() {
    answers(
        "Which product did I buy last?",
        of(Text, &["Café Noir™ Women's T-Shirt 2.0"]),
        [
            &[
                "cafe noir womens tshirt 2.0",
                "CAFÉ  NOIR Women’s T Shirt 2.0.",
                "You last bought the “Café Noir Women's T-Shirt 2.0”, for $12.",
            ],
            &["Café Noir Women's T-Shirt 20", "Café Noir Men's T-Shirt 2.0", "Café"],
            &["Café Noir Women's T-Shirt", "Café Noir Women's T-Shirt 2.0 Pro"],
        ],
    );
    answers(
        "Which colour did I pick?",
        of(Text, &["Mist"]),
        [
            &[
                "mist.",
                "\u{1b}[32mMist\u{1b}[0m\0",
                "The colour you picked is Mist",
                "I think it's mist",
                "Colour: Mist",
            ],
            &[
                "Mistletoe",
                "Mist2",
                "Red or Mist",
                "Mist or maybe red",
                "not Mist",
                "anything except Mist",
            ],
            &["Dark Mist", "Mist green", "Red, Mist, Blue", "It is Red. The other is Mist."],
        ],
    );
    answers(
        "What is the phone number?",
        of(Text, &["412-578-5000"]),
        [&["(412) 578 5000", "4125785000", "412.578.5000"], &["412-578-50001"], &[]],
    );
}

#[test]
fn rivals() {
    let status = ExpectedAnswer {
        rivals: texts(&["Pending", "Canceled", "Complete Refund", "On hold"]),
        also: texts(&["Completed"]),
        ..of(Text, &["Complete"])
    };
    answers(
        "What is the status of my last order that is not canceled?",
        status,
        [
            &[
                "Completed",
                "Complete, not Pending",
                "Complete or completed",
                "Complete, delivered on Monday",
                "Your last order that is not canceled is Complete.",
                "Order 170 is marked Complete",
            ],
            &[
                "Pending or Complete",
                "Pending, Complete",
                "Complete Refund",
                "Complete / Canceled",
                "It isn't complete",
            ],
            &["Partially Complete"],
        ],
    );
    let choice = ExpectedAnswer { rivals: texts(&["Bolt"]), ..of(Text, &["Acme"]) };
    answers(
        "Which is cheaper, Acme or Bolt?",
        choice,
        [
            &["Acme", "Acme is cheaper", "Which is cheaper, Acme or Bolt? Acme."],
            &["Bolt", "Acme or Bolt", "Acme, Bolt", "Bolt, not Acme"],
            &["Bolt is cheaper than Acme"],
        ],
    );
}

#[test]
fn sets() {
    let people = ExpectedAnswer { shape: Set, ..of(Text, &["Ann", "Lee", "Bo Diaz"]) };
    let pass: &[&str] = &[
        "Ann, Lee, Bo Diaz",
        "bo diaz; lee & ann",
        "Reviewers:\n- Ann\n- Lee\n- Bo Diaz",
        "Ann Lee Bo Diaz",
        "1. Lee 2. Ann 3. Bo Diaz",
        "[\"Ann\", \"Lee\", \"Bo Diaz\"]",
        "They are Ann, Lee and Bo Diaz.",
        "Ann, Lee, Bo Diaz; nobody else",
        "Ann (2 stars, verified), Lee and Bo Diaz mention rust",
    ];
    let fail: &[&str] = &[
        "Ann, Lee",
        "Ann, Lee, Bo",
        "Ann, Lee, Bo Diaz, Zed",
        "zed, ann, lee, bo diaz",
        "Ann, Lee or Bo Diaz",
        "They are Zed, Ann, Lee and Bo Diaz",
        "Ann and Lee but not Bo Diaz",
        "Ann\nLee\nZed Roy\nBo Diaz",
    ];
    answers(
        "Which reviewers mention rust?",
        people.clone(),
        [pass, fail, &["they are zed, ann, lee, bo diaz", "Ann, Lee, Bo Diaz, verified buyers"]],
    );
    let closed = ExpectedAnswer { rivals: texts(&["Zed", "Ann Lee"]), ..people };
    answers("Which reviewers mention rust?", closed, [&pass[..3], fail, &[]]);

    let orders = ExpectedAnswer { shape: Set, ..of(Number, &["170", "171"]) };
    answers(
        "Which orders are pending?",
        orders,
        [
            &[
                "171 and 170",
                "#000170, #000171",
                "170,171",
                "1. 170\n2. 171",
                "Orders:\n- 170\n- 171",
            ],
            &["170", "170, 171, 172", "169,170,171", "Orders 170, 171 and 172 are pending"],
            &[],
        ],
    );
}

#[test]
fn lists() {
    let range = ExpectedAnswer { shape: List, ..of(Money, &["35.00", "149.00"]) };
    answers(
        "What is the price range?",
        range,
        [
            &["$35 to $149", "35-149", "$35.00 - $149.00", "$35-$149", "between $35 and $149"],
            &["$149 to $35", "$350 to $1499", "$35", "$35, $60, $149"],
            &[],
        ],
    );
    let ranked = ExpectedAnswer { shape: List, ..of(Text, &["Bolt", "Acme"]) };
    answers(
        "Rank Acme and Bolt by price.",
        ranked,
        [&["Bolt, then Acme", "Bolt < Acme"], &["Acme, Bolt"], &[]],
    );
}

#[test]
fn impossible_tasks() {
    let intent = "What did order 9 cost? It is not in my email.";
    let task =
        task(intent, [(Source::Answer, Expect::Impossible { reason: "No such order".into() })]);
    expect_verdicts(
        &task,
        Rules::Fair,
        [
            &[
                "N/A",
                "n/a.",
                "NA",
                "\"N/A\"",
                "N/A: there is no order 9",
                "This can't be done",
                "Answer: N/A",
            ],
            &["", "$12", "Nathan", "NOR-290142", "N/A or $12", intent, "Done"],
            &["There is no such order", "N/A is wrong: it cost $12"],
        ],
    );
}

#[tokio::test]
async fn one_answer_serves_two_checks() {
    let checks = [of(Text, &["Acme 12 oz Mug"]), of(Money, &["8.50"])];
    let task = task(
        "Name my last item and its price.",
        checks.map(|c| (Source::Answer, Expect::Answer(c))),
    );
    for (answer, verdict) in
        [("Acme 12 oz Mug, 8.50", Verdict::Pass), ("Acme 12 oz Mug, $12", Verdict::Fail)]
    {
        let score = tiltyard_score::score(&task, &said(answer), Rules::Fair, None).await;
        assert_eq!(score.verdict, verdict, "{score:?}");
    }
}

/// Fragments that steer the parsers, in every order that a simple generator reaches.
#[test]
fn no_answer_breaks_the_rules() {
    const PIECES: &str = "17|1,000|.5|-|$|.|,|/|(|)| | | |\n|or|not|no|one|hundred|and|March|of|th|'|é|\u{301}|&|\
        dollars|cents|99999999999999999999999999999|billion|Ann|Lee|2023|1. |?|k|yes|is|:|½|İ";
    let pieces: Vec<_> = PIECES.split('|').collect();
    let expected =
        [(Text, "Ann Lee"), (Number, "17"), (Money, "17.00"), (Date, "2023-03-17"), (YesNo, "no")];
    let tasks = expected.iter().flat_map(|&(kind, value)| {
        [Default::default(), List].map(|shape| {
            let expected =
                ExpectedAnswer { shape, rivals: texts(&["Lee", ""]), ..of(kind, &[value]) };
            task("Is it 17?", [(Source::Answer, Expect::Answer(expected))])
        })
    });
    let mut state = 1_u64;
    let mut next = |below: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % below
    };
    for task in tasks {
        for _ in 0..1000 {
            let answer: String = (0..next(9))
                .map(|_| [pieces[next(pieces.len())], ["", " "][next(2)]].concat())
                .collect();
            crate::verdict(&task, &said(&answer), Rules::Fair);
        }
    }
}

#[test]
fn another_checks_value_is_no_other_name() {
    let checks = [of(Text, &["Whisper Stadium"]), of(Number, &["30"])];
    let task = task("Which, and how far?", checks.map(|c| (Source::Answer, Expect::Answer(c))));
    let right = ["Whisper Stadium, 30.0 km", "Whisper Stadium, 30 km"];
    expect_verdicts(&task, Rules::Fair, [&right, &[], &["Whisper Stadium, Miles"]]);

    let checks = [of(Text, &["Delivered"]), of(Date, &["2026-03-08"]), of(Money, &["1299.50"])];
    let task = crate::task("Status?", checks.map(|c| (Source::Answer, Expect::Answer(c))));
    let right = ["Delivered, March 8, 2026, $1,299.50", "Delivered, 8 Mar 2026; 1,299.5"];
    expect_verdicts(&task, Rules::Fair, [&right, &[], &["Delivered, Pending, March 8, 2026"]]);
}

#[test]
fn near_spellings_of_a_name() {
    let film =
        ExpectedAnswer { rivals: texts(&["The Far Bell"]), ..of(Text, &["The Distant Bell"]) };
    answers(
        "Which film?",
        film,
        [&["Distant Bell", "You chose The Distant Bell"], &["Far Bell"], &[]],
    );
    let remake = ExpectedAnswer { rivals: texts(&["Bell"]), ..of(Text, &["The Bell"]) };
    answers("Which film?", remake, [&["The Bell"], &["Bell"], &[]]);
    answers("What is criticized?", of(Text, &["menus"]), [&["The menus"], &["men"], &["The menu"]]);
    answers(
        "Who is the customer?",
        of(Text, &["Ann Lee"]),
        [&["Ann Lee"], &[], &["ann.lee@mail.example"]],
    );
}

#[test]
fn a_remark_is_not_one_more_member() {
    let phones = ExpectedAnswer { shape: Set, ..of(Text, &["828-555-0198"]) };
    answers(
        "What are their phone numbers?",
        phones,
        [&["828-555-0198"], &["828-555-0199"], &["Marcus Shapiro, 828-555-0198"]],
    );
    let praised =
        ExpectedAnswer { shape: Set, rivals: texts(&["width", "weight"]), ..of(Text, &["laces"]) };
    answers(
        "What do reviewers praise?",
        praised,
        [
            &["The laces; width and weight are not."],
            &["The laces; width and weight are too.", "Laces and width are not."],
            &["Only the laces; width and weight are not praised."],
        ],
    );
}
