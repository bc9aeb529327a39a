//! Boards that come with named fields, in JSON or in a table. No field that could change the answer is passed over.

use super::{
    BoardReader, Goal, Layout, ListedBoard, assemble, labelled, literal,
    names::Role,
    row::{self, Row},
    symbols,
};
use crate::{
    Board, Size,
    io::{
        json::Json,
        moves::{count_directions, count_runs},
        tokens::{quoted, whole_number},
    },
};

#[derive(Clone)]
pub(super) struct Field {
    pub name: String,
    pub role: Role,
    pub value: String,
}

/// One board's fields, as text.
pub(super) struct Record {
    pub fields: Vec<Field>,
}

/// What a record's text leaves to the lines around it.
pub(super) struct Context<'a> {
    pub options: &'a BoardReader,
    /// The shape of a flat list that states none.
    pub flat_size: Option<Size>,
    pub goal: Option<&'a Goal>,
}

impl Record {
    fn with(&self, is_role: impl Fn(Role) -> bool) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| is_role(field.role))
    }

    fn value(&self, role: Role) -> Option<&str> {
        self.with(|own| own == role).next().map(|field| field.value.as_str())
    }

    /// The field that holds the start: one that is named so, or else any that holds a board.
    fn start(&self) -> Option<&Field> {
        let named = || self.with(Role::is_start);
        let unnamed = || self.with(|role| role == Role::Other).filter(|field| field.value.len() > 6);
        let as_moves = || named().find(|field| count_directions(&field.value).is_some());
        named().find(|field| is_whole(&field.value)).or_else(as_moves).or_else(|| match named().any(Field::has_tiles) {
            true => None,
            false => unnamed().find(|field| is_whole(&field.value)),
        })
    }

    pub(super) fn has_board(&self) -> bool {
        self.start().is_some()
    }

    /// The goal of a record that holds nothing else of a puzzle, and so is meant for the boards after it.
    pub(super) fn goal_alone(&self, size: Option<Size>) -> Option<Result<Goal, String>> {
        let is_alone = self.value(Role::Goal).is_some() && self.with(Role::is_start).count() == 0 && !self.has_board();
        is_alone.then(|| self.goal(size).transpose())?
    }

    pub(super) fn names_other_metric(&self) -> bool {
        self.value(Role::Metric).is_some_and(|metric| !metric.eq_ignore_ascii_case("stm"))
    }

    /// Its board or, in the layout that says so, each of its boards.
    pub(super) fn listed(&self, context: &Context) -> Result<Vec<ListedBoard>, String> {
        let faulty = || self.with(Role::is_start).max_by_key(|field| field.value.len());
        let start = self.start().or_else(faulty).ok_or("expected the tiles in a field named \"board\" or \"tiles\"")?;
        let size = context.options.size.map_or_else(|| self.size(start), |size| Ok(Some(size)))?;
        let goal_size = || self.with(Role::is_goal).find_map(|field| any_board(&field.value, None, None).ok());
        let flat_size = goal_size().map(|goal| goal.size()).or(context.flat_size);
        let (board, goal) = if count_directions(&start.value).is_some() && !is_whole(&start.value) {
            let goal = self.goal(size.or(flat_size))?;
            (context.options.scrambled(&start.value, size.or(flat_size), goal.as_ref().or(context.goal))?, goal)
        } else {
            let board = any_board(&start.value, size, flat_size)?;
            let goal = self.goal(Some(board.size()))?;
            (board, goal)
        };
        self.check_blank(&board)?;
        let mut listed = vec![ListedBoard {
            id: self
                .with(|role| role == Role::Id)
                .min_by_key(|field| field.name.len())
                .map(|field| field.value.clone()),
            length: self.value(Role::Length).and_then(whole_number),
            goal,
            solutions: self.solutions(),
            board,
        }];
        let may_hold_board = |role: Role| role.is_start() || matches!(role, Role::Other | Role::Solution);
        for field in self.with(may_hold_board).filter(|field| field.value.len() > 6 && !std::ptr::eq(*field, start)) {
            let Ok(other) = one_board(&field.value, Some(listed[0].board.size()), None) else { continue };
            match context.options.layout {
                _ if other == listed[0].board
                    || Some(&other)
                        == listed[0].goal.as_ref().and_then(|goal| goal.board(other.size()).ok()).as_ref() => {}
                Layout::Separate => listed.push(ListedBoard {
                    id: Some(field.name.clone()),
                    goal: listed[0].goal.clone(),
                    ..other.into()
                }),
                Layout::Pairs if listed[0].goal.is_none() => listed[0].goal = Some(other.into()),
                _ => return Err(two_boards(&start.name, &field.name)),
            }
        }
        Ok(listed)
    }

    /// The size that the fields state.
    fn size(&self, start: &Field) -> Result<Option<Size>, String> {
        let side = |role| self.value(role).and_then(whole_number).map(|side| side as usize);
        let rows = rows_of(&start.value, None);
        let cells = rows.iter().map(|row| row.cells.len()).sum::<usize>();
        let is_moves = count_directions(&start.value).is_some();
        let across = |side: usize| Some(cells / side.max(1)).filter(|other| !is_moves && other * side == cells);
        let stated = self.value(Role::Size).unwrap_or_default();
        let sides = match (side(Role::Width), side(Role::Height), &row::split(stated, 0)[..]) {
            (Some(width), Some(height), _) => Some((width, height)),
            _ if stated.parse::<Size>().is_ok() => return Ok(stated.parse().ok()),
            (Some(width), None, _) if rows.len() == 1 => across(width).map(|height| (width, height)),
            (None, Some(height), _) if rows.len() == 1 => across(height).map(|width| (width, height)),
            (.., [row]) => match row.numbers().map(|side| side as usize).collect::<Vec<_>>()[..] {
                [side] if is_moves => Some((side, side)),
                [a, b] if a == b => Some((a, b)),
                [a, b] if rows.len() == 1 => {
                    return Err(format!(
                        "the size does not say which side is the width; give option `size={a}x{b}` or option `size={b}x{a}`"
                    ));
                }
                _ => None,
            },
            _ => None,
        };
        sides.map(|(width, height)| Size::new(width, height).map_err(|fault| fault.to_string())).transpose()
    }

    fn goal(&self, size: Option<Size>) -> Result<Option<Goal>, String> {
        let mut found: Option<(&Field, Goal)> = None;
        for field in self.with(Role::is_goal) {
            let goal = match Goal::by_name(&field.value)
                .map_or_else(|| any_board(&field.value, size, None).map(Goal::from), Ok)
            {
                Ok(goal) => goal,
                Err(_) if field.role == Role::End && !field.has_tiles() => continue,
                Err(_) if !field.value.contains(|mark: char| mark.is_ascii_digit()) => {
                    return Err(format!(
                        "the goal {} is none of last, first, snail, a stage or a board",
                        quoted(&field.value)
                    ));
                }
                Err(cause) => return Err(format!("in the goal {}, {cause}", quoted(&field.name))),
            };
            let on_board = |goal: &Goal| size.and_then(|size| goal.board(size).ok());
            match &found {
                Some((first, earlier)) if on_board(earlier) != on_board(&goal) => {
                    return Err(format!(
                        "{} and {} name different goals; keep one",
                        quoted(&first.name),
                        quoted(&field.name)
                    ));
                }
                _ => found = found.or(Some((field, goal))),
            }
        }
        Ok(found.map(|(_, goal)| goal))
    }

    /// A field such as `"blank": 8` may give the blank's place, or make another tile the blank.
    fn check_blank(&self, board: &Board) -> Result<(), String> {
        let (place, cells) = (board.blank() as u64, board.size().cells() as u64);
        match self.with(|role| role == Role::Blank).find_map(|field| Some((field, whole_number(&field.value)?))) {
            Some((field, tile)) if ![0, cells, place, place + 1].contains(&tile) => Err(format!(
                "{} is {tile}, which is not where 0 is; if tile {tile} is the blank, write it as 0 and number the others from 1",
                quoted(&field.name)
            )),
            _ => Ok(()),
        }
    }

    /// The moves as their reader takes them. Those of the blank leave no doubt of the notation, so they are preferred.
    fn solutions(&self) -> Vec<String> {
        let fields = || self.with(|role| role == Role::Solution);
        match fields().find(|field| field.name.to_lowercase().contains("blank")) {
            Some(field) => vec![serde_json::json!({ "blank_moves": field.value }).to_string()],
            None => {
                let is_count = |field: &&Field| whole_number(&field.value).is_some() && fields().count() > 1;
                fields().filter(|field| !is_count(field)).map(|field| field.value.replace('/', " ")).collect()
            }
        }
    }
}

impl Field {
    /// Whether it is meant as a board, sound or not.
    fn has_tiles(&self) -> bool {
        let rows = rows_of(&self.value, None);
        let cells = rows.iter().map(|row| row.numbers().count()).sum::<usize>();
        if whole_number(&self.value).is_some() { cells == 9 } else { cells >= 4 && !rows.iter().any(Row::is_prose) }
    }
}

/// Why two boards cannot be read as they stand.
pub(super) fn two_boards(first: &str, second: &str) -> String {
    format!(
        "{} may be the goal of {}, or another board; give option `layout=pairs` or option `layout=separate`",
        quoted(second),
        quoted(first)
    )
}

/// The rows of a field's text, which may span lines.
fn rows_of(text: &str, size: Option<Size>) -> Vec<Row> {
    let list = literal::opens(text).then(|| literal::parse(&text.replace('\n', " "))).flatten();
    let text = list.map_or_else(|| text.trim().replace('\n', "/"), |list| literal::as_line(&list));
    let mut rows = row::split(&text, 0);
    if rows.iter().any(|row| row.words() > 0) || row::may_be_packed(&text) {
        rows = symbols::on_one_line(&text, 0, size).unwrap_or(rows);
    }
    row::unpack_rows(&mut rows, &text, size);
    rows
}

/// The rows of a text that holds every tile of some board.
pub(super) fn whole(text: &str) -> Option<Vec<Row>> {
    let rows = rows_of(text, None);
    // A word is not letters that happen to make a board, and a year is not four tiles.
    let least = if text.trim().contains([' ', ',', '/', '\n', '\t']) { 4 } else { 6 };
    let cells = || rows.iter().flat_map(|row| &row.cells);
    (cells().any(|cell| cell.number().is_some()) && assemble::permutation(cells())?.len() >= least).then_some(rows)
}

pub(super) fn is_whole(text: &str) -> bool {
    whole(text).is_some()
}

/// The board must have the size `wanted`. Otherwise `usual` shapes a flat list.
fn one_board(text: &str, wanted: Option<Size>, usual: Option<Size>) -> Result<Board, String> {
    let rows = rows_of(text, wanted.or(usual));
    if rows.iter().all(|row| row.filled() == 0) {
        return Err("the field holds no tiles".into());
    }
    let size = wanted.or(usual.filter(|_| rows.len() == 1));
    assemble::board(rows, size).map_err(|(_, cause)| cause)
}

/// The same, or else one that repeats labels or has free cells.
fn any_board(text: &str, wanted: Option<Size>, usual: Option<Size>) -> Result<Board, String> {
    let labelled = || labelled::in_text(text, 0, wanted.or(usual)).map(|board| board.map_err(|(_, cause)| cause));
    one_board(text, wanted, usual).or_else(|cause| labelled().unwrap_or(Err(cause)))
}

/// Several fields on one line of text: `board -> goal`, `board = [..], target = [..]`, or a list and its length.
pub(super) fn of_line(text: &str) -> Option<Record> {
    let field = |name: &str, value: &str| Field { name: name.into(), role: Role::of(name), value: value.trim().into() };
    let around_arrow = || {
        let (start, goal) = ["->", "=>", "→"].into_iter().find_map(|arrow| text.split_once(arrow))?;
        (is_whole(start) && is_whole(goal)).then(|| vec![field("start", start), field("goal", goal)])
    };
    let with_length = || {
        let (board, length) = text.split_at(text.rfind(']')? + 1);
        let length = length.trim_matches([' ', '\t', ',', ';']);
        (whole_number(length).is_some() && is_whole(board))
            .then(|| vec![field("board", board), field("length", length)])
    };
    let assigned = || {
        let mut pieces = text.split('=').map(str::trim).peekable();
        let (mut name, mut fields) = (pieces.next()?.rsplit(':').next()?, Vec::new());
        while let Some(piece) = pieces.next() {
            let (value, next) = if pieces.peek().is_some() { piece.rsplit_once([',', ';', ' '])? } else { (piece, "") };
            fields.push(field(name.trim(), value.trim_end_matches([' ', ',', ';'])));
            name = next;
        }
        Some(fields).filter(|fields| fields.iter().filter(|field| is_whole(&field.value)).count() > 1)
    };
    let may_assign = text.matches('=').nth(1).is_some();
    let fields = around_arrow().or_else(with_length).or_else(|| may_assign.then(assigned)?)?;
    Some(Record { fields })
}

/// The records in a JSON value, or `None` if it is no more than the tiles of one board or row.
pub(super) fn of_json(value: &Json) -> Option<Vec<Record>> {
    let mut records = Vec::new();
    (matches!(value, Json::Object(_)) || is_list_of_boards(value)).then(|| collect(value, &[], &mut records))?;
    Some(records)
}

fn is_list_of_boards(value: &Json) -> bool {
    let items = value.items().unwrap_or_default();
    let is_more_than_a_row = |item: &Json| match item {
        Json::List(cells) => cells.first().is_some_and(Json::is_nested),
        // `["R2", "D"]` is one scramble, and `["R2D", "DR"]` two.
        Json::Text(text) if count_directions(text).is_some() => count_runs(text) > 1,
        Json::Text(text) => text.contains(['/', '\n']) && !text.to_lowercase().contains("n/a"),
        other => other.is_nested(),
    };
    // Two rows of one board cannot both hold every tile.
    let is_board =
        |item: &&Json| !matches!(item, Json::Whole(..10_000) | Json::Null) && is_whole(&literal::as_line(item));
    items.iter().any(is_more_than_a_row) || items.iter().filter(is_board).nth(1).is_some()
}

/// Adds the records of a value. `shared` are the fields of the objects around it.
fn collect(value: &Json, shared: &[Field], records: &mut Vec<Record>) {
    let (mut fields, mut lists) = (Vec::new(), Vec::new());
    match value {
        Json::Object(_) => flatten("", value, &mut fields, &mut lists),
        Json::List(items) if is_list_of_boards(value) => {
            return items.iter().for_each(|item| collect(item, shared, records));
        }
        _ => fields.push(Field { name: "board".into(), role: Role::Board, value: literal::as_line(value) }),
    }
    let is_same_kind = |a: Role, b: Role| a == b || a.is_goal() && b == Role::Goal || a.is_shape() && b.is_shape();
    let inherited: Vec<Field> = shared
        .iter()
        .filter(|field| field.role == Role::Other || !fields.iter().any(|own| is_same_kind(field.role, own.role)))
        .cloned()
        .collect();
    let mut record = Record { fields };
    let is_container = !lists.is_empty() && !record.with(Role::is_start).any(Field::has_tiles);
    record.fields.extend(inherited);
    if !is_container {
        return records.push(record);
    }
    record
        .fields
        .retain(|field| !field.role.is_start() && !matches!(field.role, Role::Id | Role::Length | Role::Solution));
    for (name, item) in lists {
        let id = name.map(|name| Field { name: "id".into(), role: Role::Id, value: name.into() });
        collect(item, &record.fields.iter().cloned().chain(id).collect::<Vec<_>>(), records);
    }
}

/// An object's fields, those of the objects in it included, and the boards that it lists, with their keys.
fn flatten<'a>(name: &str, value: &'a Json, fields: &mut Vec<Field>, lists: &mut Vec<(Option<&'a str>, &'a Json)>) {
    let mut role = Role::of(name);
    match value {
        Json::Null => {}
        Json::Text(text) if text.trim().is_empty() && role != Role::Solution => {}
        Json::Object(inner) => {
            let is_entry = |(key, value): &&(String, Json)| {
                let has_start = |fields: &[(String, Json)]| fields.iter().any(|(key, _)| Role::of(key).is_start());
                matches!(value, Json::Object(fields) if has_start(fields))
                    && matches!(Role::of(key), Role::Other | Role::Board)
            };
            let is_index = inner.iter().filter(is_entry).count() > 1;
            for entry @ (key, value) in inner {
                if is_index && is_entry(&entry) {
                    lists.push((Some(key), value));
                    continue;
                }
                // A wrapper such as `"problem"` says nothing of the start and the goal in it.
                let own = Role::of(key);
                let is_wrapped = role == Role::Other && (own.is_start() || own.is_goal() || own.is_shape());
                flatten(format!("{} {key}", if is_wrapped { "" } else { name }).trim(), value, fields, lists);
            }
        }
        Json::List(items)
            if !role.is_goal()
                && role != Role::Solution
                && name != "scramble"
                && (name == "boards" || is_list_of_boards(value)) =>
        {
            lists.extend(items.iter().map(|item| (None, item)));
        }
        _ => {
            // `"rows"` may be their number or the rows themselves.
            if role == Role::Height && value.is_nested() {
                role = Role::Board;
            }
            let value = value.scalar().map_or_else(|| literal::as_line(value), |text| text.trim().into());
            fields.push(Field { name: name.into(), role, value });
        }
    }
}
