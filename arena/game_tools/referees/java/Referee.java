// Players take 1 to 3 stones, and the last stone wins. Change this into your own game.
import com.google.gson.*;
import java.util.*;

public class Referee {
    static final Scanner IN = new Scanner(System.in);

    public static void main(String[] args) {
        JsonObject start = hear();
        // Take all chance from this.
        Random random = new Random(start.get("seed").getAsString().hashCode());
        int stones = start.getAsJsonObject("options").get("stones").getAsInt() + random.nextInt(4);

        for (int seat = 0; ; seat = 1 - seat) {
            Map<String, Object> ask = Map.of("text", stones + "\n", "lines", 1);
            say(Map.of("ask", Map.of(seat, ask), "picture", picture(stones)));

            // A bot that has crashed or is late gives "fault" in place of "text".
            JsonObject answer = hear().getAsJsonObject("answers").getAsJsonObject("" + seat);
            String text = answer.has("text") ? answer.get("text").getAsString().strip() : "";
            if (!text.matches("[1-3]") || Integer.parseInt(text) > stones) {
                var faults = Map.of(seat, "take 1 to 3 of the stones that are left");
                say(Map.of("faults", faults, "scores", List.of(seat, 1 - seat)));
                return;
            }
            stones -= Integer.parseInt(text);
            if (stones == 0) {
                say(Map.of("scores", List.of(1 - seat, seat), "picture", picture(0)));
                return;
            }
        }
    }

    static String picture(int stones) {
        String svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 50'>";
        for (int at = 0; at < stones; at++) {
            int x = at % 10 * 10 + 5, y = at / 10 * 10 + 5;
            svg += "<circle r='4' fill='peru' cx='" + x + "' cy='" + y + "'/>";
        }
        return svg + "</svg>";
    }

    static JsonObject hear() {
        return JsonParser.parseString(IN.nextLine()).getAsJsonObject();
    }

    /** Only messages may go to stdout. Use System.err for anything else. */
    static void say(Map<String, Object> message) {
        System.out.println(new Gson().toJson(message));
    }
}
