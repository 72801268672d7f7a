// Players take 1 to 3 stones, and the last stone wins. Change this into your own game.
include!("json.rs");

fn main() {
    let start = hear();
    // Take all chance from the seed.
    let seed = u64::from_str_radix(&Json(&start).get("seed").string()[..16], 16).unwrap();
    let mut stones = Json(&start).get("options").get("stones").number() as u64 + seed % 4;

    // Only messages may go to stdout. Use eprintln! for anything else.
    for (seat, other) in [(0, 1), (1, 0)].into_iter().cycle() {
        let ask = format!(r#"{{"text":"{stones}\n","lines":1}}"#);
        println!(r#"{{"ask":{{"{seat}":{ask}}},"picture":"{}"}}"#, picture(stones));

        // A bot that has crashed or is late gives "fault" in place of "text".
        let taken = match Json(&hear()).get("answers").get(&seat.to_string()).get("text") {
            Json("null") => 0,
            text => text.string().trim().parse().unwrap_or(0),
        };
        if !(1..=stones.min(3)).contains(&taken) {
            let faults = format!(r#"{{"{seat}":"take 1 to 3 of the stones that are left"}}"#);
            return println!(r#"{{"faults":{faults},"scores":[{seat},{other}]}}"#);
        }
        stones -= taken;
        if stones == 0 {
            return println!(r#"{{"scores":[{other},{seat}],"picture":"{}"}}"#, picture(0));
        }
    }
}

fn picture(stones: u64) -> String {
    let mut svg = String::from("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 50'>");
    for at in 0..stones {
        let (x, y) = (at % 10 * 10 + 5, at / 10 * 10 + 5);
        svg += &format!("<circle r='4' fill='peru' cx='{x}' cy='{y}'/>");
    }
    svg + "</svg>"
}

fn hear() -> String {
    std::io::stdin().lines().next().expect("a message").unwrap()
}
