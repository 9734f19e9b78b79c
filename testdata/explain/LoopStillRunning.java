// Only a nameless iterator holds the list, and only an unused variable the array. Are they stale?
// No. The loop still needs its iterator, and the variable is in scope.
// @flags -Xms64m -Xmx64m
// @says explicit {call}
// @never stale-local
// @tags core
import java.util.List;

public class LoopStillRunning {
    public static void main(String[] args) {
        byte[] unused = new byte[4 << 20];
        long total = 0;
        for (byte[] page : List.of(new byte[4 << 20], new byte[4 << 20], new byte[4 << 20])) {
            System.gc(); // site call
            total += page.length;
        }
        System.out.println(total);
    }
}
