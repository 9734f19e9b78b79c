// Nothing is left when the import ends, so why does it need more heap for a longer file?
// The session tracks each saved row until it is closed; the import should clear it after each flush.
// @flags -Xms64m -Xmx64m
// @says growing Session.managed {snapshot}
// @never growing Session.pending
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

public class ImportKeepsEntities {
    record Row(int id, String name) {}

    static class Session implements AutoCloseable {
        final Map<Row, long[]> managed = new IdentityHashMap<>();
        final List<byte[]> pending = new ArrayList<>();

        void save(Row row) {
            managed.put(row, new long[50]); // site snapshot
            pending.add(new byte[6000]);
            if (pending.size() == 50) pending.clear();
        }

        @Override
        public void close() {
            managed.clear();
        }
    }

    static void load(int rows) {
        try (Session session = new Session()) {
            for (int i = 0; i < rows; i++) session.save(new Row(i, "row " + i));
        }
    }

    public static void main(String[] args) {
        load(30_000);
        System.out.println("imported");
    }
}
