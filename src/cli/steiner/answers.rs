//! What each `optile steiner` command says about one set of points.

use super::Puzzle;
use crate::cli::{Exit, run::Run};
use optile::{
    Board, Error, Result,
    io::{Source, render},
    runtime::write_atomic,
    steiner::{self, Certificate, Instance, MAX_MOVES, PointSet, ShortestTree, Tree, Walk},
};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub(super) struct Answer {
    pub lines: Vec<String>,
    pub json: Value,
    /// What `--out` writes in place of `json`. It holds only what `optile check` checks.
    certificate: Option<Value>,
    picture: Option<Box<dyn Fn() -> String>>,
    pub exit: Exit,
}

impl Answer {
    pub(super) fn write(&self, path: &Path) -> Result<()> {
        let content = if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) {
            self.picture.as_ref().ok_or_else(|| Error::input("--out", "`reduce` has no walk to draw; use `certify`"))?()
        } else {
            format!("{}\n", self.certificate.as_ref().unwrap_or(&self.json))
        };
        write_atomic(path, |file| file.write_all(content.as_bytes()))
    }

    /// An answer about a solution. It gains the quantities of section 5, the moves and a picture.
    fn with_walk(mut self, instance: Instance, walk: Walk) -> Result<Self> {
        let found = steiner::extract_tree(&instance, &walk)?;
        let (visited, similar, moves, c) = (found.visited, found.similar, walk.len() as u64, instance.c());
        let dissimilar = visited - similar;
        self.json["section_5"] = json!({
            "r": visited,
            "r_bound": moves / 2 + dissimilar,
            "r_prime": similar,
            "r_prime_bound": moves / 2,
            "r_minus_r_prime": dissimilar,
            "half_c": c as f64 / 2.0,
            "half_k": instance.k() as f64 / 2.0,
            "r_bound_within_k": (instance.length() + 1) * c,
            "tree_length": found.tree.length(),
            "tree_length_bound": (visited - 1) / c,
            "edges": found.tree.edges(),
        });
        let compare = |name: &str, value: u64, bound_name: &str, bound: f64| {
            format!("  {name} = {value} {} {bound_name} = {bound}", if value as f64 <= bound { "<=" } else { ">" })
        };
        let caption = self.lines[1].clone();
        self.lines.extend([
            "From these moves back to a tree (R: the cells visited; R': those alike in s and t):".into(),
            compare("|R'|", similar, "k/2", instance.k() as f64 / 2.0),
            compare("|R \\ R'|", dissimilar, "c/2", c as f64 / 2.0),
            compare("|R|", visited, "(l+1)c", ((instance.length() + 1) * c) as f64),
            format!("  The tree has length {}: {}", found.tree.length(), edge_list(&found.tree).join(", ")),
            format!("Moves of the hole (u raises y): {}", if walk.is_empty() { "none".into() } else { walk.compact() }),
        ]);
        self.picture = Some(Box::new(move || render::steiner::solution(&instance, &found.tree, &walk, &caption)));
        Ok(self)
    }
}

pub(super) struct Question<'a> {
    pub points: PointSet,
    pub run: &'a Run,
}

impl Question<'_> {
    fn tree(&self) -> Result<ShortestTree> {
        steiner::shortest_tree(&self.points, self.run.memory, &self.run.control)
    }

    fn instance(&self, puzzle: &Puzzle, length: u64) -> Result<Instance> {
        match puzzle.spacing {
            Some(spacing) => Instance::with_spacing(self.points.clone(), length, spacing),
            None => Instance::new(self.points.clone(), length),
        }
    }

    fn instance_and_tree(&self, puzzle: &Puzzle) -> Result<(Instance, ShortestTree)> {
        let tree = self.tree()?;
        Ok((self.instance(puzzle, puzzle.length.unwrap_or(tree.length()))?, tree))
    }

    pub(super) fn solve(&self, length: Option<u64>) -> Result<Answer> {
        let tree = self.tree()?;
        let mut json = json!({ "points": &*self.points, "steiner_length": tree.length(), "edges": tree.edges() });
        let mut lines = vec![format!("Steiner length {}, with these edges:", tree.length())];
        lines.extend(edge_list(&tree).iter().map(|edge| format!("  {edge}")));
        let within = length.is_none_or(|length| tree.length() <= length);
        if let Some(length) = length {
            json["within_length"] = within.into();
            lines.push(format!(
                "A tree of length at most {length} {}.",
                if within { "exists" } else { "does not exist" }
            ));
        }
        let picture = Box::new(move || render::steiner::tree(tree.points(), &tree));
        Ok(Answer { lines, json, certificate: None, picture: Some(picture), exit: yes_or_no(within) })
    }

    pub(super) fn reduce(&self, puzzle: &Puzzle, board_files: [&Option<PathBuf>; 2]) -> Result<Answer> {
        let length = puzzle.length.map_or_else(|| self.tree().map(|tree| tree.length()), Ok)?;
        let instance = self.instance(puzzle, length)?;
        if board_files.iter().any(|path| path.is_some()) {
            if board_files[0] == board_files[1] {
                return Err(Error::input("--goal", "it names the same file as --start"));
            }
            for (path, board) in board_files.into_iter().zip(<[Board; 2]>::from(instance.boards()?)) {
                path.iter().try_for_each(|path| write_board(path, &board))?;
            }
        }
        let mut answer = about(&instance);
        let cycles: Vec<_> = instance.gadgets().iter().map(|gadget| [gadget.a, gadget.c, gadget.b]).collect();
        answer.json["kind"] = "steiner-instance".into();
        answer.json["version"] = 1.into();
        answer.json["hole"] = json!(instance.hole());
        answer.json["cycles"] = json!(cycles);
        answer.lines.push(format!("The hole is on {}. Cell (0, 0) is at the bottom left.", instance.hole()));
        answer.lines.extend(cycles.iter().map(|[a, c, b]| format!("Tiles go {a} -> {c} -> {b} -> {a}")));
        Ok(answer)
    }

    pub(super) fn certify(&self, puzzle: &Puzzle, fast: bool) -> Result<Answer> {
        Certificate::check_size(&self.points)?;
        let (instance, tree) = self.instance_and_tree(puzzle)?;
        let certificate = match fast {
            true => steiner::certify_interval(&instance, &tree)?,
            false => steiner::certify(&instance, &tree, self.run.memory, &self.run.control)?,
        };
        let Certificate { lower_bound, upper_bound, within_k, exact, k, length, steiner_length, .. } = certificate;
        let mut answer = about(&instance);
        answer.json = json!(certificate);
        answer.certificate = Some(answer.json.clone());
        let optimum = match exact {
            true => format!("exactly {upper_bound} moves"),
            false => format!("from {lower_bound} to {upper_bound} moves"),
        };
        let verdict = within_k.map_or("undecided against", |within| if within { "within" } else { "not within" });
        answer.lines.push(format!("The shortest solution has {optimum}: {verdict} k = {k}."));

        let tree_says = steiner_length <= length;
        let agrees = within_k.map(|within| within == tree_says);
        answer.json["agrees_with_steiner"] = agrees.into();
        answer.lines.push(format!(
            "The Steiner length is {steiner_length} {} l{}.",
            if tree_says { "<=" } else { ">" },
            agrees.map_or("", |agrees| if agrees {
                ", which agrees"
            } else {
                ", which differs, as c is not the paper's"
            }),
        ));
        let paper_moves = steiner::paper_solution(&instance, &tree)?.len();
        answer.json["paper_moves"] = paper_moves.into();
        answer.lines.push(format!("The paper's own solution has {paper_moves} moves."));
        let cut_short = !exact && self.run.control.stopped().is_some();
        answer.exit = within_k.filter(|_| !cut_short).map_or(Exit::Stopped, yes_or_no);
        answer.with_walk(instance, certificate.blank_moves)
    }

    pub(super) fn tour(&self, puzzle: &Puzzle) -> Result<Answer> {
        let (instance, tree) = self.instance_and_tree(puzzle)?;
        let walk = steiner::paper_solution(&instance, &tree)?;
        given_solution("The paper's solution", instance, tree, walk)
    }

    pub(super) fn extract(&self, puzzle: &Puzzle, moves: &str) -> Result<Answer> {
        let walk = read_moves(moves)?;
        let (instance, tree) = self.instance_and_tree(puzzle)?;
        let Some(fault) = instance.fault_in(&walk) else {
            return given_solution("The solution", instance, tree, walk);
        };
        let mut answer = about(&instance);
        let caption = format!("The moves are not a solution: {fault}.");
        answer.json["fault"] = fault.into();
        answer.lines.push(caption.clone());
        let picture = Box::new(move || render::steiner::solution(&instance, &tree, &walk, &caption));
        Ok(Answer { exit: Exit::No, picture: Some(picture), ..answer })
    }
}

fn yes_or_no(yes: bool) -> Exit {
    if yes { Exit::Answered } else { Exit::No }
}

/// The start of every answer about a puzzle.
fn about(instance: &Instance) -> Answer {
    let (length, c, n, k) = (instance.length(), instance.c(), instance.n(), instance.k());
    Answer {
        lines: vec![format!("|P| = {}, l = {length}, c = {c}, n = {n}, k = {k}", instance.points().len())],
        json: json!({ "points": &**instance.points(), "length": length, "c": c, "n": n, "k": k }),
        certificate: None,
        picture: None,
        exit: Exit::Answered,
    }
}

fn given_solution(name: &str, instance: Instance, tree: ShortestTree, walk: Walk) -> Result<Answer> {
    let mut answer = about(&instance);
    let (moves, k) = (walk.len() as u64, instance.k());
    answer.json["steiner_length"] = tree.length().into();
    answer.json["move_count"] = moves.into();
    answer.json["blank_moves"] = json!(walk);
    answer
        .lines
        .push(format!("{name} has {moves} moves: {} k = {k}.", if moves <= k { "within" } else { "more than" }));
    answer.with_walk(instance, walk)
}

fn edge_list(tree: &Tree) -> Vec<String> {
    tree.edges().iter().map(|[from, to]| format!("{from}-{to}")).collect()
}

fn read_moves(argument: &str) -> Result<Walk> {
    let path = Path::new(argument);
    if argument != "-" && !argument.contains(['.', '/']) && !path.is_file() {
        return argument.parse();
    }
    let text = Source::file(path).read_to_string(3 * MAX_MOVES as usize)?;
    let walk = match serde_json::from_str::<Value>(&text) {
        Ok(json) => {
            json["blank_moves"].as_str().ok_or_else(|| Error::input(argument, "it has no `blank_moves`"))?.parse()
        }
        Err(_) => text.lines().filter(|line| !line.starts_with('#')).collect::<String>().parse(),
    };
    walk.map_err(|fault: Error| fault.at(argument))
}

fn write_board(path: &Path, board: &Board) -> Result<()> {
    write_atomic(path, |file| {
        board
            .tiles()
            .chunks(board.size().width())
            .try_for_each(|row| writeln!(file, "{}", row.iter().map(u32::to_string).collect::<Vec<_>>().join(" ")))
    })
}
