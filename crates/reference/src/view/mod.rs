//! What the model is shown, and how it is made to fit.

pub(crate) mod found;
mod lines;
pub(crate) mod tree;

/// Shares `room` by weight. A claim is a weight and what it could use, and what one leaves goes to
/// the others.
pub(crate) fn share<const N: usize>(mut room: usize, claims: [(usize, usize); N]) -> [usize; N] {
    let mut order: Vec<usize> = (0..N).collect();
    order.sort_by_key(|&index| claims[index].1 * 100 / claims[index].0);
    let mut weights: usize = claims.iter().map(|claim| claim.0).sum();
    let mut shares = [0; N];
    for index in order {
        let (weight, wanted) = claims[index];
        shares[index] = wanted.min(room * weight / weights);
        room -= shares[index];
        weights -= weight;
    }
    shares
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_one_claim_leaves_goes_to_the_others() {
        assert_eq!(super::share(1000, [(3, 5000), (1, 5000), (4, 200)]), [600, 200, 200]);
        assert_eq!(super::share(1000, [(3, 10), (1, 0)]), [10, 0]);
    }
}
