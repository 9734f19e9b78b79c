// A report needs more memory with every row that it reads, so does it leak?
// No: one method gathers the rows in a local, sums them and returns.
// @flags -Xms64m -Xmx64m
// @says rows released
// @never growing
import java.util.ArrayList;
import java.util.List;

public class JobGathersRows {
    static long[] read(int number) {
        long[] row = new long[50];
        row[0] = ("row " + number).repeat(100).length();
        return row;
    }

    static long report(int count) {
        List<long[]> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) rows.add(read(i));
        long sum = 0;
        for (long[] row : rows) sum += row[0];
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(report(40_000));
    }
}
