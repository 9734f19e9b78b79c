// The agent allocates fifty times as much as the program, whose leak is steady all the same.
// @agent
// @flags -Xms128m -Xmx128m -Xmn4m
// @says growing AfterBusyAgent.answers {answer}
import java.util.*;

public class AfterBusyAgent {
    static final Map<Integer, byte[]> answers = new HashMap<>();
    static volatile byte[] work;

    public static void premain(String options) {
        for (int i = 0; i < 1_000_000; i++) work = new byte[1000];
    }

    public static void main(String[] args) {
        for (int request = 0; request < 1000; request++) {
            work = new byte[12_000];
            answers.put(request, new byte[8000]); // site answer
        }
        System.out.println(answers.size());
    }
}
