// The program keeps one array, smaller than half a survivor space. Why is it promoted at age 1?
// It is not alone: the JDK's start-up objects have the same age and take the total over the desired 2 MB.
// @flags -Xms80m -Xmx80m -Xmn40m
// @log GC\(0\) Desired survivor size 2097152 bytes, new threshold 1 \(
// @log GC\(0\) Tenured: 0K\(\d+K\)->0K
// @log GC\(1\) DefNew: .*From: [23]\d{3}K\(4096K\)->\d{1,2}K
// @says dynamic-age {lone} start-up
// @never max-age {lone}
// @never survivor-overflow {lone}
// @tags core generational
public class LoneArray {
    static byte[] lone, scratch;

    public static void main(String[] args) {
        lone = new byte[2000 * 1024]; // site lone
        for (int i = 0; i < 3; i++) {
            scratch = new byte[18 << 20];
            scratch = null;
        }
        System.out.println(lone.length / 1024);
    }
}
