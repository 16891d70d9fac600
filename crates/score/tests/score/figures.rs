//! Fair rules on numbers, money and dates. Each table lists passes, failures and the undecided.

use tiltyard_model::AnswerKind::{Date, Money, Number};
use tiltyard_model::AnswerShape::List;
use tiltyard_model::{Expect, ExpectedAnswer, Rules, Source};

use crate::answers::{answers, of};
use crate::{expect_verdicts, task};

#[test]
fn numbers() {
    answers(
        "How many orders over $50 did I place in 2023?",
        of(Number, &["17"]),
        [
            &[
                "17",
                "17.",
                "17.0",
                " **17** ",
                "seventeen",
                "１７",
                "017",
                "- 17",
                "17 orders",
                "about 17",
                "You placed 17 orders over $50 in 2023.",
                "In 2023: 17",
                "17, not 18",
                "Not 18 but 17",
                "17 not 18",
                "17 out of 40",
                "17 or so",
                "17 orders, worth $1,204.10",
                "Answer -> 17",
                "17 orders since March 4, 2023",
                "17 (seventeen)",
                "The last one makes it 17",
                "How many orders over $50 did I place in 2023? 17",
                "17, not counting canceled ones",
            ],
            &[
                "170",
                "117",
                "1.7",
                "17.5",
                "-17",
                "17k",
                "1,700",
                "17,000",
                "X17",
                "seventy",
                "18",
                "16 or 17",
                "17 or 18 orders",
                "17 orders or 18",
                "16, 17, 18",
                "16,17",
                "16 17",
                "17-20 orders",
                "between 17 and 20",
                "Maybe 17, maybe 18",
                "not 17",
                "It is not 17 but 18",
                "17 is wrong",
                "17 is not the answer",
                "I don't think it is 17",
                "more than 17",
                "at least 17",
                "17+",
                "<17",
                "17 or more",
                "17 or N/A",
                "17, N/A",
                "17? No.",
                "18 out of 17",
                "2023",
                "March 17, 2023",
                "one hundred seventeen",
                "17 or 2023",
                "10:17",
            ],
            &[
                "17 orders with 41 items",
                "17, 3 of them canceled",
                "17 (3 canceled)",
                "I stopped after 17 steps",
                "It is not, I think, 17",
            ],
        ],
    );
    let order = &["Order 17", "#17", "Order #17, placed on 3/4/2023 for $50"];
    answers(
        "Which was my last order?",
        of(Number, &["17"]),
        [order, &["#170"], &["Order 17 and order 18"]],
    );
    answers(
        "How many items were in it?",
        of(Number, &["3"]),
        [&["Order #170 had 3 items"], &[], &[]],
    );
    let every_number: Vec<_> = (0..=1000).map(|n| n.to_string()).collect();
    answers(
        "How many?",
        of(Number, &["17"]),
        [&[], &[&every_number.join(" ")], &[&"17 ".repeat(4000)]],
    );
}

#[test]
fn a_count_of_something_else_is_undecided() {
    answers(
        "How many pending reviews are there?",
        of(Number, &["6"]),
        [
            &["6 pending reviews", "6 matching reviews", "6 in all", "6 are pending"],
            &["7 stars"],
            &["6 stars", "6%", "6 approved reviews", "See page 6", "Review #6 is the newest"],
        ],
    );
    answers("What is its total?", of(Money, &["36.39"]), [&["36.39"], &[], &["36.39%"]]);
    answers("What is the number of my last order?", of(Number, &["6"]), [&["#6"], &[], &[]]);
    answers("What share is left, in percent?", of(Number, &["6"]), [&["6%"], &[], &[]]);
}

#[test]
fn zero_and_one() {
    answers(
        "How many reviews mention rust?",
        of(Number, &["0"]),
        [
            &["0", "zero", "None", "No reviews mention it", "There are no reviews", "0.00"],
            &["10", "I have no idea", "no"],
            &["Not a single review mentions it"],
        ],
    );
    answers(
        "How many reviews mention rust?",
        of(Number, &["1"]),
        [
            &[
                "1",
                "One",
                "just one",
                "One review does",
                "There is one.",
                "A single review",
                "Once",
            ],
            &[
                "No one",
                "Not a single review",
                "twice",
                "I can't find one",
                "twenty-one",
                "one or two",
            ],
            &[],
        ],
    );
}

#[test]
fn numbers_from_the_intent_are_not_candidates() {
    let intent = "How many reviews give the Acme X200 12 oz Mug 2 stars?";
    answers(
        intent,
        of(Number, &["5"]),
        [
            &["The Acme X200 12 oz Mug has 5 reviews with 2 stars", "5 reviews give it 2 stars"],
            &["2", "12", "2 or 5"],
            &[],
        ],
    );
    answers(
        intent,
        of(Number, &["2"]),
        [
            &["2", "2 reviews give it 2 stars"],
            &["3 reviews give it 2 stars", "3"],
            &["Some give it 2 stars"],
        ],
    );
    let rating = ExpectedAnswer { tolerance: Some("0.05".into()), ..of(Number, &["4.333"]) };
    answers(
        "What is its rating?",
        rating,
        [&["4.3", "4.33/5", "4.3 out of 5 stars"], &["4.4", "4"], &[]],
    );
}

#[test]
fn money() {
    answers(
        "How much did I spend in March 2023?",
        of(Money, &["1299.50"]),
        [
            &[
                "$1,299.50",
                "1299.5",
                "1299,50",
                "USD 1299.50",
                "US$1,299.50",
                "1299.50$",
                "$ 1299.50",
                "1299.499",
                "1,299 dollars and 50 cents",
                "You spent $1,299.50 on 3 orders in March 2023.",
                "$1,299.50, across 3 orders",
                "It adds up to $1,299.50",
                "$1,299.50 without shipping",
                "The total not counting canceled orders is $1,299.50",
                "Total - $1,299.50",
            ],
            &[
                "$1,299",
                "$1299.51",
                "$11,299.50",
                "129950",
                "€1,299.50",
                "1299.50 euros",
                "1299,50 €",
                "-$1,299.50",
                "$1,299.50 or $1,300",
                "$1,200 to $1,299.50",
                "under $1,299.50",
                "$5, $1,299.50, $9",
            ],
            &["$1,000 + $299.50 = $1,299.50", "$1,299.50 including $20 shipping"],
        ],
    );
    answers(
        "What was shipping?",
        of(Money, &["3.00"]),
        [&["3", "$3", "300 cents"], &["$50 for 3 items"], &[]],
    );
}

#[test]
fn dates() {
    answers(
        "When did I first order?",
        of(Date, &["2023-03-04"]),
        [
            &[
                "2023-03-04",
                "3/4/2023",
                "03/04/23",
                "3-4-2023",
                "2023/3/4",
                "March 4, 2023",
                "Mar. 4th 2023",
                "4 March 2023",
                "the 4th of March, 2023",
                "4-Mar-23",
                "Saturday, March 4, 2023 at 10:15",
                "Your first order (#170) was on March 4, 2023.",
                "2023-03-04T10:00:00Z",
                "March 4 '23",
            ],
            &[
                "4/3/2023",
                "March 14, 2023",
                "March 4, 2022",
                "March 2023",
                "2023",
                "3/4/2023 or 3/5/2023",
                "March 3 or 4, 2023",
                "not March 4, 2023",
                "before March 4, 2023",
                "3/4/2023, 3/5/2023",
            ],
            &["March 4", "3/4", "March fourth, 2023", "Ordered 3/4/2023 and delivered 3/9/2023"],
        ],
    );
    answers(
        "When in 2023?",
        of(Date, &["2023-03-24"]),
        [&["March 24", "24/3/2023", "24.03.2023"], &["May 24"], &[]],
    );
}

#[test]
fn a_minus_counts_after_any_separator() {
    let place = ExpectedAnswer { shape: List, ..of(Number, &["42.478", "-43.427"]) };
    answers(
        "What are its coordinates?",
        place,
        [
            &["42.478,-43.427", "42.478\n-43.427", "[42.478;-43.427]", "42.478, **-43.427**"],
            &["42.478,43.427", "42.478\n43.427", "-42.478,-43.427"],
            &[],
        ],
    );
    let orders = ExpectedAnswer { shape: List, ..of(Number, &["17", "18"]) };
    answers("Which orders?", orders, [&["Orders:\n-17\n-18"], &["17,-18"], &[]]);
}

#[test]
fn times_and_distances() {
    answers(
        "How many minutes is the drive?",
        of(Number, &["62"]),
        [
            &["62 min (31.2 km)", "1 h 2 min", "1 hour and 2 minutes", "62 minutes (1 h 2 min)"],
            &["1 h 3 min", "2 h 62 min", "61 min or 62 min", "61 min (31 km)"],
            &["62 minutes (70 minutes by day)"],
        ],
    );
    answers("How many minutes is it?", of(Number, &["2"]), [&["2 min"], &["1 h 2 min"], &[]]);
    answers("How far is it, in meters?", of(Number, &["500"]), [&["500 m (6 min)"], &[], &[]]);
    let ways = ExpectedAnswer { shape: List, ..of(Number, &["16", "6", "2"]) };
    answers("How long does each way take?", ways, [&["Walk: 16, bike: 6, drive: 2"], &[], &[]]);
}

#[test]
fn a_count_and_a_total_are_not_rivals() {
    let [count, total] = [of(Number, &["5"]), of(Money, &["385.70"])]
        .map(|check| (Source::Answer, Expect::Answer(check)));
    for (checks, wrong) in [
        ([count.clone(), total.clone()], ["6, $385.70", "5, 6, $385.70", "$385.70"]),
        ([total, count], ["5, $385.71", "5, $385.70, $390", "5"]),
    ] {
        let task = task("How many orders came, and what did they cost?", checks);
        let right = ["5\n$385.70", "5, 385.70", "$385.70; 5"];
        expect_verdicts(&task, Rules::Fair, [&right, &wrong, &[]]);
    }
}
