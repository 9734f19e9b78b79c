// What a redefinition may not change, what reflection sees of one, the order of transformers, and that old versions take no room.
// @agent
// @flags -Xmx64m -XX:MaxMetaspaceSize=16m
// @jar libasm-java:asm.jar
import java.lang.annotation.*;
import java.lang.instrument.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.*;
import org.objectweb.asm.*;

public class AgentRules implements Opcodes {
    static Instrumentation tools;

    public static void premain(String options, Instrumentation given) {
        tools = given;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE_USE})
    @interface Note {
        String value();
        long weight() default 1;
    }

    static class Noted implements Cloneable {
        int field;

        @Note(value = "first", weight = 5)
        String word(@Note("parameter") int unused) {
            return "first";
        }

        int other() {
            return 1;
        }
    }

    static class Layered {
        static String word() {
            return "....";
        }
    }

    static byte[] bytesOf(Class<?> c) throws Exception {
        byte[] bytes = c.getResourceAsStream(c.getName() + ".class").readAllBytes();
        bytes[7] = V17; // which this ASM reads
        return bytes;
    }

    static byte[] replace(byte[] bytes, String from, String to) {
        return new String(bytes, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Writes Noted with another pool, and with the given flags for other(); without it if they are negative. */
    static byte[] rewritten(int otherFlags) throws Exception {
        ClassWriter writer = new ClassWriter(0);
        for (int i = 0; i < 50; i++) writer.newUTF8("shift" + i);
        new ClassReader(bytesOf(Noted.class)).accept(new ClassVisitor(ASM9, writer) {
            public MethodVisitor visitMethod(int flags, String name, String descriptor, String signature, String[] thrown) {
                if (name.equals("other") && otherFlags < 0) return null;
                return super.visitMethod(name.equals("other") ? otherFlags : flags, name, descriptor, signature, thrown);
            }
        }, 0);
        return writer.toByteArray();
    }

    static byte[] withExtraMethod(byte[] bytes) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(bytes).accept(writer, 0);
        writer.visitMethod(ACC_NATIVE, "extra", "()V", null, null);
        return writer.toByteArray();
    }

    static byte[] withNullAsInt(Class<?> c, String method) throws Exception {
        byte[] bytes = c.getResourceAsStream(c.getSimpleName() + ".class").readAllBytes();
        bytes[7] = V17;
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(bytes).accept(new ClassVisitor(ASM9, writer) {
            public MethodVisitor visitMethod(int flags, String name, String descriptor, String signature, String[] thrown) {
                MethodVisitor code = super.visitMethod(flags, name, descriptor, signature, thrown);
                if (!name.equals(method)) return code;
                code.visitInsn(ACONST_NULL);
                code.visitInsn(IRETURN);
                code.visitMaxs(1, 1);
                return null;
            }
        }, 0);
        return writer.toByteArray();
    }

    static class Contested {
        static String word() {
            return "before";
        }
    }

    /** Redefines a class while another thread's retransformation of it is in a transformer. */
    static void overtake() throws Exception {
        java.util.concurrent.CountDownLatch entered = new java.util.concurrent.CountDownLatch(1), redefined = new java.util.concurrent.CountDownLatch(1);
        Thread main = Thread.currentThread();
        ClassFileTransformer slow = new ClassFileTransformer() {
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                if (old != Contested.class || Thread.currentThread() == main) return null;
                entered.countDown();
                try {
                    redefined.await(300, java.util.concurrent.TimeUnit.MILLISECONDS); // HotSpot makes the other thread wait
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                return null;
            }
        };
        ClassDefinition later = new ClassDefinition(Contested.class, replace(bytesOf(Contested.class), "before", "behind"));
        Contested.word();
        tools.addTransformer(slow, true);
        Thread other = new Thread(() -> {
            try {
                tools.retransformClasses(Contested.class);
            } catch (UnmodifiableClassException e) {
                throw new AssertionError(e);
            }
        });
        other.start();
        entered.await();
        tools.redefineClasses(later);
        redefined.countDown();
        other.join();
        tools.removeTransformer(slow);
        System.out.println(Contested.word());
    }

    static void refuse(Class<?> c, byte[] bytes) throws Exception {
        try {
            tools.redefineClasses(new ClassDefinition(Layered.class, replace(bytesOf(Layered.class), "....", "lost")), new ClassDefinition(c, bytes));
        } catch (UnsupportedOperationException | NoClassDefFoundError e) {
            System.out.println(e + " " + Layered.word());
        } catch (LinkageError | UnmodifiableClassException e) {
            System.out.println(e.getClass().getName() + " " + Layered.word());
        }
    }

    static ClassFileTransformer marks(String letter) {
        return new ClassFileTransformer() {
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                if (old != Layered.class) return null;
                if (letter.equals("!")) throw new IllegalStateException();
                String text = new String(bytes, StandardCharsets.ISO_8859_1);
                int dots = text.indexOf("..");
                return (text.substring(0, dots) + letter + text.substring(dots + 1)).getBytes(StandardCharsets.ISO_8859_1);
            }
        };
    }

    static void describe(Method m) {
        Note note = m.getAnnotation(Note.class);
        System.out.println(note.value() + " " + note.weight() + " " + ((Note) m.getParameterAnnotations()[0][0]).value());
    }

    public static void main(String[] args) throws Exception {
        byte[] noted = bytesOf(Noted.class);
        refuse(Noted.class, replace(noted, "field", "felid"));
        refuse(Noted.class, replace(noted, "java/lang/Cloneable", "java/io/ObjectInput"));
        refuse(Noted.class, withExtraMethod(noted));
        refuse(Noted.class, rewritten(-1));
        refuse(Noted.class, rewritten(ACC_PUBLIC));
        refuse(Noted.class, replace(noted, "NestHost", "NestLost"));
        refuse(Noted.class, bytesOf(Layered.class));
        refuse(Noted.class, Arrays.copyOf(noted, 100));
        refuse(Noted.class, new byte[0]);
        refuse(Noted.class, replace(noted, "\u0004\u00ac", "\u0001\u00ac")); // returns null for an int
        refuse(OptionalInt.class, withNullAsInt(OptionalInt.class, "getAsInt"));
        refuse(int[].class, noted);
        Runnable lambda = () -> {};
        refuse(lambda.getClass(), noted);

        Method early = Noted.class.getDeclaredMethod("word", int.class);
        tools.redefineClasses(new ClassDefinition(Noted.class, replace(rewritten(0), "first", "later")));
        Method late = Noted.class.getDeclaredMethod("word", int.class);
        describe(early);
        describe(late);
        System.out.println(early.invoke(new Noted(), 0) + " " + late.getAnnotatedReturnType().getAnnotation(Note.class).value());

        ClassFileTransformer again = marks("r");
        tools.addTransformer(again, true);
        tools.addTransformer(marks("!"), true);
        tools.addTransformer(marks("n"));
        tools.redefineClasses(new ClassDefinition(Layered.class, bytesOf(Layered.class)));
        System.out.println(Layered.word());
        WeakReference<String> oldConstant = new WeakReference<>(Layered.word());
        tools.removeTransformer(again);
        tools.addTransformer(marks("s"), true);
        tools.retransformClasses(Layered.class);
        for (int i = 0; i < 3; i++) System.gc();
        System.out.println(Layered.word() + " " + oldConstant.get());

        overtake();

        Module base = Object.class.getModule(), own = AgentRules.class.getModule();
        tools.redefineModule(base, Set.of(), Map.of(), Map.of("java.lang", Set.of(own)), Set.of(), Map.of());
        System.out.println(String.class.getDeclaredField("value").trySetAccessible());
        List<Class<?>> initiated = Arrays.<Class<?>>asList(tools.getInitiatedClasses(AgentRules.class.getClassLoader()));
        System.out.println(initiated.contains(Noted.class) + " " + initiated.contains(Object.class) + " " + initiated.contains(int.class));

        ClassWriter large = new ClassWriter(0);
        new ClassReader(noted).accept(new ClassVisitor(ASM9, large) {
            public MethodVisitor visitMethod(int flags, String name, String descriptor, String signature, String[] thrown) {
                MethodVisitor code = super.visitMethod(flags, name, descriptor, signature, thrown);
                for (int i = 0; i < 60_000 && name.equals("other"); i++) code.visitInsn(NOP);
                return new MethodVisitor(ASM9, code) {};
            }
        }, 0);
        ClassDefinition definition = new ClassDefinition(Noted.class, large.toByteArray());
        for (int i = 0; i < 400; i++) { // together, more than metaspace holds
            tools.redefineClasses(definition);
            new Noted().word(0);
        }
        System.out.println(new Noted().word(0));
    }
}
