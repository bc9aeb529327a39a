//! Drives a headless Chromium over its DevTools pipe, with real key presses and clicks.
//!
//! A test that uses it is ignored by default, and its name starts with `browser_`, by which `.ci/run` finds it.

use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
};

pub const PHONE: u32 = 375;
pub const DESKTOP: u32 = 1280;

pub struct Browser {
    child: Child,
    commands: ChildStdin,
    replies: BufReader<ChildStdout>,
    session: Value,
    sent: u64,
    /// The events that have come since the page was opened.
    events: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        // Chromium reads commands on descriptor 3 and replies on 4. No host name resolves, so it stays offline.
        let mut child = Command::new("sh")
            .args([
                "-c",
                r#"exec "$(command -v chromium || command -v chromium-browser)" "$@" 3<&0 4>&1 >/dev/null 2>&1"#,
                "sh",
            ])
            .args(["--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe", "--no-first-run"])
            .args([
                "--disable-background-networking",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND",
            ])
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (commands, replies) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let mut browser =
            Self { child, commands, replies, session: Value::Null, sent: 0, events: Vec::new(), _profile: profile };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached = browser.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }));
        browser.session = attached["sessionId"].clone();
        for domain in ["Page", "Runtime"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "the browser has ended; is chromium installed?");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        assert_ne!(message["method"], "Runtime.exceptionThrown", "{message}");
        self.events.push(message["method"].clone());
        message
    }

    /// Any method of the DevTools protocol.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut command = json!({ "id": self.sent, "method": method, "params": params });
        if !self.session.is_null() {
            command["sessionId"] = self.session.clone();
        }
        self.commands.write_all(format!("{command}\0").as_bytes()).expect("is chromium installed?");
        loop {
            let mut message = self.receive();
            if message["id"] == self.sent {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    /// Loads a file, whose name may end in a `#fragment`, in a window this many pixels wide.
    pub fn open(&mut self, page: &Path, width: u32) {
        let screen = json!({ "width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        // A change of fragment alone would load nothing.
        for url in ["about:blank".into(), format!("file://{}", page.display())] {
            self.events.clear();
            self.call("Page.navigate", json!({ "url": url }));
            while !self.events.contains(&json!("Page.loadEventFired")) {
                self.receive();
            }
        }
    }

    /// The value of an expression, or of the promise that it gives.
    pub fn eval(&mut self, expression: &str) -> Value {
        let options = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", options);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// Waits until an expression is true. It fails after a minute.
    pub fn wait_for(&mut self, condition: &str) {
        self.eval(&format!(
            "new Promise((resolve, reject) => {{
               setInterval(() => ({condition}) && resolve(), 20);
               setTimeout(() => reject('it never came true'), 60000);
             }})"
        ));
    }

    /// The text of the first element that a CSS selector matches.
    pub fn text(&mut self, selector: &str) -> String {
        self.eval(&format!("document.querySelector({}).textContent", json!(selector))).as_str().unwrap().into()
    }

    /// Clicks the middle of the first match. It fails if something else covers that.
    pub fn click(&mut self, selector: &str) {
        let point = self.eval(&format!(
            "(target => {{
               target.scrollIntoView({{ block: 'nearest' }});
               const box = target.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
               return target.contains(document.elementFromPoint(x, y)) ? [x, y] : null;
             }})(document.querySelector({}))",
            json!(selector)
        ));
        assert!(point.is_array(), "{selector} cannot be reached");
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses a key, named as `KeyboardEvent.key` names it.
    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "End" => (35, ""),
            "Home" => (36, ""),
            "ArrowLeft" => (37, ""),
            "ArrowUp" => (38, ""),
            "ArrowRight" => (39, ""),
            "ArrowDown" => (40, ""),
            _ => (key.to_uppercase().as_bytes()[0], key),
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Whether the page is no wider than its window.
    pub fn fits(&mut self) -> bool {
        self.eval("document.documentElement.scrollWidth <= document.documentElement.clientWidth") == true
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Asked to close, it ends its helper processes too.
        let _ = self.commands.write_all(b"{\"id\":0,\"method\":\"Browser.close\"}\0");
        let _ = self.child.wait();
    }
}
