// MaxTenuringThreshold is 15 and the survivor space has room, so why is the table in old so soon? Parallel moves the threshold by cost.
// @flags -XX:+UseParallelGC -Xms96m -Xmx96m -Xmn32m
// @says adaptive-age {table} InitialTenuringThreshold cost model
// @never dynamic-age
// @never half-of-eden
public class ParallelLowersAge {
    static Object table, scratch;

    public static void main(String[] args) {
        table = new long[20_000]; // site table
        for (int i = 0; i < 400_000; i++) scratch = new byte[1000];
        System.out.println(table != null);
    }
}
