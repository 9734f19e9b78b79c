// Why is there no full collection after System.gc()? With this flag it is a young pause and a marking cycle.
// @flags -XX:+UseG1GC -Xms64m -Xmx64m -XX:+ExplicitGCInvokesConcurrent
// @no-log Pause Full
// @says explicit {call} ExplicitGCInvokesConcurrent Remark
// @never full-collection
public class G1AskedForCycle {
    public static void main(String[] args) {
        System.gc(); // site call
        System.out.println(new StringBuilder("done"));
    }
}
