// Depth-first search of many tasks on one stack, which is kept in move order with the earliest node on top.
//
// A round replaces the top `popped` nodes by their surviving children, in three dispatches: `expand` makes the
// children, `scan` gives each workgroup its place, and `push` moves them there. encoding.rs describes the records.

struct Sizes {
    width: u32,
    capacity: u32,
    headroom: u32,
    views: u32,
    node_words: u32,
    values_at: u32,
    slack_at: u32,
    cells_at: u32,
    path_at: u32,
    task_words: u32,
    result_words: u32,
    padding: u32,
}

struct State {
    height: u32,
    rounds: u32,
    // The nodes that the next `expand` takes, and those that the last one took.
    first: u32,
    popped: u32,
    last_first: u32,
    last_popped: u32,
    top_head: u32,
    top_path: array<u32, 32>,
    // By workgroup: its surviving children, and after `scan`, those of all workgroups before it.
    groups: array<u32, 4096>,
    // By popped node: 16 times the children before it in its workgroup, `HAS_GOAL`, and its number of children.
    places: array<u32>,
}

@group(0) @binding(0) var<uniform> sizes: Sizes;
@group(0) @binding(1) var<storage, read> plan: Plan;
@group(0) @binding(2) var<storage, read> tasks: array<u32>;
@group(0) @binding(3) var<storage, read> edges: array<u32>;
@group(0) @binding(4) var<storage, read> index: array<u32>;
@group(0) @binding(5) var<storage, read_write> state: State;
// Both hold nodes word by word, so that neighbouring invocations touch neighbouring addresses.
@group(0) @binding(6) var<storage, read_write> stack: array<u32>;
@group(0) @binding(7) var<storage, read_write> children: array<u32>;
@group(0) @binding(8) var<storage, read_write> results: array<atomic<u32>>;

const GROUP = 256u;
const HAS_GOAL = 8u;

// A node's first words, and the fields of its head.
const EDGE = 0u;
const HEAD = 1u;
const TASK_MASK = 0xffffu;
const DEPTH_AT = 16u;
const IS_GUIDED = 0x80000000u;

// A task's words.
const BOUND = 0u;
const RELEASES = 1u;
const PREFIX_LENGTH = 2u;
const GUIDE_LENGTH = 3u;
const COUNTED_FROM = 4u;
const GUIDE = 5u;

// A result's words, and its statuses.
const EXPANDED = 0u;
const GENERATED = 2u;
const CLAIM = 4u;
const STATUS = 5u;
const SOLUTION = 6u;
const OPEN = 0u;
const FOUND = 1u;

var<workgroup> window: vec2<u32>;
var<workgroup> terms: array<u32, GROUP>;
var<workgroup> sums: array<atomic<u32>, 16>;
// The counts of the workgroup's first task. Most workgroups have no other, and one global sum would be a bottleneck.
var<workgroup> tally: atomic<u32>;

fn node_word(node: u32, word: u32) -> u32 {
    return stack[word * sizes.capacity + node];
}

// Where a word of the popped node's `nth` surviving child waits.
fn child_at(parent: u32, nth: u32, word: u32) -> u32 {
    return (nth * sizes.node_words + word) * sizes.width + parent;
}

// A path has its first move in the highest bits, so that words compare in move order.
fn shift_of(depth: u32) -> u32 {
    return 30u - 2u * (depth % 16u);
}

// Clears the workgroup's memory, which not every driver does, and gives the first popped node and their number.
fn begin(local: u32) -> vec2<u32> {
    if local < 16u {
        atomicStore(&sums[local], 0u);
    }
    if local == 0u {
        atomicStore(&tally, 0u);
        window = vec2(state.first, state.popped);
    }
    return workgroupUniformLoad(&window);
}

// The sum of the terms of the invocations before this one. It holds a barrier.
fn sum_before(local: u32, term: u32) -> u32 {
    terms[local] = term;
    atomicAdd(&sums[local / 16u], term);
    workgroupBarrier();
    var sum = 0u;
    for (var at = 0u; at < local / 16u; at++) {
        sum += atomicLoad(&sums[at]);
    }
    for (var at = local & ~15u; at < local; at++) {
        sum += terms[at];
    }
    return sum;
}

fn add_with_carry(at: u32, term: u32) {
    if atomicAdd(&results[at], term) > ~term {
        atomicAdd(&results[at + 1u], 1u);
    }
}

// `counts` has the expanded nodes in its high half and the generated ones in its low half.
fn count(task: u32, counts: u32) {
    add_with_carry(task * sizes.result_words + EXPANDED, counts >> 16u);
    add_with_carry(task * sizes.result_words + GENERATED, counts & 0xffffu);
}

// Whether the node's task is dropped, or has a solution before it in move order.
fn is_needless(node: u32, result: u32) -> bool {
    let status = atomicLoad(&results[result + STATUS]);
    if status != FOUND {
        return status != OPEN;
    }
    for (var word = 0u; word < sizes.node_words - sizes.path_at; word++) {
        let own = node_word(node, sizes.path_at + word);
        let solution = atomicLoad(&results[result + SOLUTION + word]);
        if own != solution {
            return own > solution;
        }
    }
    return false;
}

// Up to four words of a node, from `first` to before `end`.
fn node_words(node: u32, first: u32, end: u32) -> vec4<u32> {
    var words = vec4(0u);
    for (var word = first; word < end; word++) {
        words[word - first] = node_word(node, word);
    }
    return words;
}

// The word and the field within it of the tile on this cell.
fn field_holding(node: u32, cell: u32) -> vec2<u32> {
    var field = vec2(0u);
    for (var word = sizes.cells_at; word < sizes.path_at; word++) {
        // Adding to a field's low five bits carries into its sixth unless they are all zero.
        let differs = node_word(node, word) ^ (cell * 0x01041041u);
        let equal = ~(((differs & 0x1f7df7dfu) + 0x1f7df7dfu) | differs) & 0x20820820u;
        if equal != 0u {
            field = vec2(word, firstTrailingBit(equal) / 6u);
        }
    }
    return field;
}

// Makes a node's children, last move first. Gives the number that survive or `HAS_GOAL`, and the counts.
fn expand_node(node: u32, parent: u32, head: u32) -> vec2<u32> {
    let task = (head & TASK_MASK) * sizes.task_words;
    let result = (head & TASK_MASK) * sizes.result_words;
    if is_needless(node, result) {
        return vec2(0u);
    }
    let depth = (head & ~IS_GUIDED) >> DEPTH_AT;
    // An unguided node counts itself and its children, and takes every move.
    var counted = vec2(1u);
    var steps = vec2(0u, 3u);
    if head >= IS_GUIDED {
        let step = (tasks[task + GUIDE + depth / 16u] >> shift_of(depth)) & 3u;
        steps = vec2(step, select(3u, step, depth < tasks[task + PREFIX_LENGTH]));
        counted = vec2<u32>(vec2(depth, depth + 1u) >= vec2(tasks[task + COUNTED_FROM]));
    }
    let parent_edge = node_word(node, EDGE);
    let first_follower = plan.bases[parent_edge & 63u] + (parent_edge >> 11u);
    let parent_values = node_words(node, sizes.values_at, sizes.slack_at);
    let released = tasks[tasks[task + RELEASES] + depth] * 0x01010101u;
    let parent_slack = node_words(node, sizes.slack_at, sizes.cells_at) + released;

    var kept = 0u;
    var generated = 0u;
    for (var follower = 0u; follower < ((parent_edge >> 8u) & 7u); follower++) {
        let edge = edges[first_follower + follower];
        let step = (edge >> 6u) & 3u;
        if step < steps.x || step > steps.y {
            continue;
        }
        generated += counted.y;
        let slide = Slide(node, edge & 63u, parent_edge & 63u);
        let field = field_holding(node, slide.vacated);
        let label = 5u * (field.x - sizes.cells_at) + field.y;
        var values = parent_values;
        var slack = parent_slack;
        var is_kept = true;
        for (var view = 0u; view < sizes.views && is_kept; view++) {
            let part = plan.part_of[view][label];
            let value = (values[part / 16u] >> (2u * (part % 16u))) & 3u;
            // A value rises or falls by one, and the two differ in bit 1.
            let rose = u32(table_bit(part, slide) == ((value + 1u) & 2u) >> 1u);
            values[part / 16u] ^= (value ^ ((value + 3u + 2u * rose) & 3u)) << (2u * (part % 16u));
            is_kept = ((slack[view / 4u] >> (8u * (view % 4u))) & 255u) >= rose;
            slack[view / 4u] -= rose << (8u * (view % 4u));
        }
        if !is_kept {
            continue;
        }

        let is_guided = head >= IS_GUIDED && step == steps.x && depth + 1u < tasks[task + GUIDE_LENGTH];
        children[child_at(parent, kept, EDGE)] = edge;
        children[child_at(parent, kept, HEAD)] = (head & ~IS_GUIDED) + (1u << DEPTH_AT) + select(0u, IS_GUIDED, is_guided);
        for (var word = sizes.values_at; word < sizes.slack_at; word++) {
            children[child_at(parent, kept, word)] = values[word - sizes.values_at];
        }
        for (var word = sizes.slack_at; word < sizes.cells_at; word++) {
            children[child_at(parent, kept, word)] = slack[word - sizes.slack_at];
        }
        for (var word = sizes.cells_at; word < sizes.node_words; word++) {
            let moved = select(0u, (slide.vacated ^ slide.filled) << (6u * field.y), word == field.x);
            let stepped = select(0u, step << shift_of(depth), word == sizes.path_at + depth / 16u);
            children[child_at(parent, kept, word)] = node_word(node, word) ^ moved ^ stepped;
        }
        kept++;
    }
    // With no moves left, a survivor has every value 0. Of a task's goals, the one highest on the stack is earliest.
    if kept > 0u && depth + 1u == tasks[task + BOUND] {
        atomicMax(&results[result + CLAIM], parent + 1u);
        kept = HAS_GOAL;
    }
    return vec2(kept, (counted.x << 16u) | generated);
}

@compute @workgroup_size(GROUP)
fn expand(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    let popped = begin(local);
    if group.x * GROUP >= popped.y {
        return;
    }
    let parent = group.x * GROUP + local;
    let first_task = node_word(popped.x + group.x * GROUP, HEAD) & TASK_MASK;
    var outcome = vec2(0u);
    if parent < popped.y {
        let head = node_word(popped.x + parent, HEAD);
        outcome = expand_node(popped.x + parent, parent, head);
        if (head & TASK_MASK) == first_task {
            atomicAdd(&tally, outcome.y);
        } else {
            count(head & TASK_MASK, outcome.y);
        }
    }
    let kept = outcome.x % HAS_GOAL;
    let before = sum_before(local, kept);
    if parent < popped.y {
        state.places[parent] = 16u * before + outcome.x;
    }
    if local == GROUP - 1u {
        state.groups[group.x] = before + kept;
        count(first_task, atomicLoad(&tally));
    }
}

@compute @workgroup_size(GROUP)
fn scan(@builtin(local_invocation_index) local: u32) {
    let popped = begin(local);
    let groups = (popped.y + GROUP - 1u) / GROUP;
    let each = (groups + GROUP - 1u) / GROUP;
    let end = min(groups, (local + 1u) * each);
    var own = 0u;
    for (var group = local * each; group < end; group++) {
        own += state.groups[group];
    }
    var total = sum_before(local, own);
    for (var group = local * each; group < end; group++) {
        let kept = state.groups[group];
        state.groups[group] = total;
        total += kept;
    }
    if local == GROUP - 1u {
        let height = popped.x + total;
        // A popped node adds at most three. A crowded stack is searched more narrowly, down to one node a round.
        let room = sizes.capacity - height;
        let fit = max((room - min(room, sizes.headroom)) / 3u, u32(room >= 3u));
        let next = min(min(height, sizes.width), fit);
        state.last_first = popped.x;
        state.last_popped = popped.y;
        state.height = height;
        state.first = height - next;
        state.popped = next;
        state.rounds += 1u;
    }
}

@compute @workgroup_size(GROUP)
fn push(@builtin(global_invocation_id) global: vec3<u32>) {
    let parent = global.x;
    if parent >= state.last_popped {
        return;
    }
    let place = state.places[parent];
    let first = state.last_first + state.groups[parent / GROUP] + place / 16u;
    for (var nth = 0u; nth < place % HAS_GOAL; nth++) {
        for (var word = 0u; word < sizes.node_words; word++) {
            stack[word * sizes.capacity + first + nth] = children[child_at(parent, nth, word)];
        }
    }
    if (place & HAS_GOAL) != 0u {
        // Nodes after an older solution are not expanded, so this one is earlier.
        let result = (children[child_at(parent, 0u, HEAD)] & TASK_MASK) * sizes.result_words;
        if atomicLoad(&results[result + CLAIM]) == parent + 1u {
            for (var word = sizes.path_at; word < sizes.node_words; word++) {
                atomicStore(&results[result + SOLUTION + word - sizes.path_at], children[child_at(parent, 0u, word)]);
            }
            atomicStore(&results[result + STATUS], FOUND);
            atomicStore(&results[result + CLAIM], 0u);
        }
    }
}

// Tells the host which node is on top.
@compute @workgroup_size(1)
fn report() {
    if state.height > 0u {
        state.top_head = node_word(state.height - 1u, HEAD);
        for (var word = sizes.path_at; word < sizes.node_words; word++) {
            state.top_path[word - sizes.path_at] = node_word(state.height - 1u, word);
        }
    }
}
