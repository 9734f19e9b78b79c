// An agent's code runs in the JDK's methods that a VM has its own way of running, and in a native one that it wraps.
// @agent
// @flags -Xmx64m
// @jar libasm-java:asm.jar
import java.io.FileOutputStream;
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.jar.*;
import java.util.zip.Adler32;
import org.objectweb.asm.*;

public class AgentEditsLibrary implements ClassFileTransformer, Opcodes {
    static final String TALLY = "AgentEditsLibrary$Tally";
    static final List<String> COUNTED = List.of("java/util/Arrays.fill([JJ)V", "java/lang/Long.reverseBytes(J)J", "java/lang/StrictMath.cbrt(D)D",
            "java/lang/Object.<init>()V", "java/util/zip/Adler32.update(II)I",
            "java/lang/runtime/ObjectMethods.bootstrap");
    static Instrumentation tools;

    /** The boot loader gets it from a jar that is added at run time. */
    public static class Tally {
        public static final int[] calls = new int[8];
        public static Thread thread;

        public static void count(int which) {
            if (Thread.currentThread() == thread) calls[which]++;
        }
    }

    record Point(int x) {}

    public static void premain(String options, Instrumentation given) throws Exception {
        tools = given;
        try (JarOutputStream jar = new JarOutputStream(new FileOutputStream("tally.jar"))) {
            jar.putNextEntry(new JarEntry(TALLY + ".class"));
            ClassLoader.getSystemResourceAsStream(TALLY + ".class").transferTo(jar);
        }
        given.appendToBootstrapClassLoaderSearch(new JarFile("tally.jar"));
    }

    static void count(MethodVisitor code, int which) {
        code.visitIntInsn(BIPUSH, which);
        code.visitMethodInsn(INVOKESTATIC, TALLY, "count", "(I)V", false);
    }

    public byte[] transform(ClassLoader loader, String type, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        boolean wanted = false;
        for (String method : COUNTED) wanted |= method.startsWith(type + ".");
        if (!wanted) return null;
        byte version = bytes[7];
        bytes = bytes.clone();
        bytes[7] = V17; // which this ASM reads
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassVisitor(ASM9, writer) {
            public MethodVisitor visitMethod(int flags, String name, String descriptor, String signature, String[] thrown) {
                int which = Math.max(COUNTED.indexOf(type + "." + name + descriptor), COUNTED.indexOf(type + "." + name));
                if (which < 0) return super.visitMethod(flags, name, descriptor, signature, thrown);
                if ((flags & ACC_NATIVE) != 0) {
                    MethodVisitor wrapper = super.visitMethod(flags & ~ACC_NATIVE, name, descriptor, signature, thrown);
                    count(wrapper, which);
                    wrapper.visitVarInsn(ILOAD, 0);
                    wrapper.visitVarInsn(ILOAD, 1);
                    wrapper.visitMethodInsn(INVOKESTATIC, type, "wrapped_" + name, descriptor, false);
                    wrapper.visitInsn(IRETURN);
                    wrapper.visitMaxs(0, 0);
                    return super.visitMethod(flags, "wrapped_" + name, descriptor, signature, thrown);
                }
                return new MethodVisitor(ASM9, super.visitMethod(flags, name, descriptor, signature, thrown)) {
                    public void visitCode() {
                        count(mv, which);
                    }
                };
            }
        }, 0);
        bytes = writer.toByteArray();
        bytes[7] = version;
        return bytes;
    }

    static final long[] longs = new long[40];
    static Object kept;

    static long work() {
        Arrays.fill(longs, 3);
        kept = new Point(1);
        return longs[39] + (long) StrictMath.cbrt(27);
    }

    static void report() {
        Arrays.fill(Tally.calls, 0);
        Tally.thread = Thread.currentThread();
        long sum = 0;
        for (int i = 0; i < 5000; i++) sum += work();
        sum += Long.reverseBytes(1L << 56);
        Tally.thread = null;
        System.out.println(sum + " " + Arrays.toString(Arrays.copyOf(Tally.calls, 4)));
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Tally.class.getClassLoader());
        report();
        AgentEditsLibrary transformer = new AgentEditsLibrary();
        transformer.transform(null, "java/lang/Long", null, null, Long.class.getResourceAsStream("Long.class").readAllBytes()); // loads what it uses
        tools.addTransformer(transformer, true);
        tools.setNativeMethodPrefix(transformer, "wrapped_");
        Class<?>[] loaded = {Arrays.class, Long.class, StrictMath.class, Object.class};
        tools.retransformClasses(loaded);
        report();

        Tally.thread = Thread.currentThread();
        Adler32 sum = new Adler32();
        sum.update('a');
        System.out.println(new Point(2).hashCode() + " " + sum.getValue() + " " + Tally.calls[4] + " " + Tally.calls[5]);

        tools.removeTransformer(transformer);
        tools.retransformClasses(loaded);
        report();
    }
}
