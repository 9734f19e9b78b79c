import static java.nio.file.StandardOpenOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.*;

class Checks extends Check {
    static ByteBuffer bytes(String text) { return ByteBuffer.wrap(text.getBytes()); }

    public static void aTransferAtAPositionLeavesTheChannelsAlone() throws Exception {
        Path path = Files.writeString(folder().resolve("file"), "abcdef");
        try (var file = FileChannel.open(path, READ, WRITE)) {
            ByteBuffer first = ByteBuffer.allocate(2), rest = ByteBuffer.allocate(9);
            file.position(1).write(bytes("XY"), 5);
            equal(List.of(file.read(ByteBuffer.allocate(1), 3), file.read(ByteBuffer.allocate(1), 7)), List.of(1, -1));
            equal(file.read(new ByteBuffer[] {first, rest}), 6L);
            equal(new String(first.array()) + new String(rest.array(), 0, rest.position()), "bcdeXY");
            equal(file.read(ByteBuffer.allocate(1)), -1);
            equal(List.of(file.position(2).truncate(4).size(), file.position()), List.of(4L, 2L));
            file.position(5L << 30).force(true);
            equal(file.position(), 5L << 30);
        }
    }

    public static void twoWritersBothAppend() throws Exception {
        Path path = Files.createFile(folder().resolve("file"));
        try (var one = FileChannel.open(path, APPEND); var other = FileChannel.open(path, APPEND)) {
            one.write(bytes("a"));
            other.write(new ByteBuffer[] {bytes("b"), bytes("c")});
            one.write(bytes("d"));
        }
        equal(Files.readString(path), "abcd");
    }

    public static void aChannelIsCopiedToAnother() throws Exception {
        byte[] data = new byte[100_000];
        new Random(1).nextBytes(data);
        Path folder = folder(), from = Files.write(folder.resolve("from"), data), to = folder.resolve("to");
        try (var in = FileChannel.open(from); var out = FileChannel.open(to, CREATE, WRITE)) {
            equal(in.transferTo(0, 9000, out) + out.transferFrom(in.position(9000), 9000, 1 << 20), 100_000L);
        }
        equal(Files.readAllBytes(to), data);
    }

    public static void aMappingReachesTheFileUnlessItIsPrivate() throws Exception {
        Path path = Files.write(folder().resolve("file"), new byte[80_000]);
        MappedByteBuffer shared;
        try (var file = FileChannel.open(path, READ, WRITE)) {
            shared = file.map(FileChannel.MapMode.READ_WRITE, 70_001, 2); // not at a multiple of 64K
            equal(file.map(FileChannel.MapMode.PRIVATE, 70_001, 2).put(1, (byte) 8).get(1), (byte) 8);
        }
        shared.put(0, (byte) 7);
        shared.load().force();
        equal(Arrays.copyOfRange(Files.readAllBytes(path), 70_000, 70_003), new byte[] {0, 7, 0});
        Object unsafe = field("sun.misc.Unsafe", "theUnsafe");
        unsafe.getClass().getMethod("invokeCleaner", ByteBuffer.class).invoke(unsafe, shared);
    }

    static Object field(String className, String name) throws Exception {
        var field = Class.forName(className).getDeclaredField(name);
        field.setAccessible(true);
        return field.get(null);
    }

    public static void aLockIsKnownByItsFile() throws Exception {
        Path folder = folder(), path = Files.createFile(folder.resolve("file"));
        try (var one = FileChannel.open(path, WRITE); var same = FileChannel.open(path, WRITE); var other = FileChannel.open(folder.resolve("other"), CREATE, WRITE)) {
            FileLock lock = one.lock();
            fails(OverlappingFileLockException.class, same::tryLock);
            that(other.tryLock() != null, "another file is locked too");
            lock.release();
            that(same.tryLock(3, 4, false) != null, "it stays locked");
        }
    }

    public static void anErrorsNumberReachesJava() throws Exception {
        Path folder = folder(), file = Files.createFile(folder.resolve("file"));
        fails(NoSuchFileException.class, () -> Files.size(folder.resolve("missing")));
        fails(NoSuchFileException.class, () -> Files.list(folder.resolve("missing")));
        fails(FileAlreadyExistsException.class, () -> Files.createDirectory(file));
        fails(DirectoryNotEmptyException.class, () -> Files.delete(folder));
        fails(AccessDeniedException.class, () -> Files.readAllBytes(folder));
        try (var open = new FileInputStream(file.toFile())) {
            String reason = fails(FileSystemException.class, () -> Files.delete(file)).getReason();
            that(reason.matches("(?!Unknown).*[^.\\s]"), reason);
        }
    }

    public static void namesOfAnyScriptAndLengthAreListedAndResolved() throws Exception {
        Path deep = Files.createDirectories(folder().toRealPath().resolve("Long Name".repeat(15) + "\\" + "文件夹".repeat(25) + "\\" + "x".repeat(100)));
        List<Path> want = new ArrayList<>();
        for (String name : List.of("a b", "数据.txt", "\uD83D\uDE00", "Z".repeat(255))) want.add(Files.writeString(deep.resolve(name), name));
        try (var names = Files.list(deep)) {
            equal(new HashSet<>(names.toList()), new HashSet<>(want));
        }
        equal(deep.resolve("A B").toRealPath().toString(), want.get(0).toString());
        equal(Files.readString(Files.move(want.get(1), deep.resolve("新"), StandardCopyOption.ATOMIC_MOVE)), "数据.txt");
    }

    public static void aCopyKeepsBytesAndAttributes() throws Exception {
        Path folder = folder(), from = Files.writeString(folder.resolve("from"), "text");
        FileTime time = FileTime.fromMillis(1_234_567_890_123L);
        Path to = Files.copy(Files.setLastModifiedTime(from, time), folder.resolve("to"), StandardCopyOption.COPY_ATTRIBUTES);
        equal(List.of(Files.readString(to), Files.getLastModifiedTime(to)), List.of("text", time));
        equal(List.of(Files.isSameFile(Files.createLink(folder.resolve("link"), from), from), Files.isSameFile(to, from)), List.of(true, false));
        for (boolean readOnly : new boolean[] {true, false})
            equal(Files.isWritable(Files.setAttribute(to, "dos:readonly", readOnly)), !readOnly);
    }

    public static void aFileHasAnOwnerAndAccessRights() throws Exception {
        Path path = Files.createFile(folder().resolve("file"));
        UserPrincipal user = path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(System.getProperty("user.name"));
        var view = Files.getFileAttributeView(path, AclFileAttributeView.class);
        view.setAcl(List.of(AclEntry.newBuilder().setType(AclEntryType.ALLOW).setPrincipal(user).setPermissions(AclEntryPermission.values()).build()));
        that(view.getAcl().stream().anyMatch(e -> e.principal().equals(user) && e.permissions().contains(AclEntryPermission.WRITE_DATA)), view.getAcl());
        that(view.getOwner().getName().contains("\\"), view.getOwner());
        fails(UserPrincipalNotFoundException.class, () -> path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("no such user"));
    }

    public static void aVolumeHasRoom() throws Exception {
        Path folder = folder();
        FileStore store = Files.getFileStore(folder);
        that(0 < store.getUsableSpace() && store.getUsableSpace() <= store.getTotalSpace() && Long.bitCount(store.getBlockSize()) == 1, store);
        List<Path> roots = new ArrayList<>();
        folder.getFileSystem().getRootDirectories().forEach(roots::add);
        that(roots.contains(folder.getRoot()) && !store.type().isEmpty(), roots);
    }

    public static void aWatcherSeesChangesUntilItIsClosed() throws Exception {
        Path folder = folder();
        WatchService watcher = folder.getFileSystem().newWatchService();
        folder.register(watcher, ENTRY_DELETE).cancel();
        folder.register(watcher, ENTRY_CREATE);
        Files.createFile(folder.resolve("新"));
        equal(watcher.poll(20, TimeUnit.SECONDS).pollEvents().get(0).context().toString().length(), 1);
        watcher.close();
        fails(ClosedWatchServiceException.class, watcher::take);
    }

    /** The test ends by closing the VM, whose memory the system has until then. */
    public static void aWatcherIsLeftForTheHaltToEnd() throws Exception {
        Path folder = folder();
        that(folder.register(folder.getFileSystem().newWatchService(), ENTRY_CREATE).isValid(), "it does not watch");
    }

    public static void anAsynchronousChannelCompletes() throws Exception {
        try (var file = AsynchronousFileChannel.open(folder().resolve("file"), CREATE, READ, WRITE)) {
            ByteBuffer room = ByteBuffer.allocate(9);
            equal(List.of(file.write(bytes("text"), 2).get(), file.read(room, 3).get(), file.read(room, 6).get()), List.of(4, 3, -1));
            equal(new String(room.array(), 0, 3), "ext");
            file.tryLock().release();
        }
    }
}
