// There is one class loader and the heap is nearly empty, so why does metaspace run out?
// The factory defines a new class for each object, in the application's own loader, where none can be unloaded.
// @flags -Xms64m -Xmx64m -XX:MaxMetaspaceSize=12m
// @says out-of-memory metaspace {define}
// @says out-of-memory AppClassLoader
// @never out-of-memory {table}
// @never loader-leak
// @never drop loaders
import java.io.*;
import java.lang.invoke.MethodHandles;

public class ClassPerCall {
    static final int[] table = new int[1 << 20]; // site table

    static byte[] adapter(int number) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        out.writeInt(52);
        out.writeShort(5);
        out.writeByte(1);
        out.writeUTF("Adapter".concat(Integer.toString(number)));
        out.writeByte(7);
        out.writeShort(1);
        out.writeByte(1);
        out.writeUTF("java/lang/Object");
        out.writeByte(7);
        out.writeShort(3);
        for (int word : new int[] {0x21, 2, 4, 0, 0, 0, 0}) out.writeShort(word);
        return bytes.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        System.out.println("adapting");
        try {
            for (int i = 0; i < 200_000; i++) MethodHandles.lookup().defineClass(adapter(i)); // site define
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }
    }
}
