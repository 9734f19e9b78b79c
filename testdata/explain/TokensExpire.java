// Every login adds a token under a new key, so is the map a leak?
// No: a sweep removes the expired tokens, and the map moves between two sizes.
// @flags -Xms64m -Xmx64m
// @says TokensExpire.tokens
// @never growing
// @never out-of-memory
// @never oversized
// @never duplicates
// @never stale-local
// @never weak-key-pinned
// @never premature-promotion
// @never nepotism
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class TokensExpire {
    record Token(int expires, byte[] claims) {}

    static final Map<Integer, Token> tokens = new ConcurrentHashMap<>();
    static byte[] page;

    public static void main(String[] args) {
        for (int tick = 1; tick < 42_000; tick++) {
            int now = tick;
            tokens.put(now, new Token(now + 8000, new byte[500]));
            page = new byte[6000];
            if (now % 2000 == 0) tokens.values().removeIf(t -> t.expires() < now);
        }
        System.out.println(tokens.size());
    }
}
