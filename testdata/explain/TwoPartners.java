// Both variables are null, so why does reference counting not free the two objects?
// Each holds the other, so neither count reaches zero.
// @flags -Xms32m -Xmx32m
// @tenure -XX:Collector=refcount -XX:-CollectCycles
// @says cycle-leak {first} {second} partner "count 1"
// @says explicit
public class TwoPartners {
    TwoPartners partner;

    public static void main(String[] args) {
        TwoPartners a = new TwoPartners(); // site first
        TwoPartners b = new TwoPartners(); // site second
        a.partner = b;
        b.partner = a;
        System.gc(); // counts their references
        a = b = null;
        System.gc();
        System.out.println("collected");
    }
}
