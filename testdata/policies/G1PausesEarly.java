// Eden is not full, so why a pause? All of it survives, and one more region of it would leave too few to copy into.
// @flags -XX:+UseG1GC -Xms64m -Xmx64m -Xmn24m
// @says preventive {kept} G1UsePreventiveGC
// @says eden-full {kept} -Xmn
// @never periodic
// @never adaptive-size
// @never ergonomics
// @jdk 17
import java.util.*;

public class G1PausesEarly {
    public static void main(String[] args) {
        List<byte[]> kept = new ArrayList<>();
        for (int i = 0; i < 52_000; i++) kept.add(new byte[1000]); // site kept
        System.out.println(kept.size());
    }
}
