// The text's array has not grown for a third of the run, so is it flat? No: what is written in it keeps growing.
// @flags -Xmx256m
// @says growing GrowingBuilder.journal
// @never keeps taking GrowingBuilder.banner
public class GrowingBuilder {
    static final StringBuilder journal = new StringBuilder(), banner = new StringBuilder();
    static volatile Object scratch;

    public static void main(String[] args) {
        String line = "x".repeat(1000);
        for (int i = 0; i < 30_000; i++) {
            scratch = new byte[10_000];
            journal.append(line);
            if (i < 18_000) banner.append(line, 0, 500);
        }
        System.out.println(journal.length() + banner.length());
    }
}
