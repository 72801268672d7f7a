// house:perfect. Each file or folder in bots/ is a house bot, in any language.
fn main() {
    for line in std::io::stdin().lines() {
        let stones: u32 = line.unwrap().parse().unwrap();
        println!("{}", (stones % 4).max(1));
    }
}
