// Nothing is ever evicted from the template cache, so is it a leak?
// No: there are 3000 templates, and ever fewer requests meet one that has not been compiled.
// @flags -Xms64m -Xmx64m
// @says TemplatesWarmUp.compiled
// @never growing
// @never out-of-memory
// @never oversized
// @never duplicates
// @never stale-local
// @never weak-key-pinned
// @never premature-promotion
// @never nepotism
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

public class TemplatesWarmUp {
    static final Map<Integer, int[]> compiled = new HashMap<>();
    static byte[] page;

    public static void main(String[] args) {
        Random random = new Random(7);
        for (int i = 0; i < 8000; i++) {
            int[] code = compiled.computeIfAbsent(random.nextInt(3000), n -> new int[700]);
            page = new byte[code.length * 30];
        }
        System.out.println(compiled.size());
    }
}
