// sqlite-jdbc with the library that it unpacks: a database on disk, two threads, an aggregate in Java, a hook and an error.
// @flags -Xmx64m
// @maven org.xerial:sqlite-jdbc:3.49.1.0
import java.sql.*;
import java.util.concurrent.atomic.AtomicInteger;
import org.sqlite.*;

public class SqliteJdbc {
    static class Longest extends Function.Aggregate {
        String best = "";

        protected void xStep() throws SQLException {
            if (value_text(0).length() > best.length()) best = value_text(0);
        }

        protected void xFinal() throws SQLException {
            result(best);
        }
    }

    static void insert(Connection db, int from) {
        try (PreparedStatement insert = db.prepareStatement("insert into t values (?, ?, ?, ?)")) {
            for (int i = from; i < 10_000; i += 2) {
                insert.setInt(1, i);
                insert.setString(2, "名😀" + i * 7L);
                insert.setDouble(3, i / 4.0);
                insert.setBytes(4, new byte[i % 1000]);
                insert.executeUpdate();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        try (Connection db = DriverManager.getConnection("jdbc:sqlite:rows.db")) {
            AtomicInteger changes = new AtomicInteger();
            db.unwrap(SQLiteConnection.class).addUpdateListener((type, database, table, row) -> changes.incrementAndGet());
            db.createStatement().execute("create table t (id integer primary key, name text, share real, data blob)");
            db.setAutoCommit(false);
            Thread odd = new Thread(() -> insert(db, 1));
            odd.start();
            insert(db, 0);
            odd.join();
            db.commit();
            System.out.println(changes);
        }
        try (Connection db = DriverManager.getConnection("jdbc:sqlite:rows.db")) {
            Function.create(db, "longest", new Longest());
            ResultSet row = db.createStatement().executeQuery("select longest(name), sum(share), max(data) from t");
            System.out.println(row.getString(1) + " " + row.getDouble(2) + " " + row.getBytes(3).length);
            db.createStatement().execute("insert into t (id) values (1)");
        } catch (SQLiteException e) {
            System.out.println(e.getResultCode().name());
        }
    }
}
