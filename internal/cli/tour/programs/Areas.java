import java.nio.ByteBuffer;

public class Areas {
    static final int MB = 1 << 20;
    // The field is part of the Class object, in the heap. The class's code is in metaspace.
    static byte[] table = new byte[MB];

    public static void main(String[] args) {
        System.out.println("This VM: " + System.getProperty("java.vm.name"));
        ByteBuffer buffer = ByteBuffer.allocateDirect(4 * MB); // its bytes are outside the heap
        descend(2);
        System.out.println("Direct memory: " + buffer.capacity() / MB + " MB");
    }

    static void descend(int depth) {
        byte[] mine = new byte[MB / 2]; // the slot is in this frame, the array in the heap
        if (depth > 0) {
            descend(depth - 1);
        } else {
            System.out.println("Frames on this stack: " + new Throwable().getStackTrace().length);
            System.gc();
        }
        mine[0] = 1;
    }
}
