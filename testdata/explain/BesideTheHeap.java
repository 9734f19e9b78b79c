// The heap holds a few megabytes. Where is the rest of the process?
// In inflaters that a list keeps, in direct and mapped buffers, and in the stacks of threads that only wait.
// @flags -Xms64m -Xmx64m -XX:MaxDirectMemorySize=256m
// @says native-memory {inflater} 1,000 Inflater BesideTheHeap.readers
// @says native-memory {direct} 40 direct 40960K BesideTheHeap.frames
// @says native-memory {mapped} 300 mapped dropped
// @says native-memory {thread} 300 threads 76800K
// @never native-memory {ended}
// @never allocateMemory
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Inflater;

public class BesideTheHeap {
    static final List<Inflater> readers = new ArrayList<>();
    static final List<ByteBuffer> frames = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 1000; i++) {
            readers.add(new Inflater()); // site inflater
            readers.add(new Inflater()); // site ended
            readers.get(readers.size() - 1).end();
        }
        for (int i = 0; i < 40; i++) frames.add(ByteBuffer.allocateDirect(1 << 20).slice()); // site direct
        try (FileChannel file = FileChannel.open(Files.write(Path.of("index"), new byte[256 << 10]))) {
            for (int i = 0; i < 300; i++) file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()); // site mapped
        }
        Runnable idle = () -> { for (;;) LockSupport.park(); };
        for (int i = 0; i < 300; i++) {
            Thread watcher = new Thread(null, idle, "watcher-" + i, 256 << 10); // site thread
            watcher.setDaemon(true);
            watcher.start();
        }
        System.out.println(readers.size() + frames.size());
    }
}
