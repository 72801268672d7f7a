// A bot for any game. Its play is all in `choose`. It needs only a JDK: java Main.java

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public class Main {
    // Returns an action. What you print to System.err goes to your log.
    // If the game has too many actions to list, `legal` holds one example. You may make your own.
    static Json choose(Json view, List<Json> legal, int seat, Random rng) {
        // Start here: this bot plays at random. The game's rules say what is in `view`.
        return legal.get(rng.nextInt(legal.size()));
    }

    // The protocol: one JSON object a line, in and out.
    public static void main(String[] args) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        var output = new PrintStream(System.out, true, UTF_8);
        var rng = new Random();
        int seat = 0;
        for (String line; (line = input.readLine()) != null; ) {
            var message = new Json(line);
            String type = message.get("type").string();
            if (type.equals("start")) {
                seat = (int) message.get("seat").number();
                // Seeded, so that a game can be repeated.
                rng.setSeed((long) message.get("bot_seed").number());
                output.println("{\"ready\":true}");
            } else if (type.equals("decide")) {
                List<Json> legal = message.get("legal").items();
                if (legal.isEmpty()) legal.add(message.get("example"));
                Json action = choose(message.get("view"), legal, seat, rng);
                output.println("{\"id\":" + message.get("id") + ",\"action\":" + action + "}");
            }
        }
    }
}

// `hegemon new` puts a JSON reader here.
