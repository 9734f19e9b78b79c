// A pool of canonical tokens in a WeakHashMap. Nothing else keeps a token, so why does none ever go?
// Each is its own entry's value, which the map holds strongly.
// @flags -Xms64m -Xmx64m
// @says weak-key-pinned WeakHashMap Token
import java.util.Map;
import java.util.WeakHashMap;

public class KeyIsItsValue {
    record Token(long high, long low) {}

    static final Map<Token, Token> canonical = new WeakHashMap<>();

    public static void main(String[] args) {
        for (int i = 0; i < 100_000; i++) {
            canonical.computeIfAbsent(new Token(i, 31L * i), token -> token);
        }
        System.gc();
        System.out.println(canonical.size());
    }
}
