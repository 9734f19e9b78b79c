// Pairs that hold each other, under reference counting with no backup trace: do they leak?
// No. One link is cleared before a pair is dropped, and the one whole ring is still in use.
// @flags -Xms16m -Xmx16m
// @tenure -XX:Collector=refcount -XX:-CollectCycles
// @says heap-full {load}
// @never cycle-leak
public class PartnersLetGo {
    final byte[] load = new byte[16 * 1024]; // site load
    PartnersLetGo partner;

    static PartnersLetGo pair() {
        PartnersLetGo a = new PartnersLetGo();
        a.partner = new PartnersLetGo();
        a.partner.partner = a;
        return a;
    }

    public static void main(String[] args) {
        PartnersLetGo kept = pair();
        for (int i = 0; i < 2000; i++) {
            PartnersLetGo a = pair();
            a.partner.partner = null;
        }
        System.out.println(kept.partner.partner == kept);
    }
}
