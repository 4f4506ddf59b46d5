//! A programming-contest problem: an exact input format, an exact answer, and a judge.

use std::io::Write;

use orbitry_engine::{Control, setters};

use crate::picture::Stage;
use crate::{Error, Result, Source};

/// The language of an answer's words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// That of the problem's statement.
    #[default]
    Statement,
    /// English.
    English,
}

/// How to answer a contest problem.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ContestOptions {
    /// The language of the answer, where it has words.
    pub language: Language,
    /// Whether to return the reasoning. A problem that has none to show refuses.
    pub explain: bool,
}

impl ContestOptions {
    setters! {
        with_language(language: Language);
        with_explain(explain: bool);
    }
}

/// A contest problem.
pub trait Contest: Sync {
    /// The sample input of the statement.
    fn sample(&self) -> &'static str;

    /// The boards that `input` poses, each as its rows, for a solver of one's own.
    ///
    /// # Errors
    /// The input is bad, or the problem poses no boards.
    fn boards(&self, _input: &Source) -> Result<Vec<Vec<String>>> {
        Err(Error::input("this problem poses no boards"))
    }

    /// Writes the answer for `input` to `out`, and returns the reasoning if it was asked for.
    ///
    /// # Errors
    /// The input is bad, a limit is reached, or `out` fails.
    fn solve(
        &self,
        input: &Source,
        options: &ContestOptions,
        control: &Control,
        out: &mut dyn Write,
    ) -> Result<Option<String>>;

    /// Judges `answer`, and sums up a right one in a few words, such as `3 moves`.
    ///
    /// # Errors
    /// [`Error::No`] with the first fault of a wrong or malformed answer, or
    /// [`Error::Input`] if `input` itself is bad.
    fn check(&self, input: &Source, answer: &Source) -> Result<String>;

    /// Shows an answer that [`solve`](Self::solve) wrote, in scenes on `stage`.
    ///
    /// # Errors
    /// The problem has no pictures, they would be too large, a file is bad, or the stage fails.
    fn perform(&self, _input: &Source, _answer: &Source, _stage: &mut dyn Stage) -> Result<()> {
        Err(Error::input("this problem has no pictures"))
    }
}
