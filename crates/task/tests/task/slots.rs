use serde_json::json;
use tiltyard_task::slots::{Escape, render};

fn rendered(text: &str, escape: Escape) -> Result<String, String> {
    let variables = json!({
        "name": "A&B (1/2)",
        "prices": ["$1,000.10", "$9.20", "$80"],
        "orders": [{"day": "Mar 9, 2024", "n": "0.1"}, {"day": "12/25/23", "n": "0.2"}],
    });
    render(text, variables.as_object().unwrap(), escape)
}

#[test]
fn filters_compute_exactly() {
    let cases = [
        ("prices | sum", "1089.3"),
        ("prices | sum | money", "$1,089.30"),
        ("-1234567.005 | money", "-$1,234,567.01"),
        ("100 | money", "$100.00"),
        ("orders | sum(attribute='n')", "0.3"),
        ("[] | sum", "0"),
        ("'19.99' | times(3) | minus('$0.07') | plus(0.1)", "60"),
        ("2.5 | round", "3"),
        (
            "(prices | sort)[:2] | join(name[1:2]) if name is not containing('z') else none",
            "$9.20&$80",
        ),
        ("'12 reviews' | number + 1", "13"),
        ("'ORD-170' | number", "170"),
        ("prices | sort | join('; ')", "$9.20; $80; $1,000.10"),
        ("prices | sort(reverse=true) | first", "$1,000.10"),
        ("['b', 'A', 'C'] | max", "C"),
        ("(orders | min(attribute='day')).day | date", "2023-12-25"),
        ("'March 2024' | date('%Y-%m')", "2024-03"),
        ("'2024-03' | date('%B %Y')", "March 2024"),
        ("'9 May 2024' | date", "2024-05-09"),
        ("'3/9/2024' | date", "2024-03-09"),
        ("'2024-02-28 10:00:00' | add_days(2) | date('%B %-d')", "March 1"),
        ("orders | selectattr('day', 'between', '2024-01-01', '2024-03-09') | count", "1"),
        ("prices | select('above', 50) | map('number') | list | last", "80"),
        (r"name | extract('\\((\\d)')", "1"),
        ("name | slug", "a-b-1-2"),
        ("name | form_encoded", "A%26B+%281%2F2%29"),
        ("{'a': {'b': '}}*'}}.a.b", "}}*"),
    ];
    for (expression, expected) in cases {
        let text = rendered(&format!("{{{{ {expression} }}}}"), Escape::None);
        assert_eq!(text.as_deref(), Ok(expected), "{expression}");
    }
}

#[test]
fn values_stay_text_wherever_they_go() {
    let cases = [
        (Escape::None, "{% x %} A&B (1/2)"),
        (Escape::Regex, r"{% x %} A\&B \(1/2\)"),
        (Escape::Url, "{% x %} A%26B%20%281/2%29"),
        (Escape::JavaScript, "{% x %} \"A&B (1/2)\""),
    ];
    for (escape, expected) in cases {
        assert_eq!(rendered("{% x %} {{name}}", escape).unwrap(), expected);
    }
    assert_eq!(rendered("{{ name | safe }}", Escape::Url).unwrap(), "A&B (1/2)");
}

#[test]
fn mistakes_and_excesses_are_errors() {
    let growing = format!("{{{{ 'a'{} }}}}", " | replace('a', 'aaaaaaaaaa')".repeat(12));
    let long_chain = format!("{{{{ 1{} }}}}", "+1".repeat(4000));
    let deep = format!("{{{{ {}1{} }}}}", "(".repeat(99), ")".repeat(99));
    let cases = [
        ("{{ nmae }}", "`nmae` is not set"),
        ("{{ orders[0].total }}", "has no value"),
        ("{{ prices }}", "several values"),
        ("{{ name", "does not close"),
        ("{{ prices | summ }}", "did you mean `sum`?"),
        ("{{ name | number }}", "exactly one number"),
        ("{{ name | date }}", "is not a date"),
        ("{{ [] | min }}", "empty"),
        ("{{ [1] * 9999999999 }}", "times(x)"),
        (&growing, "more than 1 MB"),
        (&long_chain, "operators"),
        (&deep, "operators"),
    ];
    for (text, part) in cases {
        let error = rendered(text, Escape::None).unwrap_err();
        assert!(error.contains(part), "{error}");
    }
}
