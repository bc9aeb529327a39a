// Reads one entry of a table of bits. `pdb/index.rs` and `pdb/orders.rs` define the numbering.
//
// The host puts `table_word(chunk, at)` and `CHUNK_WORDS` in front of this text.

// One pattern of one view. It mirrors `Part` in encoding.rs.
struct Part {
    // For each of the first eight tiles, a byte that names the field with its cell.
    fields: vec2<u32>,
    ninth_field: u32,
    tiles: u32,
    half_cells: u32,
    low_ranks: u32,
    high_ranks: u32,
    plane_orders: u32,
    row_words: u32,
    chunk: u32,
    first_word: u32,
    padding: u32,
    cell_of: array<u32, 36>,
}

struct Plan {
    // The automaton's base for each cell.
    bases: array<u32, 36>,
    // By view and label.
    part_of: array<array<u32, 36>, 16>,
    parts: array<Part>,
}

// A tile moves from `vacated` to `filled`, on the board of a node of the stack.
struct Slide {
    node: u32,
    vacated: u32,
    filled: u32,
}

// Past any real cell.
const SPARE = 64u;

// A tile's cell after the slide, as the part's table sees it. A field's name is 32 times its word, plus its shift.
fn cell_of(part: u32, field: u32, slide: Slide) -> u32 {
    let cell = (node_word(slide.node, sizes.cells_at + ((field >> 5u) & 7u)) >> (field & 31u)) & 63u;
    return plan.parts[part].cell_of[select(cell, slide.filled, cell == slide.vacated)];
}

// The cells of four tiles. Ids that the pattern lacks come last, in rising order.
fn four_cells(part: u32, first_id: u32, fields: u32, slide: Slide) -> vec4<u32> {
    let ids = vec4(0u, 1u, 2u, 3u) + first_id;
    let cells = vec4(
        cell_of(part, fields, slide),
        cell_of(part, fields >> 8u, slide),
        cell_of(part, fields >> 16u, slide),
        cell_of(part, fields >> 24u, slide),
    );
    return select(ids + SPARE, cells, ids < vec4(plan.parts[part].tiles));
}

// For each of `cells`, how many of `others` are lower.
fn lower(cells: vec4<u32>, others: vec4<u32>) -> vec4<u32> {
    return vec4<u32>(others.xxxx < cells) + vec4<u32>(others.yyyy < cells)
        + vec4<u32>(others.zzzz < cells) + vec4<u32>(others.wwww < cells);
}

// For each of `cells`, how many of those after it are lower.
fn lower_later(cells: vec4<u32>) -> vec4<u32> {
    return vec4<u32>(cells.yzww < cells) + vec4<u32>(cells.zwzw < cells) + vec4<u32>(cells.wyzw < cells);
}

// What a digit is worth in each of these slots.
fn weights(slots: vec4<u32>, plane_orders: u32) -> vec4<u32> {
    let shifts = (slots & vec4(3u)) * 8u;
    let within_lane = (vec4(0x06020100u) >> shifts) & vec4(255u);
    let of_lane = ((vec4(0x2a060100u) >> shifts) & vec4(255u)) * 24u;
    return select(select(within_lane, of_lane, slots > vec4(4u)), vec4(plane_orders), slots == vec4(4u));
}

// The set of those cells that lie from `first` to before `end`, counted from `first`.
fn cell_set(cells: vec4<u32>, first: u32, end: u32) -> u32 {
    let bits = select(vec4(0u), vec4(1u) << ((cells - first) & vec4(31u)), cells - first < vec4(end - first));
    return bits.x | bits.y | bits.z | bits.w;
}

// Bit 1 of the part's value after the slide.
fn table_bit(part: u32, slide: Slide) -> u32 {
    let a = four_cells(part, 0u, plan.parts[part].fields.x, slide);
    let b = four_cells(part, 4u, plan.parts[part].fields.y, slide);

    let half_cells = plan.parts[part].half_cells;
    let low = cell_set(a, 0u, half_cells) | cell_set(b, 0u, half_cells);
    var high = cell_set(a, half_cells, SPARE) | cell_set(b, half_cells, SPARE);
    if plan.parts[part].tiles > 8u {
        high = 1u << cell_of(part, plan.parts[part].ninth_field, slide);
    }
    let placement = 2u * (index[plan.parts[part].low_ranks + low] + index[plan.parts[part].high_ranks + high]);
    let region_at = index[placement + 1u] + plan.parts[part].cell_of[slide.vacated];
    let block = index[placement] + ((index[region_at / 4u] >> (8u * (region_at % 4u))) & 255u);

    let plane_orders = plan.parts[part].plane_orders;
    let across = lower(a, b);
    let terms = (lower_later(a) + across) * weights(lower(a, a) + across, plane_orders)
        + lower_later(b) * weights(lower(b, a) + lower(b, b), plane_orders);
    let order = terms.x + terms.y + terms.z + terms.w;

    let word = plan.parts[part].first_word + order * plan.parts[part].row_words + block / 32u;
    return (table_word(plan.parts[part].chunk + word / CHUNK_WORDS, word % CHUNK_WORDS) >> (block % 32u)) & 1u;
}
