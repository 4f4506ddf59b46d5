//! The little plane geometry that painters need.

use itertools::Itertools;

/// A place in a picture: how far to the right, and how far down.
pub type Point = (f64, f64);

fn sides(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    polygon.iter().copied().circular_tuple_windows()
}

/// The area, by the shoelace formula.
pub fn area(polygon: &[Point]) -> f64 {
    sides(polygon).map(|((x0, y0), (x1, y1))| x0 * y1 - x1 * y0).sum::<f64>().abs() / 2.
}

/// About the diameter of the largest circle inside: just that, if it touches every side.
pub fn thickness(polygon: &[Point]) -> f64 {
    let perimeter: f64 = sides(polygon).map(|(a, b)| (a.0 - b.0).hypot(a.1 - b.1)).sum();
    4. * area(polygon) / perimeter
}

/// The mean of the corners.
pub fn middle(polygon: &[Point]) -> Point {
    let (x, y) = polygon.iter().fold((0., 0.), |(x, y), corner| (x + corner.0, y + corner.1));
    (x / polygon.len() as f64, y / polygon.len() as f64)
}

/// The top left and the bottom right of the least rectangle round some points.
pub fn bounds<'a>(points: impl IntoIterator<Item = &'a Point>) -> [Point; 2] {
    let none = [(f64::INFINITY, f64::INFINITY), (f64::NEG_INFINITY, f64::NEG_INFINITY)];
    points.into_iter().fold(none, |[least, most], &(x, y)| {
        [(least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y))]
    })
}

/// Whether a point lies inside: then a ray to its right crosses an odd number of sides.
pub fn contains(polygon: &[Point], (x, y): Point) -> bool {
    let crosses = |&((x0, y0), (x1, y1)): &(Point, Point)| {
        (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
    };
    sides(polygon).filter(crosses).count() % 2 == 1
}
