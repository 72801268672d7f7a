// house:perfect. Each file or folder in bots/ is a house bot, in any language.
import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (in.hasNextInt()) System.out.println(Math.max(in.nextInt() % 4, 1));
    }
}
