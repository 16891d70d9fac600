//! The tour's task. Its product has a near twin, which makes for a near miss that looks right.

use std::sync::Arc;

use tiltyard_model::{Actor, Task};
use tiltyard_pack::Packs;
use tiltyard_task::{Templates, reading::TextFile};

use super::TourTask;
use crate::{AppError, Catalog};

const SUITE: &str = "tour";
const FILE_NAME: &str = "tasks/shop/add-to-wish-list.toml";
const TEMPLATE: &[u8] = include_bytes!("../../../../tasks/shop/add-to-wish-list.toml");
const PARAMETER: &str = "product";
/// The template draws products with one of these words, whose twins lack it.
const EDITIONS: [&str; 3] = ["Plus", "Pro", "II"];

pub(super) struct Subject {
    pub catalog: Catalog,
    pub task: Arc<Task>,
    pub words: TourTask,
}

impl Subject {
    pub async fn open(packs: Arc<Packs>) -> Result<Self, AppError> {
        let file = TextFile::decode(FILE_NAME.into(), TEMPLATE);
        let catalog = Catalog::of_own(&Templates::read(SUITE.into(), [file])?, packs).await?;
        let named = catalog.tasks.iter().filter_map(|task| {
            let wanted = task.solution.as_ref()?.parameters.get(PARAMETER)?.as_str()?;
            Some((task.clone(), wanted.to_owned()))
        });
        // The person has to type it.
        let (task, wanted) = named.min_by_key(|(_, wanted)| wanted.len()).ok_or_else(|| {
            AppError::Failed(format!("{FILE_NAME} has no solution that names a `{PARAMETER}`"))
        })?;
        let twin: Vec<_> = wanted.split(' ').filter(|word| !EDITIONS.contains(word)).collect();
        let words = TourTask { intent: task.intent.clone(), twin: twin.join(" "), wanted };
        Ok(Self { catalog, task, words })
    }

    /// The task's own solution, after that product.
    pub fn script_for(&self, product: &str) -> Result<Box<dyn Actor>, AppError> {
        let mut task = Task::clone(&self.task);
        if let Some(solution) = &mut task.solution {
            solution.parameters.insert(PARAMETER.into(), product.into());
        }
        tiltyard_agent::solution(&task).map_err(|stuck| AppError::Failed(stuck.to_string()))
    }
}
