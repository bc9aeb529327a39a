use super::*;

/// The points and the notes, or the fault.
fn read(text: &str) -> String {
    let show = |list: &PointList| {
        Ok(format!(
            "{:?} {}",
            list.points(1, false)?.iter().map(|point| (point.x, point.y)).collect::<Vec<_>>(),
            list.notes.concat()
        ))
    };
    parse("file", text).and_then(|lists| show(&lists[0])).unwrap_or_else(|fault| fault.to_string())
}

#[test]
fn no_row_is_dropped_and_none_is_invented() {
    for (text, note) in [
        ("name,x,y\n\"a\",2,3\n\"#2\",9,4\n\"c\",5,8", "line 3: this is read as a point"),
        ("id,x,y\n#1,2,3\n#2,9,4\n#3,5,8", "named \"#1\""),
        ("a,2,3\n#2,9,4\nc,5,8", "named \"#2\""),
        ("name,x,y\npin #1,2,3\nb,9,4 # far\n# d,1,1\nc,5,8", "line 4: this is skipped as a comment"),
        ("x,y\n2,3\n#1,1\n9,4\n5,8", ""),
        ("name,x,y\n\"a\nb\",2,3\nc,9,4\nd,5,8", ""),
        ("pin,x,y\na,2,3\nb,9,4\nc,5,8\nTotal,16,15", "line 5: the total is no point"),
        ("x,y\n2,3\n9,4\n5,8\nTotal: 3 points", "the total"),
        ("name,x,y\nSum Street,2,3\nb,9,4\nc,5,8", ""),
        ("# y x\n3 2\n4 9\n8 5", ""),
        ("Boundary = (0,0), (20,20)\nNumPins = 3\nPIN a (2,3)\nPIN b (9,4)\nPIN c (5,8)", ""),
        ("pin a 2 3\npin b 9 4\npin c 5 8", ""),
        ("pin 1 2 3\npin 2 9 4\npin 3 5 8", ""),
        ("A(2, 3), B(9, 4), C(5, 8)", ""),
        ("points = [(2, 3), (9, 4), (5, 8)]", ""),
        ("1 2 3\n2 9 4\n3 5 8", "counts up"),
        ("net,x,y,z\n1,2,3,0\n1,9,4,0\n2,5,8,0", "\"net\" is not read"),
        (r#"{"x": [2, 9, 5], "y": [3, 4, 8]}"#, ""),
        (r#"{"name": "[a", "terminals": {"a": [2, 3], "b": [9, 4], "c": [5, 8]}, "obstacles": []}"#, ""),
        ("array([[2, 3],\n       [9, 4],\n       [5, 8]])", ""),
        ("[[2 3]\n [9 4]\n [5 8]]", ""),
        ("x=2 y=3\nx: 9, y: 4\nX = 5, Y = 8\nEND", ""),
        (r#"{"nodes": [["a", 2, 3], {"pos": [9, 4]}, {"x": 5, "y": 8}]}"#, ""),
        ("[2, 3]\n[9, 4]\n[5, 8]", ""),
        (
            "NAME : t\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n1 2 3\n2 9 4\n3 5 8\nEOF",
            "rectilinear",
        ),
        ("33D32945 STP File\nSECTION Coordinates\nDD 1 2 3\nDD 2 9 4\nDD 3 5 8\nEND\nEOF\nDD 4 1 1\nT 9\nSection", ""),
        ("SECTION Obstacles\nObstacles 0\nEND\nSECTION Coordinates\nDD 1 2 3\nDD 2 9 4\nDD 3 5 8\nEND", ""),
    ] {
        let found = read(text);
        let notes = found.strip_prefix("[(2, 3), (9, 4), (5, 8)] ");
        assert!(
            notes.is_some_and(|notes| notes.contains(note) && notes.is_empty() == note.is_empty()),
            "{text}: {found}"
        );
    }
}

#[test]
fn what_could_change_the_answer_is_refused_or_noted() {
    for (text, cause) in [
        ("pin,x,y\na,2,3\nb,9,4\nTotal,1,1", "line 4: the row \"Total,1,1\" may be a point"),
        ("pin,x,y\na,2,4\nb,8,4\nMean,5,4", "line 4: the row"),
        ("pin,x,y\na,2,3\nb,9,4\n,11,7", "line 4: the row"),
        ("pin,x,y\na,2,3\nb,9,4\nRazem,11,7", "line 4: the row"),
        ("x,y\n2,3\n9,4\n5,8\n16,15", "line 5: this is the sum of the rows above"),
        ("NumPins = 3\nPIN a (2,3)\nPIN b (9,4)", "line 1: 3 points are announced, but 2 follow"),
        ("[[2,3],[9,4],", "not JSON"),
        ("name,x,y\n#1,1,\"2\nb,3,\"4", "never closed"),
        ("x,y,z\n1,1,1\n2,2,2", "differ in \"z\""),
        (r#"[{"x":1,"y":1,"isTerminal":true},{"x":2,"y":2,"isTerminal":false}]"#, "no terminals"),
        (r#"[{"x":1,"y":1,"x":2}]"#, "disagree"),
        (r#"{"points": [[1,1]], "obstacles": [[2,2,3,3]]}"#, "obstacles"),
        ("PIN a (2,3)\nObstacle (1,1) (2,2)", "line 2: the tree cannot be kept off obstacles"),
        ("Test set 3 4\na 1 2\nb 2 3", "line 1: this may be a title or a point"),
        ("my point 3 4\n1 2\n2 3", "line 1: expected 2 fields"),
        ("from x,from y,to x,to y\n1,2,3,4", "expected 2 fields"),
        ("DIMENSION: 3\nNODE_COORD_SECTION\n1 2 3", "3 nodes are announced"),
        ("SECTION Coordinates\nDD 1 2 3\nEND\nSECTION Obstacles\nRR 1 1 2 2\nEND", "line 5: the tree cannot"),
    ] {
        assert!(read(text).contains(cause), "{text}: {}", read(text));
    }
}
