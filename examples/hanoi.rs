//! The Tower of Hanoi from the library: `cargo run --example hanoi`.

use optile::hanoi::{Position, Solver};

fn main() -> optile::Result<()> {
    let solver = Solver::new();
    let legend = solver.solve(&Position::tower(3, 64, 0)?, &Position::tower(3, 64, 2)?)?;
    println!("64 discs take {} moves", legend.length());
    println!("after a billion of them: {}", legend.position_after(1_000_000_000u64));

    let (start, goal) = ("[[6,1],[5,2],[4],[3]]".parse()?, "[[3,2],[],[6,5,1],[4]]".parse()?);
    let shortest = solver.solve(&start, &goal)?;
    println!("{start} to {goal} takes {} moves:", shortest.length());
    for step in shortest.moves() {
        println!("disc {}: {step}", step.disc);
    }
    Ok(())
}
