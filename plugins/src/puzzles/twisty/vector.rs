//! Points in space, and their rotations.

use std::array::from_fn;
use std::f64::consts::TAU;
use std::iter::Sum;
use std::ops::{Add, Mul};

#[derive(Clone, Copy, Debug)]
pub(super) struct Vector(pub(super) [f64; 3]);

impl Vector {
    /// The unit vector at this `height`, and this many `degrees` from the front towards the right.
    pub(super) fn on_sphere(height: f64, degrees: f64) -> Self {
        let (radius, (right, front)) =
            ((1. - height * height).sqrt(), degrees.to_radians().sin_cos());
        Self([radius * right, height, radius * front])
    }

    pub(super) fn dot(self, other: Self) -> f64 {
        self.0.iter().zip(other.0).map(|(a, b)| a * b).sum()
    }

    pub(super) fn cross(self, Self(b): Self) -> Self {
        let a = self.0;
        Self(from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]))
    }

    pub(super) fn unit(self) -> Self {
        self * self.dot(self).sqrt().recip()
    }

    /// The rotation by one `order`-th of a turn, clockwise as seen from the tip of this vector.
    pub(super) fn rotation(self, order: u8) -> impl Fn(Self) -> Self {
        self.rotation_by(TAU / f64::from(order))
    }

    /// The same by an angle in radians.
    pub(super) fn rotation_by(self, angle: f64) -> impl Fn(Self) -> Self {
        let axis = self.unit();
        let (sin, cos) = (-angle).sin_cos();
        // Rodrigues' formula.
        move |v| v * cos + axis.cross(v) * sin + axis * (axis.dot(v) * (1. - cos))
    }

    /// Equal for vectors that differ only by rounding. The grid is far finer than the gaps between
    /// pieces, and far coarser than the error of a rotation.
    pub(super) fn key(self) -> [i32; 3] {
        self.0.map(|coordinate| (coordinate * 256.).round() as i32)
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] + other.0[i]))
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|coordinate| coordinate * factor))
    }
}

impl Sum for Vector {
    fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
        vectors.fold(Self([0.; 3]), Add::add)
    }
}
