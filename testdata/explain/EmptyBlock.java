// The array's block has ended, so why does System.gc() keep it? The variable is last in its block, so javac
// does not even record its name, but its slot is still a root.
// @flags -Xms64m -Xmx64m
// @says stale-local {array} "slot 1" {call}
// @tags core
public class EmptyBlock {
    public static void main(String[] args) {
        {
            byte[] placeholder = new byte[8 << 20]; // site array
        }
        System.gc(); // site call
        System.out.println("collected");
    }
}
