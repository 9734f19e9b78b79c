import static java.nio.file.StandardOpenOption.*;

import java.io.IOException;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.TimeUnit;

class Checks extends Check {
    public static void aChannelAgreesWithAnArray() throws Exception {
        Path path = folder().resolve("file");
        Random random = new Random(1);
        byte[] want = {};
        try (FileChannel file = FileChannel.open(path, CREATE_NEW, READ, WRITE)) {
            for (int step = 0; step < 200; step++) {
                int at = random.nextInt(9000), way = random.nextInt(4);
                byte[] data = new byte[2 + random.nextInt(5000)];
                random.nextBytes(data);
                switch (way) {
                    case 0 -> file.truncate(at);
                    case 1 -> file.write(ByteBuffer.wrap(data), at);
                    case 2 -> file.position(at).write(new ByteBuffer[] {ByteBuffer.wrap(data, 0, 1), ByteBuffer.wrap(data, 1, data.length - 1)});
                    default -> file.map(FileChannel.MapMode.READ_WRITE, at, data.length).put(data);
                }
                want = Arrays.copyOf(want, way == 0 ? Math.min(at, want.length) : Math.max(at + data.length, want.length));
                if (way != 0) System.arraycopy(data, 0, want, at, data.length);
                equal(Files.readAllBytes(path), want);
                equal(file.read(ByteBuffer.allocate(1), want.length), -1);
            }
        }
    }

    public static void aPrivateMappingLeavesTheFileAlone() throws Exception {
        Path path = Files.writeString(folder().resolve("file"), "text");
        try (FileChannel file = FileChannel.open(path, READ, WRITE)) {
            equal(file.map(FileChannel.MapMode.PRIVATE, 0, 4).put(0, (byte) 'n').get(0), (byte) 'n');
        }
        equal(Files.readString(path), "text");
    }

    public static void anErrorsNumberReachesJava() throws Exception {
        Path folder = folder(), file = Files.createFile(folder.resolve("file"));
        fails(NoSuchFileException.class, () -> Files.size(folder.resolve("missing")));
        fails(FileAlreadyExistsException.class, () -> Files.createDirectory(file));
        fails(DirectoryNotEmptyException.class, () -> Files.delete(folder));
        fails(NotDirectoryException.class, () -> Files.newDirectoryStream(file));
        fails(NotLinkException.class, () -> Files.readSymbolicLink(file));
        equal(fails(FileSystemException.class, () -> Files.createFile(file.resolve("below"))).getReason(), "Not a directory");
        equal(fails(IOException.class, () -> Files.readAllBytes(folder)).getMessage(), "Is a directory");
    }

    public static void aFolderListsEachNameOnce() throws Exception {
        Path folder = folder();
        List<Path> want = new ArrayList<>(); // more than one system call returns
        for (int i = 0; i < 150; i++) want.add(Files.createFile(folder.resolve(i + " a long name".repeat(10))));
        try (var names = Files.list(folder)) {
            equal(names.sorted().toList(), want.stream().sorted().toList());
        }
    }

    public static void aCopyKeepsBytesAndAttributes() throws Exception {
        Path folder = folder();
        byte[] data = new byte[300_000];
        new Random(2).nextBytes(data);
        FileTime time = FileTime.fromMillis(1_234_567_890_123L);
        Set<PosixFilePermission> mode = PosixFilePermissions.fromString("rw-r---w-");
        Path from = Files.setPosixFilePermissions(Files.setLastModifiedTime(Files.write(folder.resolve("from"), data), time), mode);
        Path link = Files.createSymbolicLink(folder.resolve("link"), from.getFileName());
        Path to = Files.copy(link, folder.resolve("to"), StandardCopyOption.COPY_ATTRIBUTES);
        equal(Files.readAllBytes(to), data);
        equal(List.of(Files.getLastModifiedTime(to), Files.getPosixFilePermissions(to)), List.of(time, mode));
        equal(List.of(Files.isSameFile(link, from), Files.isSameFile(to, from)), List.of(true, false));
    }

    public static void aPipeReturnsAStatusInPlaceOfWaiting() throws Exception {
        Pipe pipe = Pipe.open();
        try (Pipe.SourceChannel source = pipe.source()) {
            source.configureBlocking(false);
            equal(source.read(ByteBuffer.allocate(1)), 0);
            pipe.sink().close();
            equal(source.read(ByteBuffer.allocate(1)), -1);
        }
    }

    public static void aWatcherSeesANewFile() throws Exception {
        Path folder = folder();
        try (WatchService watcher = folder.getFileSystem().newWatchService()) {
            folder.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            Files.createFile(folder.resolve("new"));
            equal(watcher.poll(20, TimeUnit.SECONDS).pollEvents().get(0).context(), Path.of("new"));
        }
    }
}
