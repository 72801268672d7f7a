import com.google.gson.JsonParser;
import java.io.InputStreamReader;

public class Main {
    public static void main(String[] arguments) {
        var question = JsonParser.parseReader(new InputStreamReader(System.in)).getAsJsonObject();
        System.out.println("{\"n\":" + (question.get("n").getAsInt() + 1) + "}");
    }
}
