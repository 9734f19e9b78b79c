// A thousand different readings and ten different masks: why do they take 12 MB?
// Only small values are boxed to a shared object, and each mask is built anew.
// @flags -Xms64m -Xmx64m
// @says duplicates {box} 399,000 Long 9351K SameNumbers.readings
// @says duplicates {mask} 29,990 int[] SameNumbers.masks
// @never oversized
// @tags core
public class SameNumbers {
    static final Long[] readings = new Long[400_000];
    static final int[][] masks = new int[30_000][];

    public static void main(String[] args) {
        for (int i = 0; i < readings.length; i++) readings[i] = 1000L + i % 1000; // site box
        for (int i = 0; i < masks.length; i++) {
            masks[i] = new int[60]; // site mask
            for (int bit = 0; bit < 60; bit++) masks[i][bit] = i % 10 + bit;
        }
        System.out.println(readings[1234] + masks[15][3]);
    }
}
