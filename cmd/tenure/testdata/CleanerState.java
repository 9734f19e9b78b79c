/** Prints the state of the thread that loading this class has started. */
public class CleanerState {
    public static void main(String[] args) {
        Thread[] threads = new Thread[20];
        Thread.currentThread().getThreadGroup().getParent().enumerate(threads);
        for (Thread t : threads) {
            if (t != null && t.getName().equals("Common-Cleaner")) System.out.println(t.getState());
        }
    }
}
