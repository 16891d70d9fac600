//! Plays a person: raw input that goes round the session, which sees only what the page records.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use tiltyard_browser::{
    Action, Recorded, Shortcut, Target,
    action::Chord,
    driver::{Button, Input, Key, Modifiers, Point, Presence},
};
use tiltyard_model::Rect;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::{
    rig::{Backend, Rig, same},
    tap::Tap,
};

pub struct Person {
    pub rig: Rig,
    pub shortcuts: Vec<Shortcut>,
    tap: Tap,
    backend: Backend,
    page: &'static str,
    recorded: UnboundedReceiver<Recorded>,
    steps: Vec<(Action, Option<Target>)>,
}

const NONE: Modifiers = Modifiers { alt: false, control: false, meta: false, shift: false };

impl Person {
    pub async fn at(backend: Backend, page: &'static str) -> Result<Self> {
        let tap = Tap::new(backend.0.clone());
        let rig = Rig::open(&tap, &[page], |spec| spec.presence = Presence::Person).await?;
        Self::with(rig, tap, backend, page)
    }

    pub async fn authoring(backend: Backend, page: &'static str) -> Result<Self> {
        let tap = Tap::new(backend.0.clone());
        Self::with(Rig::for_author(&tap, page).await?, tap, backend, page)
    }

    fn with(rig: Rig, tap: Tap, backend: Backend, page: &'static str) -> Result<Self> {
        let recorded = rig.session.recorded().context("a person's session records")?;
        Ok(Self { rig, shortcuts: Vec::new(), tap, backend, page, recorded, steps: Vec::new() })
    }

    pub async fn middle_of(&self, node: &str) -> Result<Point> {
        let Rect { x, y, width, height } = self.rig.node(node).await?.bounds.context("no box")?;
        Ok(Point { x: (x + width / 2.0).round(), y: (y + height / 2.0).round() })
    }

    pub async fn send(&self, inputs: impl IntoIterator<Item = Input>) -> Result<()> {
        let (driver, tab) = self.tap.driver_and_tab().context("no page has loaded")?;
        for input in inputs {
            driver.input(tab, input).await?;
        }
        // No person is quicker than this, and a backend need not have delivered the input yet.
        tokio::time::sleep(Duration::from_millis(100)).await;
        self.rig.session.settle().await?;
        Ok(())
    }

    pub async fn hover(&self, node: &str) -> Result<()> {
        self.send([movement(self.middle_of(node).await?, None)]).await
    }

    pub async fn click(&self, node: &str) -> Result<()> {
        self.click_at(self.middle_of(node).await?, Button::Left, 1).await
    }

    pub async fn click_at(&self, at: Point, button: Button, times: u8) -> Result<()> {
        let presses = (1..=times).flat_map(|clicks| {
            [
                Input::MouseDown { at, button, clicks, modifiers: NONE },
                Input::MouseUp { at, button, clicks, modifiers: NONE },
            ]
        });
        self.send([movement(at, None)].into_iter().chain(presses)).await
    }

    pub async fn drag(&self, from: Point, to: Point) -> Result<()> {
        let (button, clicks) = (Button::Left, 1);
        let halfway = Point { x: from.x.midpoint(to.x), y: from.y.midpoint(to.y) };
        self.send([
            movement(from, None),
            Input::MouseDown { at: from, button, clicks, modifiers: NONE },
            movement(halfway, Some(button)),
            movement(to, Some(button)),
            Input::MouseUp { at: to, button, clicks, modifiers: NONE },
        ])
        .await
    }

    pub async fn types(&self, text: &str) -> Result<()> {
        self.send(text.chars().flat_map(|character| stroke(Key::Char(character), NONE))).await
    }

    pub async fn press(&self, chord: &str) -> Result<()> {
        let Chord { modifiers, key } = chord.parse()?;
        self.send(stroke(key, modifiers)).await
    }

    pub async fn chooses(&self, file: PathBuf) -> Result<()> {
        let (driver, tab) = self.tap.driver_and_tab().context("no page has loaded")?;
        driver.choose_files(tab, vec![file]).await?;
        self.send([]).await
    }

    /// Every step so far, each with its target in place of its id.
    pub async fn has_done(&mut self, expected: &[&str]) -> Result<()> {
        self.rig.session.flush_recording().await;
        while let Ok(recorded) = self.recorded.try_recv() {
            match recorded {
                Recorded::Step { action, target, .. } => self.steps.push((action, target)),
                Recorded::Shortcut(shortcut) => self.shortcuts.push(shortcut),
                Recorded::Stirred => {}
            }
        }
        let lines = self.steps.iter().map(|(action, target)| match target {
            Some(target) => {
                let mark = if target.secret { " (secret)" } else { "" };
                action.to_string().replace(&target.id.to_string(), &target.to_string()) + mark
            }
            None => action.to_string(),
        });
        same(lines.collect::<Vec<_>>(), expected)
    }

    /// Sends the steps' text to a fresh session, which must end up showing the same.
    pub async fn is_matched_by_an_agent(&self) -> Result<()> {
        let state = async |rig: &Rig| {
            let seen = rig.observe().await?;
            let scrolled = rig.session.evaluate("Math.round(scrollY)").await?;
            anyhow::Ok((seen.url, seen.tree, scrolled))
        };
        let reached = state(&self.rig).await?;
        self.rig.session.close().await;
        let agent = self.backend.open(self.page).await?;
        for (action, _) in &self.steps {
            agent.act(&action.to_string()).await?;
        }
        same(state(&agent).await?, reached).context("the replay ended elsewhere")
    }
}

fn movement(at: Point, held: Option<Button>) -> Input {
    Input::MouseMove { at, held, modifiers: NONE }
}

fn stroke(key: Key, modifiers: Modifiers) -> [Input; 2] {
    [Input::KeyDown { key, modifiers }, Input::KeyUp { key, modifiers }]
}
