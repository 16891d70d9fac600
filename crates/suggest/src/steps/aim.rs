//! The selector that a person would write for a node.

use tiltyard_model::{Node, NodeId, Selector};

use super::{
    context::{Context, Tie, contexts},
    names::namings,
    outline::Outline,
};
use crate::Backdrop;

/// It matches just that node in the first of `pages` that has it, and if it can in the others too.
pub(crate) fn aim(id: NodeId, pages: &[&[Node]], backdrop: &Backdrop) -> Option<Selector> {
    let pages = pages.iter().map(|nodes| Outline::new(nodes));
    let sightings: Vec<_> = pages.filter_map(|page| Some((page, page.position(id)?))).collect();
    let &(page, at) = sightings.first()?;
    let is_same = |(other, there): &&(Outline, usize)| {
        other.role(*there) == page.role(at) && other.name(*there) == page.name(at)
    };
    let witnesses: Vec<_> = sightings.iter().filter(is_same).collect();
    let namings = namings(page.role(at), &page.name(at), backdrop);
    let contexts = contexts(page, at, backdrop);
    let first_that_fits = |witnesses: &[&(Outline, usize)]| {
        candidates(page, at, &namings, &contexts, backdrop)
            .find(|selector| witnesses.iter().all(|(page, at)| page.matches(selector) == [*at]))
    };
    first_that_fits(&witnesses).or_else(|| first_that_fits(&witnesses[..1]))
}

/// Best first.
fn candidates<'a>(
    page: Outline<'a>,
    at: usize,
    namings: &'a [Selector],
    contexts: &'a [Context],
    backdrop: &Backdrop,
) -> impl Iterator<Item = Selector> + 'a {
    let tied = move |tie: Tie| contexts.iter().filter(move |context| context.tie == tie);
    let each_naming = move |context: &'a Context| namings.iter().map(|it| context.around(it));
    let around = move |tie| tied(tie).flat_map(each_naming);
    let first_after = move |tie| around(tie).map(|selector| Selector { nth: Some(1), ..selector });
    let counted_in = move |tie| {
        let sure = tied(tie).filter(move |context| page.matches(&context.selector) == [context.at]);
        sure.filter_map(move |context| page.numbered(context.around(&namings[0]), at))
    };

    // Only one of its list has such a button now, but in another instance each may.
    let is_own_title = backdrop.shown_part(&page.name(at)).is_some_and(|part| part.contains(' '))
        && ["link", "heading"].contains(&page.role(at));
    let in_list = tied(Tie::NamedItem)
        .filter(move |context| !is_own_title && page.is_repeated_item(context.at))
        .flat_map(each_naming);
    // Cards with no role of their own are told apart by the titles between their buttons.
    let is_in_flat_list =
        !page.lineage(at).any(|outer| page.is_item(outer)) && page.matches(&namings[0]).len() > 2;

    in_list
        .chain(namings.iter().cloned())
        .chain(around(Tie::NamedItem))
        .chain(counted_in(Tie::NamedItem))
        .chain(first_after(Tie::NamedAnchor).filter(move |_| is_in_flat_list))
        .chain(around(Tie::Landmark))
        .chain(around(Tie::TitledItem))
        .chain(first_after(Tie::NamedAnchor))
        .chain(first_after(Tie::Anchor))
        .chain(counted_in(Tie::TitledItem))
        .chain(counted_in(Tie::Landmark))
        .chain(namings.iter().filter_map(move |naming| page.numbered(naming.clone(), at)))
}
