//! Boards and goals, from text and from arrays.

use crate::{
    error::{Result, json, with_keywords},
    keywords::{Keywords, With},
    run::{Run, warn},
};
use numpy::{Element, PyArray1, PyArray3, PyArrayMethods, PyUntypedArrayMethods};
use optile::{
    Board, Control, Error, Notation, Size, StopReason,
    batch::Random,
    io::{BoardReader, Goal, Layout, Source},
    runtime::{Progress, system, units::show_bytes},
};
use pyo3::{exceptions::PyTypeError, prelude::*, types::PyDict};
use serde_json::json;

/// The boards that are made between two looks at the limits.
const BOARDS_BETWEEN_CHECKS: usize = 1024;

/// Boards end to end. Python gives them their shape.
pub type Tiles<'py> = Bound<'py, PyArray1<u32>>;

/// A file's name or the text itself, but never standard input.
pub fn source(text: &str) -> Source {
    if text == "-" { Source::text(text) } else { Source::argument(text) }
}

pub fn size(text: Option<&str>) -> optile::Result<Option<Size>> {
    text.map(str::parse).transpose()
}

pub fn layout(keywords: &Keywords) -> Result<Layout> {
    Ok(keywords.parsed("layout", "auto, id-first, tiles-first, pairs or separate")?.unwrap_or_default())
}

fn given_goal(text: Option<&str>, size: Option<Size>) -> optile::Result<Option<Goal>> {
    text.map(|text| Goal::read(&source(text), size)).transpose()
}

pub fn goal(text: Option<&str>, size: Size) -> optile::Result<Goal> {
    Ok(given_goal(text, Some(size))?.unwrap_or_default())
}

/// A copy of an array of boards, which Python code cannot change while the work goes on.
pub struct Stack<Tile> {
    pub size: Size,
    pub tiles: Vec<Tile>,
}

impl<Tile: TryFrom<i64> + Default> Stack<Tile> {
    /// From a C-ordered array of shape (n, height, width).
    pub fn of(array: &Bound<'_, PyAny>) -> Result<Self> {
        let copy = Self::copy::<i32>(array).or_else(|| Self::copy::<i64>(array)).or_else(|| Self::copy::<u8>(array));
        copy.unwrap_or_else(|| Err(PyTypeError::new_err("expected an array of boards in C order").into()))
    }

    /// It is `None` for an array of another kind.
    fn copy<Item: Element + Copy + Into<i64>>(array: &Bound<'_, PyAny>) -> Option<Result<Self>> {
        let array = array.cast::<PyArray3<Item>>().ok().filter(|array| array.is_c_contiguous())?.try_readonly().ok()?;
        let items = array.as_slice().ok()?;
        let copy = |size: Size| {
            // With no early exit, both passes are vectorised.
            let tile = |&item: &Item| Tile::try_from(item.into()).ok();
            let is_sound = items.iter().fold(true, |is_sound, item| is_sound & tile(item).is_some());
            if let Some(at) = items.iter().take_while(|_| !is_sound).position(|item| tile(item).is_none()) {
                let cause = format!("a {size} board has no tile {}", Into::<i64>::into(items[at]));
                return Err(Error::input(place(at / size.cells()), cause));
            }
            let tiles = items.iter().map(|item| tile(item).unwrap_or_default()).collect();
            Ok(Self { size, tiles })
        };
        Some(Size::new(array.shape()[2], array.shape()[1]).and_then(copy).map_err(Into::into))
    }
}

impl Stack<u32> {
    /// They may repeat labels if the goal is partial.
    pub fn into_boards(self, goal: &Goal, control: &Control) -> optile::Result<Vec<Board>> {
        let board = |(at, tiles): (usize, &[u32])| {
            // A limit that has run out already is for the search to report, board by board.
            if at.is_multiple_of(BOARDS_BETWEEN_CHECKS) && control.stopped() == Some(StopReason::Cancelled) {
                return Err(Error::Stopped(StopReason::Cancelled));
            }
            board_for(goal, self.size, tiles.to_vec()).map_err(|fault| fault.at(place(at)))
        };
        self.tiles.chunks(self.size.cells()).enumerate().map(board).collect()
    }
}

fn board_for(goal: &Goal, size: Size, tiles: Vec<u32>) -> optile::Result<Board> {
    let board = if goal.is_partial() { Board::with_labels(size, tiles) } else { Board::new(size, tiles) }?;
    goal.admit(&board).map(|()| board)
}

fn place(at: usize) -> String {
    format!("the board at index {at}")
}

/// One board and its goal, from a text or from an array that holds just that board.
pub fn one(
    board: &Bound<'_, PyAny>,
    goal: Option<&str>,
    size: Option<&str>,
    notation: Notation,
) -> Result<(Board, Goal)> {
    let (size, py) = (self::size(size)?, board.py());
    let board = match board.extract::<String>() {
        Err(_) => {
            let Stack { size, tiles } = Stack::of(board)?;
            let goal = self::goal(goal, size)?;
            return Ok((board_for(&goal, size, tiles)?, goal));
        }
        Ok(text) => match printed(&text).filter(|board| size.is_none_or(|size| size == board.size())) {
            Some(board) => board,
            None => {
                return read_one(
                    py,
                    &text,
                    BoardReader::new().size(size).goal(given_goal(goal, size)?).notation(notation),
                );
            }
        },
    };
    let goal = self::goal(goal, board.size())?;
    goal.admit(&board)?;
    Ok((board, goal))
}

fn read_one(py: Python<'_>, text: &str, reader: BoardReader) -> Result<(Board, Goal)> {
    let mut list = reader.open(&source(text))?;
    let (Some(first), None) = (list.next().transpose()?, list.next()) else {
        // The reader has the words for no board, and for several.
        return Ok(reader.read_one(&source(text)).map(|listed| (listed.board, listed.goal.unwrap_or_default()))?);
    };
    list.take_notes().iter().try_for_each(|note| warn(py, &with_keywords(note)))?;
    let goal = first.goal.unwrap_or_default();
    goal.admit(&first.board)?;
    Ok((first.board, goal))
}

/// The board that prints as this text, which spares an easy call the reader's work.
fn printed(text: &str) -> Option<Board> {
    let tiles: Vec<u32> = text.split([' ', '/']).map(|tile| tile.parse().ok()).collect::<Option<_>>()?;
    let height = Some(text.split('/').count()).filter(|&height| height > 1)?;
    let board = Board::new(Size::new(tiles.len() / height, height).ok()?, tiles).ok()?;
    (board.to_string() == text).then_some(board)
}

/// The board's rows, and its goal.
#[pyfunction]
pub fn read_board(board: Bound<'_, PyAny>, goal: Option<String>, size: Option<String>) -> Result<(String, String)> {
    let (board, goal) = one(&board, goal.as_deref(), size.as_deref(), Notation::default())?;
    Ok((json(&board), goal.to_string()))
}

/// The tiles of every board in the texts, and what else the texts say. With `one_each`, each holds just one board.
#[pyfunction]
pub fn read_boards<'py>(
    texts: Vec<String>,
    one_each: bool,
    goal: Option<String>,
    size: Option<String>,
    keywords: Bound<'py, PyDict>,
) -> Result<(Tiles<'py>, String)> {
    let (py, keywords, size) = (keywords.py(), Keywords(keywords), self::size(size.as_deref())?);
    let (run, goal) = (Run::new(&keywords)?, given_goal(goal.as_deref(), size)?);
    let reader =
        BoardReader::new().size(size).goal(goal.clone()).notation(keywords.notation()?).layout(layout(&keywords)?);
    keywords.finish()?;
    let (tiles, about) = run.call(move |caller| {
        let (mut tiles, mut ids, mut lengths, mut first) = (Vec::new(), Vec::new(), Vec::new(), None);
        for (at, text) in texts.iter().enumerate() {
            let mut list = reader.open(&source(text))?;
            for listed in list.by_ref() {
                caller.control.check()?;
                caller.control.report(Progress::new("reading boards", ids.len() as u64, 0));
                let listed = if one_each { listed.map_err(|fault| fault.at(place(at))) } else { listed }?;
                let own = (listed.board.size(), listed.goal.unwrap_or_default());
                let (size, goal) = &*first.get_or_insert_with(|| own.clone());
                if (size, goal) != (&own.0, &own.1) {
                    let cause =
                        format!("it is {} with goal {}, and the first is {size} with goal {goal}", own.0, own.1);
                    return Err(Error::input(place(ids.len()), cause));
                }
                tiles.extend_from_slice(listed.board.tiles());
                ids.push(listed.id.unwrap_or_else(|| (ids.len() + 1).to_string()));
                lengths.push(listed.length);
            }
            list.take_notes().iter().for_each(|note| caller.notice(note));
            if one_each && ids.len() != at + 1 {
                return Err(Error::input(place(at), format!("its text holds {} boards", ids.len() - at)));
            }
        }
        let (size, goal) = first.ok_or_else(|| Error::input("the boards", "there are none"))?;
        let shape = [ids.len(), size.height(), size.width()];
        Ok((tiles, json!({ "shape": shape, "goal": goal.to_string(), "ids": ids, "lengths": lengths }).to_string()))
    })?;
    Ok((PyArray1::from_vec(py, tiles), about))
}

#[pyfunction]
pub fn random<'py>(
    size: String,
    goal: Option<String>,
    keywords: Bound<'py, PyDict>,
) -> Result<(Tiles<'py>, (usize, usize))> {
    let (py, keywords, size) = (keywords.py(), Keywords(keywords), size.parse::<Size>()?);
    let (run, goal) = (Run::new(&keywords)?, self::goal(goal.as_deref(), size)?.board(size)?);
    let (count, seed) = (keywords.whole::<u64>("count")?.unwrap_or(1), keywords.whole("seed")?.unwrap_or(0));
    let (walk, depth) = (keywords.whole("walk")?, keywords.whole("depth")?);
    if walk.is_some() && depth.is_some() {
        return Err(Error::input("option `walk`", "it cannot be used with option `depth`").into());
    }
    let memory = keywords.bytes("memory")?.unwrap_or_else(system::default_memory);
    let random = Random::new(&goal, seed).with(walk, Random::walk).with(depth, Random::depth).memory(memory);
    let random = random.with(keywords.path("cache_dir")?, Random::cache_dir);
    keywords.finish()?;
    let needed = count.saturating_mul((size.cells() * size_of::<u32>()) as u64);
    if needed > memory {
        let (needed, memory) = (show_bytes(needed), show_bytes(memory));
        return Err(Error::Limit(format!("{count} boards need {needed}, and option `memory` is {memory}")).into());
    }
    let tiles = run.call(move |caller| {
        let mut tiles = Vec::with_capacity(count as usize * size.cells());
        for (done, board) in random.control(caller.control.clone()).boards(count)?.enumerate() {
            tiles.extend_from_slice(board?.tiles());
            if done.is_multiple_of(BOARDS_BETWEEN_CHECKS) {
                caller.control.report(Progress::new("drawing boards", done as u64, count));
            }
        }
        Ok(tiles)
    })?;
    Ok((PyArray1::from_vec(py, tiles), (size.height(), size.width())))
}
