// A little room is left, so why an error? Full collections take nearly all the time and free next to nothing.
// @flags -XX:+UseParallelGC -XX:ParallelGCThreads=1 -Xms8m -Xmx8m
// @says out-of-memory overhead GCTimeLimit GCHeapFreeLimit ParallelGivesUp.head
public class ParallelGivesUp {
    record Link(Link next) {}

    static Link head;
    static Object scratch;

    public static void main(String[] args) {
        try {
            while (true) {
                head = new Link(head);
                scratch = new byte[100];
            }
        } catch (OutOfMemoryError e) {
            head = null;
            System.out.println(e.getMessage());
        }
    }
}
