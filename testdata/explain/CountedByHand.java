// Every object of step() is known, so the tallies can be checked to the byte: 200,000 links and as many arrays,
// of which every hundredth stays, and 40 large arrays, of which two stay.
// @flags -Xms12m -Xmx12m -Xmn3m -XX:MaxTenuringThreshold=3
// @says eden-full
// @says survivor-overflow {large}
// @never nepotism
// @tags core generational
public class CountedByHand {
    static class Link {
        Link next;
        long[] values;
    }

    static Link kept, last;
    static byte[][] blocks = new byte[2][];

    static void step(int i) {
        Link link = last = new Link();
        link.values = new long[10];
        if (i % 100 == 99) {
            link.next = kept;
            kept = link;
        }
        if (i % 5000 == 0) blocks[i / 5000 % 2] = new byte[400_000]; // site large
    }

    public static void main(String[] args) {
        for (int i = 0; i < 200_000; i++) step(i);
        System.out.println(kept == last);
    }
}
