#[derive(serde::Serialize, serde::Deserialize)]
struct Message {
    n: i64,
}

fn main() {
    let question: Message = serde_json::from_reader(std::io::stdin()).unwrap();
    println!("{}", serde_json::to_string(&Message { n: question.n + 1 }).unwrap());
}
