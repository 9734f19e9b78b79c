// @flags -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8
import java.io.*;
import java.util.*;
import java.util.concurrent.Callable;

/** java.io on Windows: names, attributes, streams and their errors. */
public class OldFiles {
    static String here;

    static void show(String what, Callable<Object> call) {
        Object result;
        try {
            result = call.call();
        } catch (Exception e) {
            result = e.getClass().getName(); // the text is in the user's language
        }
        System.out.println(what + ": " + String.valueOf(result).replace(here, "."));
    }

    static File write(File file, String text, boolean append) throws IOException {
        try (var out = new FileOutputStream(file, append)) {
            out.write(text.getBytes("UTF-8"));
        }
        return file;
    }

    static String read(File file) throws IOException {
        try (var in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), "UTF-8");
        }
    }

    public static void main(String[] args) throws Exception {
        here = new File(".").getCanonicalPath();
        File folder = new File("My 文件"), file = new File(folder, "Note 一.txt"), other = new File(folder, "other");
        show("mkdir", () -> folder.mkdir() + " " + folder.mkdir());
        show("create", () -> file.createNewFile() + " " + file.createNewFile() + " " + folder.createNewFile());
        show("create in nothing", () -> new File("no\\where").createNewFile());
        show("append", () -> read(write(write(file, "one", false), " two", true)));
        show("replace", () -> read(write(file, "three", false)) + " " + file.length());
        show("kinds", () -> file.isFile() + " " + file.isDirectory() + " " + folder.isDirectory() + " " + file.isHidden() + " " + other.exists());
        show("list", () -> Arrays.toString(folder.list()) + " " + file.list() + " " + other.list());
        for (String name : List.of("MY 文件\\note 一.TXT", "my 文件/../my 文件/./New/../NEW2", "my 文件\\", "a*b", "a?", "a\\...\\b", "a.\\b", "a.")) {
            show("canonical " + name, () -> new File(name).getCanonicalPath());
        }
        show("canonical root", () -> new File("c:/").getCanonicalPath() + " " + new File("c:/WINDOWS").getCanonicalFile().getName().equalsIgnoreCase("windows"));
        show("on the drive", () -> new File(here.substring(0, 2) + "x").getAbsolutePath());
        show("on no drive", () -> new File("q:x").getAbsolutePath());
        show("roots", () -> Arrays.asList(File.listRoots()).contains(new File("C:\\")));
        show("devices", () -> new File("NUL").exists() + " " + new File("con").isFile() + " " + new File("NUL").createNewFile());
        show("null device", () -> read(write(new File("NUL"), "lost", false)).isEmpty());
        show("time", () -> file.setLastModified(1234567890123L) + " " + file.lastModified() + " " + other.lastModified() + " " + other.setLastModified(1));
        show("folder's time", () -> folder.setLastModified(1000000000000L) + " " + folder.lastModified());
        show("read only", () -> file.setReadOnly() + " " + file.canWrite() + " " + file.canRead() + " " + file.canExecute() + " " + folder.setReadOnly());
        show("writable", () -> file.setWritable(true) + " " + file.canWrite() + " " + file.setReadable(false) + " " + file.setExecutable(true));
        show("space", () -> folder.getTotalSpace() >= folder.getFreeSpace() && folder.getTotalSpace() >= folder.getUsableSpace() && folder.getUsableSpace() > 0);
        show("rename", () -> file.renameTo(other) + " " + file.exists() + " " + other.renameTo(file));
        show("rename onto a file", () -> file.renameTo(write(other, "", false)));
        try (var in = new FileInputStream(file)) {
            show("delete while open", file::delete);
            show("skip", () -> in.available() + " " + in.skip(2) + " " + in.read() + " " + in.skip(9) + " " + in.available() + " " + in.read());
            show("skip before the start", () -> in.skip(-99));
            show("sync for reading", () -> { in.getFD().sync(); return in.getFD().valid(); });
            in.close();
            show("closed", in::read);
        }
        try (var random = new RandomAccessFile(other, "rwd")) {
            random.writeLong(7);
            random.seek(100);
            random.write(1);
            show("random", () -> random.length() + " " + random.getFilePointer());
            random.setLength(8);
            show("cut", () -> random.length() + " " + random.getFilePointer() + " " + random.read());
            random.seek(0);
            random.setLength(20);
            show("grown", () -> random.length() + " " + random.readLong());
        }
        for (int size : new int[] {300_000, 9_000_000}) {
            show("large", () -> read(write(other, "x".repeat(size), false)).length());
        }
        for (String name : List.of("missing", "no\\where", "My 文件", "a|b", "")) {
            show("open " + name, () -> read(new File(name)));
        }
        File deep = new File(folder, ("d".repeat(100) + "\\").repeat(4));
        show("long", () -> deep.mkdirs() + " " + read(write(new File(deep, "f"), "far", false)) + " " + Arrays.toString(deep.list()) + " " + deep.getCanonicalPath().length() / 400);
        show("temporary", () -> File.createTempFile("abc", null, folder).delete());
        show("delete", () -> file.delete() + " " + file.delete() + " " + folder.delete());
        for (File f = new File(deep, "f"); f.delete(); f = f.getParentFile()) {}
    }
}
