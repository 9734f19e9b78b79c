import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.*;
import static java.nio.file.StandardOpenOption.*;

/** The edges of java.io and of the default file system, with their messages. */
public class FileEdges {
    static Path dir;

    static void show(String what, Callable<Object> step) {
        Object result;
        try {
            result = step.call();
        } catch (Throwable e) {
            result = e;
        }
        System.out.println(what + ": " + String.valueOf(result).replace(dir.toString(), "DIR"));
    }

    static File file(String name) { return new File(dir + "/" + name); }
    static Path path(String name) { return dir.resolve(name); }

    public static void main(String[] args) throws Exception {
        dir = Files.createTempDirectory("edges").toRealPath();
        Files.writeString(path("ten"), "0123456789");
        Files.createDirectories(path("a/b"));
        Files.createSymbolicLink(path("link"), Path.of("a/b"));
        Files.createSymbolicLink(path("loop"), Path.of("loop"));
        Files.createSymbolicLink(path("dangling"), Path.of("nowhere"));
        streams();
        files();
        paths();
        channels();
        try (var all = Files.walk(dir)) {
            for (Path p : all.sorted(Comparator.reverseOrder()).toList()) Files.delete(p);
        }
    }

    static void streams() throws Exception {
        for (String name : List.of("missing", "a", "ten/x", "loop", "x".repeat(256)))
            show("open", () -> new FileInputStream(file(name)));
        show("create a folder's name", () -> new FileOutputStream(file("a")));
        show("random access to a folder", () -> new RandomAccessFile(file("a"), "r"));
        var in = new FileInputStream(file("ten"));
        show("bounds", () -> in.read(new byte[4], 2, 3));
        show("overflowing bounds", () -> in.read(new byte[4], 2, Integer.MAX_VALUE));
        show("null", () -> in.read(null, 0, 1));
        show("skip before the start", () -> in.skip(-1));
        show("skip past the end", () -> in.skip(20) + " " + in.available() + " " + in.read());
        show("write to an input", () -> { new FileOutputStream(in.getFD()).write(1); return "written"; });
        in.close();
        show("read when closed", () -> in.read());
        show("read nothing when closed", () -> in.read(new byte[0]));
        show("available when closed", () -> in.available());
        show("sync when closed", () -> { in.getFD().sync(); return "synced"; });
        show("full device", () -> { try (var out = new FileOutputStream("/dev/full")) { out.write(1); } return "written"; });
        show("large", () -> {
            byte[] data = new byte[1_000_003], back = new byte[data.length + 9];
            new Random(1).nextBytes(data);
            try (var out = new FileOutputStream(file("large"))) { out.write(data); }
            try (var again = new FileInputStream(file("large"))) {
                return again.read(back, 2, data.length + 7) + " " + Arrays.equals(data, 0, data.length, back, 2, data.length + 2);
            }
        });
        try (var f = new RandomAccessFile(file("random"), "rwd")) {
            show("shrink", () -> { f.writeLong(7); f.setLength(3); return f.getFilePointer() + " " + f.length(); });
            show("grow", () -> { f.setLength(30); return f.getFilePointer() + " " + f.length(); });
            show("negative length", () -> { f.setLength(-1); return "set"; });
        }
    }

    static void files() {
        for (String name : List.of("link/..", "link/no/../x", "dangling", "ten/x/..", "no/./such/../../ten", "loop/x", "x".repeat(256) + "/y"))
            show("canonical", () -> file(name).getCanonicalPath());
        show("create twice", () -> file("new").createNewFile() + " " + file("new").createNewFile());
        show("create in nothing", () -> file("no/new").createNewFile());
        show("list", () -> Arrays.toString(file("a").list()) + " " + file("ten").list() + " " + file("a/b").list().length);
        show("delete", () -> file("a").delete() + " " + file("no").delete() + " " + file("dangling").exists());
        show("time", () -> file("new").setLastModified(1_234_567_891L) + " " + file("new").lastModified() + " " + file("no").lastModified());
        show("permissions", () -> {
            Files.setPosixFilePermissions(path("new"), PosixFilePermissions.fromString("rw-rw-rw-"));
            file("new").setReadOnly();
            file("new").setExecutable(true, false);
            file("new").setReadable(false);
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(path("new")));
        });
        show("name outside ASCII", () -> file("\u4e2d \ud83d\ude00").mkdir() + " " + List.of(file("").list()).contains("\u4e2d \ud83d\ude00"));
        show("space", () -> (file("ten").getTotalSpace() == Files.getFileStore(dir).getTotalSpace()) + " " + file("no").getUsableSpace());
    }

    static void paths() {
        show("real path", () -> path("link/../b").toRealPath());
        show("real path of a loop", () -> path("loop").toRealPath());
        show("real path through a file", () -> path("ten/..").toRealPath());
        show("read a plain file as a link", () -> Files.readSymbolicLink(path("ten")));
        show("list a file", () -> Files.newDirectoryStream(path("ten")));
        show("delete a full folder", () -> Files.deleteIfExists(path("a")));
        show("move into itself", () -> Files.move(path("a"), path("a/b/c")));
        show("read a folder", () -> Files.readAllBytes(path("a")));
        show("hard link", () -> Files.getAttribute(Files.createLink(path("hard"), path("ten")), "unix:nlink"));
        show("nanoseconds", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(path("large"), FileTime.from(1_000_000_123_456_789L, TimeUnit.NANOSECONDS))));
        show("copy", () -> Files.mismatch(path("large"), Files.copy(path("large"), path("copy"), StandardCopyOption.COPY_ATTRIBUTES)));
        show("time of a link", () -> {
            Files.getFileAttributeView(path("loop"), BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS).setTimes(FileTime.fromMillis(5000), null, null);
            return Files.getLastModifiedTime(path("loop"), LinkOption.NOFOLLOW_LINKS);
        });
        var names = dir.getFileSystem().getUserPrincipalLookupService();
        show("owner", () -> Files.getOwner(Files.setOwner(path("ten"), Files.getOwner(dir))).equals(Files.getOwner(dir)));
        show("root", () -> names.lookupPrincipalByName("root") + " " + names.lookupPrincipalByGroupName("root"));
        show("nobody", () -> names.lookupPrincipalByName("no such user"));
        show("relative to a folder", () -> {
            try (var s = (SecureDirectoryStream<Path>) Files.newDirectoryStream(dir); var a = s.newDirectoryStream(Path.of("a"))) {
                s.move(Path.of("hard"), a, Path.of("moved"));
                long size = a.getFileAttributeView(Path.of("moved"), BasicFileAttributeView.class).readAttributes().size();
                a.deleteFile(Path.of("moved"));
                return size;
            }
        });
        show("watch", () -> {
            try (var service = dir.getFileSystem().newWatchService()) {
                path("a").register(service, StandardWatchEventKinds.ENTRY_CREATE);
                Files.createFile(path("a/seen"));
                return service.take().pollEvents().get(0).context();
            }
        });
    }

    static void channels() throws Exception {
        try (var c = FileChannel.open(path("channel"), CREATE, READ, WRITE); var ten = FileChannel.open(path("ten"))) {
            show("gather", () -> c.write(new ByteBuffer[] {ByteBuffer.wrap("ab".getBytes()), ByteBuffer.allocate(0), ByteBuffer.wrap("cde".getBytes())}));
            show("scatter", () -> c.position(1).read(new ByteBuffer[] {ByteBuffer.allocate(3), ByteBuffer.allocateDirect(3)}) + " " + c.read(ByteBuffer.allocate(1)));
            show("transfer", () -> ten.transferTo(7, 9, c) + " " + c.transferFrom(ten, 8, 4) + " " + Files.readString(path("channel")));
            show("transfer to a pipe", () -> {
                Pipe pipe = Pipe.open();
                return ten.transferTo(2, 5, pipe.sink()) + " " + pipe.source().read(ByteBuffer.allocate(9));
            });
            show("transfer to an appender", () -> {
                try (var log = FileChannel.open(path("channel"), APPEND)) { return ten.transferTo(0, 2, log) + " " + log.size(); }
            });
            show("map", () -> {
                c.map(FileChannel.MapMode.READ_WRITE, 1, 2).put((byte) 'X').clear();
                c.map(FileChannel.MapMode.PRIVATE, 0, 2).load().put((byte) 'Y');
                c.map(FileChannel.MapMode.READ_WRITE, 0, 2).force();
                return Files.readString(path("channel"));
            });
            show("lock", () -> { try (var lock = c.lock()) { return c.tryLock(0, 1, true); } });
            show("truncate", () -> { c.truncate(2).force(true); return c.size() + " " + c.position(); });
            show("mapped, then cut short", () -> {
                MappedByteBuffer map = c.map(FileChannel.MapMode.READ_WRITE, 0, 200_000);
                c.truncate(0);
                try {
                    byte b = map.get(150_000);
                    Thread.sleep(1); // HotSpot may throw a little later
                    return b;
                } catch (InternalError e) {
                    return e.getClass();
                }
            });
        }
    }
}
