use super::*;
use crate::{
    Control,
    runtime::store::Cache,
    tiles::{
        Frame,
        ida::{
            Engine, LoadedHeuristic, backend::Task, depth_first::DepthFirst, heuristics::ZeroAware,
            single_tile::SingleTileTree, units::Units,
        },
        pdb::{Catalogue, PdbBuilder},
        tests::rng,
    },
};
use rand::RngExt;

/// The nodes of a whole iteration that has no solution, or `None` if it has one. Its units are opened in this order.
fn count(
    worker: &mut dyn Worker,
    engine: &Engine,
    root: &Arc<Root>,
    bound: u32,
    units: &Units,
    order: &[usize],
) -> Option<Counts> {
    let mut total = Counts::default();
    for &unit in order {
        let (root, prefix, lane) = (root.clone(), units.prefix(unit), unit % worker.lanes());
        let task = Task { id: unit, root, bound, reserve: Reserve::NONE, prefix, resume_at: None };
        total += task.open(worker, lane, engine);
        let (_, Slice(counts, End::Exhausted)) = worker.run().unwrap() else { return None };
        total += counts;
    }
    Some(total)
}

#[test]
fn every_step_counts_the_nodes_of_a_search_of_one_node_at_a_time() {
    let (dir, mut rng) = (tempfile::tempdir().unwrap(), rng(1));
    for drawing in [
        "_aaa/aaab/aaab",
        "no reflection\n_aabb/aacbb/cccdd/eefdd/eefff",
        "no reflection\n_aabbb/aaccbb/ddccee/ddffee/ggffhh/ggghhh",
        "no reflection\n_aabbccddee/aabbccddeef/gggghhhhfff",
    ] {
        let catalogue: Catalogue = drawing.parse().unwrap();
        let (size, home, builder) = (catalogue.size, catalogue.home, PdbBuilder::new(Cache::at(dir.path()), u64::MAX));
        let heuristic = LoadedHeuristic::ZeroAware(catalogue.plan().open(&builder, &Control::default()).unwrap());
        let (automaton, level) = (Some(Automaton::built(size, 8, 6)), Level::Portable);
        let engine = Engine { size, home, heuristic, custom: None, automaton, level, spare_bytes: 1 << 30 };
        let ((tables, automaton), frame) = (engine.tables_of_bits().unwrap(), Frame::with_blank_on(size, home));
        let (mut board, mut nodes) = (frame.goal().clone(), 0);
        for _ in 0..12 {
            (0..5000).for_each(|_| _ = board.slide(Move::ALL[rng.random_range(0..4)]));
            let root = engine.root(&frame.labels(&board)).unwrap();
            let bound = root.estimate + 2;
            let units = Units::new(size, root.blank, bound, 6);
            // The second half backward, so that units share every amount of their way down with the one before.
            let order: Vec<usize> = (0..units.count() / 2).chain((units.count() / 2..units.count()).rev()).collect();
            let mut plain = DepthFirst::new(size, SingleTileTree::new(ZeroAware(tables), None, Some(automaton)));
            let expected = count(&mut plain, &engine, &root, bound, &units, &order);
            for level in Level::supported() {
                let shape = Shape::new(tables, Load::OneBoard { bound }, level);
                assert_eq!(shape.layout.is_vectorised, level > Level::Portable);
                let mut worker = Batched::new(tables, automaton, shape).unwrap();
                assert_eq!(count(&mut worker, &engine, &root, bound, &units, &order), expected, "{level:?}: {board}");
            }
            nodes += expected.map_or(0, |counts| counts.generated);
        }
        assert!(nodes > 100, "{drawing}: {nodes}");
    }
}
