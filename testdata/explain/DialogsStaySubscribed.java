// Every dialog is closed and unsubscribes, so why does the heap fill with dialogs?
// Each evaluation of this::repaint is a new object, so remove() never finds the listener that was added.
// @flags -Xms64m -Xmx64m
// @says growing Theme.listeners {pixels}
// @says growing {subscribe}
// @never growing {frame}
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

public class DialogsStaySubscribed {
    static class Theme {
        final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    }

    static class Dialog {
        final int[] pixels = new int[1000]; // site pixels

        void open() {
            theme.listeners.add(this::repaint); // site subscribe
        }

        void close() {
            theme.listeners.remove((Runnable) this::repaint);
        }

        void repaint() {
            pixels[0]++;
        }
    }

    static final Theme theme = new Theme();
    static byte[] frame;

    public static void main(String[] args) {
        for (int i = 0; i < 3000; i++) {
            Dialog dialog = new Dialog();
            dialog.open();
            frame = new byte[40_000]; // site frame
            dialog.close();
        }
        System.out.println(theme.listeners.size());
    }
}
