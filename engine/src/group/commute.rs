//! Whether some permutations commute.

use itertools::Itertools;

use super::Cycles;
use crate::{Control, Stop};

/// Whether each two of `generators` commute.
///
/// Two that do not must disagree at a point that both move, so only those are looked at. Most pairs
/// of a large abelian puzzle share none.
pub(crate) fn commute(generators: &[Cycles], control: &Control) -> Result<bool, Stop> {
    let degree = generators.iter().map(Cycles::degree).max().unwrap_or(0);
    // By point, each generator that moves it, in order, with the image.
    let mut moved = vec![Vec::new(); degree];
    // Each is held against those before it, so most groups are refused after the first few.
    for (new, generator) in generators.iter().enumerate() {
        control.check()?;
        let arrows = generator.arrows().collect_vec();
        arrows.iter().for_each(|&(point, image)| moved[point].push((new, image)));
        let image = |generator: usize, point: usize| {
            let found = moved[point].binary_search_by_key(&generator, |&(own, _)| own);
            found.map_or(point, |at| moved[point][at].1)
        };
        let agree = |&(point, after_new): &(usize, usize)| {
            moved[point]
                .iter()
                .all(|&(old, after_old)| image(old, after_new) == image(new, after_old))
        };
        if !arrows.iter().all(agree) {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::Perm;

    #[test]
    fn it_agrees_with_multiplying_every_pair_of_five_points() {
        let all = (0..5).permutations(5).map(|images| Perm::new(images).unwrap()).collect_vec();
        for (a, b) in all.iter().cartesian_product(&all) {
            let found = commute(&[a.cycles(), b.cycles()], &Control::default());
            assert_eq!(found, Ok(a.then(b) == b.then(a)));
        }
    }
}
