//! What the attempt's loop does for those who hold it.

use std::sync::Arc;

use tiltyard_model::Ending;

use super::{
    Command,
    ending::Close,
    life::{Flow, Life},
};
use crate::EngineError;

impl Life {
    pub(super) async fn obey(&mut self, command: Command) -> Flow {
        match command {
            Command::Propose(wish, reply) => {
                self.sharing.propose(wish, reply);
                Ok(())
            }
            Command::Steer(steering, reply) => {
                let steered = self.steer(steering).await;
                self.publish_helm();
                steered.map(|refusal| drop(reply.send(Ok(refusal))))
            }
            Command::Pace(pace) => {
                self.sharing.pace = pace;
                Ok(())
            }
            Command::PersonsTurn(turn, reply) => {
                self.take_persons_turn(turn).await.map(|error| drop(reply.send(Ok(error))))
            }
            Command::Describe(profile, reply) => {
                self.sharing.note_way_in(profile.way);
                self.publish_helm();
                let saved = self.engine.store.describe_agent(self.start.id, profile).await;
                let _ = reply.send(saved.map_err(EngineError::from));
                Ok(())
            }
            Command::Observe(reply) => {
                let observation = self.session.observe(self.observe).await;
                let _ = reply.send(observation.map(Arc::new).map_err(EngineError::from));
                Ok(())
            }
            Command::ObserveAlso(parts, reply) => {
                self.observe.screenshot |= parts.screenshot;
                self.observe.html |= parts.html;
                let _ = reply.send(Ok(()));
                Ok(())
            }
            Command::Control(control, reply) => {
                self.control(control).await.map(|error| drop(reply.send(Ok(error))))
            }
            Command::End(ending, detail) => {
                let close = Close::new(ending, detail);
                // The steps that led to a report of a fault are what explains it.
                if ending == Ending::Fault {
                    let _ = self.catch_up_with_person().await;
                }
                Err(close)
            }
        }
    }
}
