// A CIV bot. Its play is all in `choose`.
// It needs Gson (on Debian and Ubuntu, libgoogle-gson-java):
// java -cp /usr/share/java/gson.jar Main.java

import static java.util.Comparator.comparing;

import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

public class Main {
    /** A part of what a seat is shown. Add the protocol's other keys as you need them. */
    record View(List<String> hand, List<Player> players) {}

    record Player(Map<String, Integer> area) {}

    /** Returns one of {@code legal}. What you print to System.err goes to your log. */
    static String choose(View view, List<String> legal, int seat, Random rng) {
        Map<String, Integer> area = view.players().get(seat).area();

        // Build the largest domain, with chance deciding between equals.
        List<String> plays = new ArrayList<>(legal);
        plays.removeIf(action -> !action.startsWith("play "));
        if (!plays.isEmpty()) {
            Collections.shuffle(plays, rng);
            return Collections.max(plays, comparing(play -> area.get(play.split(" ")[1])));
        }

        // Start here: this bot never uses an effect. Try "holy_book" whenever it is legal.
        return legal.get(0); // "end", whenever the turn may end
    }

    // The protocol: one JSON object a line, in and out.
    record Message(String type, int seat, long bot_seed, int id, View view, List<String> legal) {}

    public static void main(String[] args) throws IOException {
        var gson = new Gson();
        var input = new BufferedReader(new InputStreamReader(System.in));
        var rng = new Random();
        int seat = 0;
        for (String line; (line = input.readLine()) != null; ) {
            Message message = gson.fromJson(line, Message.class);
            if (message.type().equals("start")) {
                seat = message.seat();
                rng.setSeed(message.bot_seed()); // so that a game can be repeated
                System.out.println(gson.toJson(Map.of("ready", true)));
            } else if (message.type().equals("decide")) {
                String action = choose(message.view(), message.legal(), seat, rng);
                System.out.println(gson.toJson(Map.of("id", message.id(), "action", action)));
            }
        }
    }
}
