//! The live view on a terminal.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ordeval::{Measure, Status};
use ordeval_analysis::format::label;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Axis, Block, Borders, Chart, Dataset, GraphType, Paragraph};
use ratatui::{DefaultTerminal, Frame};

use super::report;
use super::session::Session;
use super::stream::Stream;
use crate::output::{aligned, counted, figure, printable};

const FRAME: Duration = Duration::from_millis(250);
const PLOTTED: [Measure; 2] = [Measure::Ccc, Measure::Rmse];
/// Two minutes of frames.
const HISTORY: usize = 480;
const LOG: usize = 50;

pub(super) struct Dashboard {
    terminal: DefaultTerminal,
    title: String,
    drawn: Option<Instant>,
    selected: usize,
    /// For each stream, the plotted measures at each frame.
    history: Vec<VecDeque<[Option<f64>; 2]>>,
    log: VecDeque<Line<'static>>,
}

/// What a frame shows of the session. It is copied out, so that rows never wait for a terminal.
#[derive(Default)]
pub(super) struct View {
    status: String,
    streams: Vec<Line<'static>>,
    table: String,
    alarms: Vec<Line<'static>>,
    notes: String,
}

impl Dashboard {
    pub fn open(title: &str) -> Result<Self> {
        let terminal = ratatui::try_init().context("cannot use this terminal; give --json")?;
        let (history, log) = Default::default();
        Ok(Self { terminal, title: printable(title), drawn: None, selected: 0, history, log })
    }

    pub fn log(&mut self, text: &str, color: Color) {
        self.log.push_front(Line::from(printable(text)).fg(color));
        self.log.truncate(LOG);
    }

    /// Takes the keys that have been pressed, and says whether one was to quit.
    pub fn wants_to_quit(&mut self) -> Result<bool> {
        while event::poll(Duration::ZERO)? {
            let Event::Key(key) = event::read()? else { continue };
            let streams = self.history.len().max(1);
            match key.code {
                _ if key.kind == KeyEventKind::Release => {}
                KeyCode::Char('q') | KeyCode::Esc => return Ok(true),
                KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => return Ok(true),
                KeyCode::Tab | KeyCode::Right => self.selected = (self.selected + 1) % streams,
                KeyCode::BackTab | KeyCode::Left => {
                    self.selected = (self.selected + streams - 1) % streams;
                }
                _ => {}
            }
        }
        Ok(false)
    }

    pub fn is_due(&self) -> bool {
        self.drawn.is_none_or(|drawn| drawn.elapsed() >= FRAME)
    }

    pub fn observe(&mut self, session: &Session) -> Result<View> {
        self.history.resize_with(session.streams.len(), VecDeque::new);
        for (history, stream) in self.history.iter_mut().zip(&session.streams) {
            let [window, _] = stream.scopes()?;
            history.push_front(PLOTTED.map(|measure| window.measure(measure).ok()));
            history.truncate(HISTORY);
        }
        let Some(stream) = session.streams.get(self.selected) else {
            return Ok(View { status: "waiting for rows".into(), ..View::default() });
        };
        let tab = |(place, stream): (usize, &Stream)| {
            let mark = if stream.monitor.raised() == 0 { "" } else { " (ALARM)" };
            let tab = Line::from(format!(" {}{mark} ", printable(&stream.title())));
            let tab = if mark.is_empty() { tab } else { tab.red() };
            if place == self.selected { tab.reversed() } else { tab }
        };
        let alarm = |(rule, raised, reading): (String, bool, ordeval::Result<f64>)| {
            let (word, color) = match (raised, reading) {
                (true, _) => ("ALARM", Color::Red),
                (false, Ok(_)) => ("ok", Color::Green),
                (false, Err(Status::StillLearning)) => ("learning", Color::Reset),
                (false, Err(_)) => ("waiting", Color::Reset),
            };
            let reading = reading.map_or_else(|status| status.to_string(), figure);
            Line::from(format!("  {word:<8} {rule:<24} {reading}")).fg(color)
        };
        // A short terminal shows only the first.
        let mut alarms: Vec<_> = stream.verdicts().zip(stream.monitor.rules()).collect();
        alarms.sort_by_key(|((_, raised, _), rule)| {
            (!raised, !session.arguments.alarms.names(rule.subject))
        });
        let failing = if session.is_save_failing { ", STATE NOT SAVED" } else { "" };
        let rows = counted(session.rows as usize, "row");
        // The selected one comes first, so that it fits however many there are.
        let tabs = session.streams.iter().enumerate().cycle().skip(self.selected);
        Ok(View {
            status: format!("{rows}, window of {}{failing}", session.window),
            streams: tabs.take(session.streams.len()).map(tab).collect(),
            table: aligned(&report::table(stream)?),
            alarms: alarms.into_iter().map(|(verdict, _)| alarm(verdict)).collect(),
            notes: report::notes(session, stream)?.join(" "),
        })
    }

    pub fn draw(&mut self, view: View) -> Result<()> {
        self.drawn = Some(Instant::now());
        let Self { terminal, title, history, log, selected, .. } = self;
        terminal.draw(|frame| {
            let room =
                usize::from(frame.area().height - frame.area().height / 6).saturating_sub(16);
            let shown = view.alarms.len().min(room.max(4));
            let heading = match view.alarms.len() {
                all if all > shown => format!("Alarms, {shown} of {all}, raised ones first"),
                _ => "Alarms".into(),
            };
            let [top, tabs, scores, alarms, events, foot] = Layout::vertical([
                Constraint::Length(1),
                Constraint::Length(1),
                Constraint::Min(13),
                Constraint::Length(shown as u16 + 1),
                Constraint::Length((frame.area().height / 6).max(3)),
                Constraint::Length(1),
            ])
            .areas(frame.area());
            frame.render_widget(Line::from(format!(" {title}: {}", view.status)).bold(), top);
            let spans = view.streams.iter().map(|tab| Span::styled(tab.to_string(), tab.style));
            frame.render_widget(spans.collect::<Line>(), tabs);
            let [table, plots] =
                Layout::horizontal([Constraint::Length(42), Constraint::Fill(1)]).areas(scores);
            frame.render_widget(Paragraph::new(view.table).block(section("Scores")), table);
            let halves = Layout::vertical([Constraint::Fill(1); 2]).areas::<2>(plots);
            for (place, area) in halves.into_iter().enumerate() {
                let values = history.get(*selected).into_iter().flatten().map(|both| both[place]);
                plot(frame, area, PLOTTED[place], values);
            }
            frame.render_widget(Paragraph::new(view.alarms).block(section(&heading)), alarms);
            let lines: Vec<_> = log.iter().cloned().collect();
            frame.render_widget(
                Paragraph::new(lines).block(section("Events, latest first")),
                events,
            );
            let keys = if history.len() > 1 { "q quits, Tab shows the next." } else { "q quits." };
            frame.render_widget(Line::from(format!(" {keys} {}", view.notes)).dim(), foot);
        })?;
        Ok(())
    }
}

impl Drop for Dashboard {
    fn drop(&mut self) {
        ratatui::try_restore().ok();
    }
}

fn section(title: &str) -> Block<'static> {
    Block::new().borders(Borders::TOP).title(format!("─ {title} "))
}

/// `values` run from the latest back.
fn plot(
    frame: &mut Frame,
    area: Rect,
    measure: Measure,
    values: impl Iterator<Item = Option<f64>>,
) {
    let points = values.enumerate().filter_map(|(age, value)| Some((-(age as f64), value?)));
    let points: Vec<_> = points.collect();
    let least_top = if measure == Measure::Ccc { 1.0 } else { f64::MIN_POSITIVE };
    let bounds = points
        .iter()
        .fold([0.0, least_top], |[low, high], &(_, value)| [value.min(low), value.max(high)]);
    let oldest = points.last().map_or(0.0, |point| point.0).min(-40.0);
    let seconds = -oldest * FRAME.as_secs_f64();
    let line = Dataset::default().marker(Marker::Braille).graph_type(GraphType::Line).cyan();
    let chart = Chart::new(vec![line.data(&points)])
        .block(section(&format!("{} of the window, last {seconds:.0} s", label(measure))))
        .x_axis(Axis::default().bounds([oldest, 0.0]))
        .y_axis(
            Axis::default().bounds(bounds).labels(bounds.map(|end| format!("{:>6}", figure(end)))),
        );
    frame.render_widget(chart, area);
}
