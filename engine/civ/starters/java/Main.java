// A CIV bot. Its play is all in `choose`. It needs only a JDK: java Main.java

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public class Main {
    /** Returns one of {@code legal}. What you print to System.err goes to your log. */
    static Json choose(Json view, List<Json> legal, int seat, Random rng) {
        Json area = view.get("players").items().get(seat).get("area");

        // Build the largest domain, with chance deciding between equals.
        Json best = null;
        double bestValue = -1;
        for (Json action : legal) {
            String[] words = action.string().split(" ");
            if (!words[0].equals("play")) continue;
            double value = area.get(words[1]).number() + rng.nextDouble();
            if (value > bestValue) {
                best = action;
                bestValue = value;
            }
        }
        if (best != null) return best;

        // Start here: this bot never uses an effect. Try "holy_book" whenever it is legal.
        return legal.get(0); // "end", whenever the turn may end
    }

    // `hegemon new` puts the protocol here.
