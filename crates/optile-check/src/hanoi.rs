//! Replays Tower of Hanoi moves on plain stacks of discs.

fn name(peg: usize) -> String {
    if peg < 26 { char::from(b'A' + peg as u8).to_string() } else { peg.to_string() }
}

/// Plays one move and gives the disc that moved, or says why the move is illegal and changes nothing.
///
/// Each stack runs from the bottom up. `named` is the disc that the move claims to carry.
pub fn play(stacks: &mut [Vec<u32>], from: usize, to: usize, named: Option<u32>) -> Result<u32, String> {
    if let Some(missing) = [from, to].into_iter().find(|&peg| peg >= stacks.len()) {
        return Err(format!("there is no peg {}: the puzzle has {} pegs", name(missing), stacks.len()));
    }
    if from == to {
        return Err(format!("it starts and ends on peg {}", name(from)));
    }
    let Some(&disc) = stacks[from].last() else { return Err(format!("peg {} is empty", name(from))) };
    if let Some(named) = named.filter(|&named| named != disc) {
        return Err(format!("the top of peg {} is disc {disc}, not disc {named}", name(from)));
    }
    if let Some(below) = stacks[to].last().filter(|&&below| below < disc) {
        return Err(format!("disc {disc} would lie on the smaller disc {below} on peg {}", name(to)));
    }
    stacks[from].pop();
    stacks[to].push(disc);
    Ok(disc)
}
