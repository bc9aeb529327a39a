use super::{axis::Axis, colouring::Colouring, colouring::Scheme, table::Table, *};
use crate::{
    Board, Control, Move, Size,
    runtime::store::Cache,
    tiles::{Frame, Metric, layers::Layers, tests::size},
};
use std::collections::{HashMap, VecDeque};

#[test]
fn both_bounds_are_admissible_on_every_position() {
    for goal in [Board::blank_last(size(4, 2)), Board::snail(size(3, 3)), Board::snail(size(2, 3))] {
        let (frame, truth) = (Frame::new(&goal), Layers::new(&goal, Metric::MultiTile));
        let (size, home) = (frame.size(), frame.home());
        let plan = MultiTilePlan::defaults(size, home).pop().unwrap();
        let tables = plan.open(&Cache::default(), &Control::default()).unwrap();
        for board in &truth.boards[1..] {
            let (labels, distance) = (frame.labels(board), truth.distance(board));
            let blank = labels.iter().position(|&label| label as usize == home).unwrap();
            assert!((1..=distance).contains(&Crossings::of(size, home, &labels)), "{board}");
            assert!((1..=distance).contains(&tables.read(&labels, blank).unwrap().0), "{board}");
        }
    }
}

/// For each drawing and axis: the fewest moves on alternate axes, any of them empty, that end along a row on the goal.
fn plain_values(size: Size, goal: Vec<u8>) -> HashMap<(Vec<u8>, usize), u8> {
    let (mut values, mut queue) = (HashMap::new(), VecDeque::from([(goal, Axis::Row, 1)]));
    while let Some((drawing, axis, value)) = queue.pop_front() {
        if values.contains_key(&(drawing.clone(), axis as usize)) {
            continue;
        }
        for step in Move::ALL.into_iter().filter(|&step| Axis::of(step) == axis) {
            let (mut moved, mut blank) = (drawing.clone(), drawing.iter().position(|&mark| mark == b'_').unwrap());
            loop {
                values.insert((moved.clone(), axis as usize), value);
                queue.push_back((moved.clone(), axis.other(), value + 1));
                let Some(next) = size.step(blank, step) else { break };
                moved.swap(std::mem::replace(&mut blank, next), next);
            }
        }
    }
    values
}

#[test]
fn every_value_equals_a_plain_search_of_the_coloured_board() {
    for (size, home, scheme, colours) in
        [(size(4, 3), 5, Scheme::Columns, 3), (size(2, 5), 0, Scheme::Rows, 4), (size(4, 4), 0, Scheme::Rows, 2)]
    {
        let colouring = Colouring::new(size, home, scheme, colours);
        let table = Table::open(&colouring, &Cache::default(), &Control::default()).unwrap();
        let values = plain_values(size, colouring.drawing().into_bytes());
        assert_eq!(values.len(), 2 * size.cells() * colouring.sequences());
        for ((drawing, axis), value) in values {
            let (axis, blank) = (Axis::BOTH[axis], drawing.iter().position(|&mark| mark == b'_').unwrap());
            let board = drawing.iter().rev().fold(0, |word, mark| word << 2 | u32::from(mark.saturating_sub(b'a')));
            let turn = table.index.lines.onto(axis, blank);
            assert_eq!(table.value(axis, turn, turn.class_of(board)).unwrap(), value);
        }
    }
}
