// A bot for any game. Its play is all in `choose`.
// It needs Gson (on Debian and Ubuntu, libgoogle-gson-java):
// java -cp /usr/share/java/gson.jar Main.java

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Random;

public class Main {
    // Returns an action. What you print to System.err goes to your log.
    // If the game has too many actions to list, `legal` holds one example. You may make your own.
    static JsonElement choose(JsonObject view, JsonArray legal, int seat, Random rng) {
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
            JsonObject message = JsonParser.parseString(line).getAsJsonObject();
            String type = message.get("type").getAsString();
            if (type.equals("start")) {
                seat = message.get("seat").getAsInt();
                rng.setSeed(message.get("bot_seed").getAsLong()); // so that a game can be repeated
                output.println("{\"ready\":true}");
            } else if (type.equals("decide")) {
                var legal = new JsonArray();
                if (message.get("legal").isJsonNull()) legal.add(message.get("example"));
                else legal = message.getAsJsonArray("legal");
                var answer = new JsonObject();
                answer.add("id", message.get("id"));
                answer.add("action", choose(message.getAsJsonObject("view"), legal, seat, rng));
                output.println(answer);
            }
        }
    }
}
