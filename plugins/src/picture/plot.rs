//! The growth of a search, as an SVG chart with a logarithmic scale.

use itertools::Itertools;
use orbitry_engine::search::Growth;
use plotters::prelude::*;

use super::printable;
use crate::{Error, Result};

const SIZE: (u32, u32) = (720, 440);
const FONT: &str = "sans-serif";
const STATES: RGBColor = RGBColor(0, 114, 178);
const CLASSES: RGBColor = RGBColor(213, 94, 0);
/// Past this many layers their dots would hide the line.
const MAX_DOTS: usize = 100;

/// The chart of the states at each distance, and of the classes if they were counted.
///
/// # Errors
/// None is expected: the chart is drawn in memory.
pub fn growth(title: &str, growth: &Growth) -> Result<String> {
    let mut svg = String::new();
    draw(&mut svg, title, growth).map_err(|error| Error::Internal(error.to_string()))?;
    Ok(svg)
}

/// How far the layers go. It is a diameter only if the graph looks the same from every state.
pub fn extent(growth: &Growth) -> String {
    match growth.diameter() {
        None => "not complete".to_owned(),
        Some(depth) if growth.vertex_transitive => format!("diameter {depth}"),
        Some(depth) => format!("the farthest state is at distance {depth}"),
    }
}

fn draw(svg: &mut String, title: &str, growth: &Growth) -> Result<(), Box<dyn std::error::Error>> {
    let states = growth.layers.iter().map(|count| power_of_ten(&count.to_string())).collect_vec();
    let classes = growth.classes.as_ref();
    let classes = classes.map(|all| all.iter().map(|&count| (count as f64).log10()).collect_vec());
    let last = states.len().max(2) - 1;
    let top = states.iter().copied().fold(1.0, f64::max).ceil();
    let ending = extent(growth);

    let page = SVGBackend::with_string(svg, SIZE).into_drawing_area();
    page.fill(&WHITE)?;
    let area = page.margin(14, 8, 8, 24).titled(&printable(title), (FONT, 24))?;
    let mut chart = ChartBuilder::on(&area)
        .caption(format!("total {}, {ending}", growth.total()), (FONT, 17))
        .margin_top(4)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d(0..last, 0.0..top + 0.2)?;
    chart
        .configure_mesh()
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, 16))
        .x_desc("distance from the goal")
        .x_labels(21.min(last + 1))
        .y_desc("number at that distance")
        .y_labels(12.min(top as usize + 1))
        .y_label_formatter(&|&power| tick(power))
        .draw()?;
    let series = [("states", STATES, Some(&states)), ("classes", CLASSES, classes.as_ref())];
    for (name, colour, powers) in series {
        let Some(powers) = powers else { continue };
        let style = colour.stroke_width(2);
        let dot = if last < MAX_DOTS { 3 } else { 0 };
        let line = LineSeries::new(powers.iter().copied().enumerate(), style.filled());
        let key = move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style);
        chart.draw_series(line.point_size(dot))?.label(name).legend(key);
    }
    if classes.is_some() {
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperLeft).label_font((FONT, 16));
        legend.background_style(WHITE).draw()?;
    }
    Ok(page.present()?)
}

/// The logarithm of a count from its digits, since it may not fit a float.
fn power_of_ten(digits: &str) -> f64 {
    format!("0.{digits}").parse().map_or(0.0, f64::log10) + digits.len() as f64
}

fn tick(power: f64) -> String {
    let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    match power.round() as u32 {
        small @ ..=3 => 10u32.pow(small).to_string(),
        large => "10".chars().chain(large.to_string().chars().filter_map(raised)).collect(),
    }
}
