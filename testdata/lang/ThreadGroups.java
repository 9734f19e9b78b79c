// The threads that the VM starts are each in their group once, with HotSpot's priorities.
import java.util.*;

public class ThreadGroups {
    public static void main(String[] args) {
        ThreadGroup main = Thread.currentThread().getThreadGroup();
        System.out.println("main has " + main.activeCount());
        Thread[] found = new Thread[64];
        List<Thread> all = Arrays.asList(found).subList(0, main.getParent().enumerate(found));
        System.out.println("each once: " + (new HashSet<>(all).size() == all.size()));
        for (Thread thread : all) {
            if (thread.getName().equals("Signal Dispatcher") && thread.getPriority() != 9) System.out.println(thread);
        }
    }
}
