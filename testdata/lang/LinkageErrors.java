// Classes that disagree with each other, or that lock out of pairs: what is thrown, in which words, cold and hot.
// HotSpot's compilers leave out the check of a receiver for Object's methods, so it is told to interpret T.run.
// @flags -XX:CompileCommand=quiet -XX:CompileCommand=exclude,T::run
// @jdk 17
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

public class LinkageErrors {
    static final int PUBLIC = 1, PRIVATE = 2, PROTECTED = 4, STATIC = 8, FINAL = 0x10, SYNCHRONIZED = 0x20, NATIVE = 0x100,
        ABSTRACT = 0x400, INTERFACE = PUBLIC | ABSTRACT | 0x200;
    static final int NULL = 1, ICONST_0 = 3, LCONST_0 = 9, FCONST_0 = 11, LDC_W = 19, ILOAD_0 = 26, ALOAD_0 = 42,
        ALOAD_1 = 43, IALOAD = 46, AALOAD = 50, ASTORE_0 = 75, ASTORE_1 = 76, POP = 87, DUP = 89, IADD = 96,
        LADD = 97, IFEQ = 153, GOTO = 167, IRETURN = 172, LRETURN = 173, ARETURN = 176, RETURN = 177, GETSTATIC = 178, PUTSTATIC = 179, GETFIELD = 180,
        PUTFIELD = 181, VIRTUAL = 182, SPECIAL = 183, INVOKESTATIC = 184, INVOKEINTERFACE = 185, NEW = 187, ARRAYLENGTH = 190, ATHROW = 191,
        ENTER = 194, EXIT = 195, CHECKCAST = 192, ASTORE = 58, NOP = 0, ALOAD = 25, WIDE = 196;
    static final String OBJECT = "java/lang/Object", GET = "()Ljava/lang/Object;", RUN = "(Ljava/lang/Object;)Ljava/lang/Object;";

    // Writes a class file from parts. An Integer is a byte and a Short two. A String is the index of a constant:
    // "C name", "S text", "F class name type", "M class name type", "I class name type" for an interface's method, or "U text".
    static class Made {
        final String name;
        String parent = OBJECT;
        int version = 55, flags, locals = 2;
        final List<Object> interfaces = new ArrayList<>(), fields = new ArrayList<>(), methods = new ArrayList<>(), attributes = new ArrayList<>();
        final Map<String, Integer> indexes = new HashMap<>();
        final ByteArrayOutputStream pool = new ByteArrayOutputStream();
        List<Object> handlers = List.of(), frames = List.of();

        Made(int flags, String name, String... interfaces) {
            this.flags = flags;
            this.name = name;
            for (String i : interfaces) this.interfaces.add("C " + i);
        }

        Made version(int version) { this.version = version; return this; }
        Made locals(int locals) { this.locals = locals; return this; }
        Made extend(String parent) { this.parent = parent; return this; }
        Made attribute(String name, Object... body) { attributes.add(sized(name, body)); return this; }
        Made field(int flags, String name, String type) { fields.add(List.of((short) flags, "U " + name, "U " + type, (short) 0)); return this; }
        Made handler(int start, int end, int target, Object type) { handlers = List.of(List.of((short) start, (short) end, (short) target, type)); return this; }
        Made frames(Object... frames) { this.frames = List.of(frames); return this; }
        Made m(int flags) { return method(flags, "m", GET, (flags & (ABSTRACT | NATIVE)) != 0 ? new Object[0] : new Object[] {LDC_W, "S " + name, ARETURN}); }
        Made run(Object... code) { return method(PUBLIC | STATIC, "run", RUN, code); }

        Made method(int flags, String name, String type, Object... code) {
            byte[] bytes = encode(code);
            List<Object> maps = frames.isEmpty() ? List.of() : List.of(sized("StackMapTable", counted(frames)));
            Object body = sized("Code", (short) 3, (short) locals, (short) 0, (short) bytes.length, bytes, counted(handlers), counted(maps));
            methods.add(List.of((short) flags, "U " + name, "U " + type, counted(code.length == 0 ? List.of() : List.of(body))));
            handlers = frames = List.of();
            locals = 2;
            return this;
        }

        static Object counted(List<Object> items) { return List.of((short) items.size(), items); }

        Object sized(String name, Object... body) {
            byte[] bytes = encode(body);
            return List.of("U " + name, (short) 0, (short) bytes.length, bytes);
        }

        int index(String constant) {
            if (!indexes.containsKey(constant)) {
                String text = constant.substring(2);
                String[] words = text.split(" ");
                pool.writeBytes(switch (constant.charAt(0)) {
                    case 'U' -> encode(1, (short) text.length(), text.getBytes());
                    case 'C' -> encode(7, "U " + text);
                    case 'S' -> encode(8, "U " + text);
                    case 'N' -> encode(12, "U " + words[0], "U " + words[1]);
                    case 'T' -> encode(16, "U " + text);
                    case 'H' -> encode(15, Integer.parseInt(words[0]), text.substring(2));
                    default -> encode(9 + "FMI".indexOf(constant.charAt(0)), "C " + words[0], "N " + words[1] + " " + words[2]);
                });
                indexes.put(constant, indexes.size() + 1);
            }
            return indexes.get(constant);
        }

        byte[] encode(Object... parts) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (DataOutputStream out = new DataOutputStream(bytes)) {
                for (Object part : parts) {
                    if (part instanceof Integer b) out.writeByte(b);
                    else if (part instanceof Short s) out.writeShort(s);
                    else if (part instanceof String constant) out.writeShort(index(constant));
                    else out.write(part instanceof List<?> list ? encode(list.toArray()) : (byte[]) part);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return bytes.toByteArray();
        }

        byte[] bytes() {
            if (flags != INTERFACE) method(PUBLIC, "<init>", "()V", ALOAD_0, SPECIAL, "M " + parent + " <init> ()V", RETURN);
            byte[] body = encode((short) flags, "C " + name, "C " + parent, counted(interfaces), counted(fields), counted(methods), counted(attributes));
            return encode(0xca, 0xfe, 0xba, 0xbe, (short) 0, (short) version, (short) (indexes.size() + 1), pool.toByteArray(), body);
        }
    }

    static Made type(String name, String... interfaces) { return new Made(PUBLIC, name, interfaces); }
    static Made abstractType(String name, String... interfaces) { return new Made(PUBLIC | ABSTRACT, name, interfaces); }
    static Made face(String name, String... interfaces) { return new Made(INTERFACE, name, interfaces); }
    static Made runner(Object... code) { return type("T").run(code); }
    static Made callsInterface(String member) { return runner(ALOAD_0, INVOKEINTERFACE, "I " + member, 1, 0, ARETURN); }
    static Made callsClass(String name) { return runner(ALOAD_0, CHECKCAST, "C " + name, VIRTUAL, "M " + name + " m " + GET, ARETURN); }

    static class Maker extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>();

        Maker(Made... classes) {
            super("maker", null);
            for (Made c : classes) files.put(c.name, c.bytes());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = files.get(name.replace('.', '/'));
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }

        Object make(String name) throws Exception { return Class.forName(name, true, this).getConstructor().newInstance(); }

        MethodHandle run() throws Exception {
            return MethodHandles.publicLookup().findStatic(Class.forName("T", true, this), "run", MethodType.genericMethodType(1));
        }
    }

    interface Action { Object run() throws Throwable; }

    static String outcome(Action action) {
        try {
            return String.valueOf(action.run());
        } catch (Throwable e) {
            return e.toString().replaceAll(" @(0x)?[0-9a-f]{4,}", "");
        }
    }

    // Passes an R to T.run, twice.
    static void check(String what, Made... classes) {
        Maker maker = new Maker(classes);
        Action action = () -> maker.run().invoke(maker.files.containsKey("R") ? maker.make("R") : null);
        String first = outcome(action), again = outcome(action);
        System.out.println(what + ": " + first + (first.split(":")[0].equals(again.split(":")[0]) ? "" : "\n  then " + again));
    }

    // Passes an R to T.run before and after that has become hot with each of the others.
    static void checkHot(String what, Made... classes) throws Throwable {
        Maker maker = new Maker(classes);
        MethodHandle run = maker.run();
        Object bad = maker.make("R");
        System.out.println(what + ": " + outcome(() -> run.invoke(bad)));
        for (String good : List.of("G1", "G2", "G3")) {
            Object receiver = maker.make(good);
            for (int i = 0; i < 30_000; i++) run.invoke(receiver);
            System.out.println("  after " + good + ": " + outcome(() -> run.invoke(bad)).split(":")[0]);
        }
    }

    static Made[] withGood(String face, Made... classes) {
        List<Made> all = new ArrayList<>(List.of(classes));
        for (String name : List.of("G1", "G2", "G3")) all.add(type(name, face));
        return all.toArray(Made[]::new);
    }

    static void receivers() throws Throwable {
        checkHot("inherited by the interface", withGood("J", face("I").m(PUBLIC), face("J", "I"), type("R", "I"), callsInterface("J m " + GET)));
        checkHot("of Object", withGood("I", face("I"), type("R"), runner(ALOAD_0, INVOKEINTERFACE, "I I hashCode ()I", 1, 0, NULL, ARETURN)));
        checkHot("final in Object", withGood("I", face("I"), type("R"), callsInterface("I getClass ()Ljava/lang/Class;")));
        checkHot("private", withGood("T", type("R"), face("T").m(PRIVATE).run(ALOAD_0, INVOKEINTERFACE, "I T m " + GET, 1, 0, ARETURN)));
        checkHot("special", withGood("T", type("R"), face("T").m(PRIVATE).run(ALOAD_0, SPECIAL, "I T m " + GET, ARETURN)));
        checkHot("special, inherited", withGood("T", face("I").m(PUBLIC), type("R", "I"), face("T", "I").run(ALOAD_0, SPECIAL, "I I m " + GET, ARETURN)));
        checkHot("not public", withGood("I", face("I").m(PUBLIC), type("R", "I").m(PROTECTED), callsInterface("I m " + GET)));
        check("not public, through a class", face("I").m(PUBLIC), type("A", "I"), type("R").extend("A").m(PROTECTED), callsClass("A"));
        check("not public, through a handle", face("I").m(PUBLIC), type("A", "I"), type("R").extend("A").m(PROTECTED),
            runner(LDC_W, "H 5 M A m " + GET, ALOAD_0, VIRTUAL, "M java/lang/invoke/MethodHandle invoke " + RUN, ARETURN));
    }

    static void selection() {
        check("missing", face("I").m(PUBLIC | ABSTRACT), type("R", "I"), callsInterface("I m " + GET));
        check("missing in a class", abstractType("A").m(PUBLIC | ABSTRACT), type("R").extend("A"), callsClass("A"));
        check("missing, through a class", face("I").m(PUBLIC | ABSTRACT), type("R", "I"), callsClass("R"));
        check("missing beside a default", face("I").m(PUBLIC | ABSTRACT).method(PUBLIC, "other", "()V", RETURN), type("R", "I"), callsInterface("I m " + GET));
        check("missing beside a default, in the parent", face("I").m(PUBLIC | ABSTRACT).method(PUBLIC, "other", "()V", RETURN),
            abstractType("A", "I"), type("R").extend("A"), callsInterface("I m " + GET));
        check("missing beside a default, through a class", face("I").m(PUBLIC | ABSTRACT).method(PUBLIC, "other", "()V", RETURN),
            abstractType("A", "I"), type("R").extend("A"), callsClass("A"));
        check("super call beside a default", face("I").m(PUBLIC | ABSTRACT).method(PUBLIC, "other", "()V", RETURN),
            abstractType("A", "I"), runner(NEW, "C T", DUP, SPECIAL, "M T <init> ()V", SPECIAL, "M A m " + GET, ARETURN).extend("A"));
        check("super call of what is only declared", face("I").m(PUBLIC | ABSTRACT), abstractType("A", "I"),
            runner(NULL, SPECIAL, "M A m " + GET, ARETURN).extend("A"));
        check("abstract again", face("I").m(PUBLIC), face("J", "I").m(PUBLIC | ABSTRACT), type("R", "J"), callsInterface("I m " + GET));
        check("abstract again, through a class", face("I").m(PUBLIC), face("J", "I").m(PUBLIC | ABSTRACT), type("R", "J"), callsClass("R"));
        check("abstract again in a class", type("A").m(PUBLIC), abstractType("B").extend("A").m(PUBLIC | ABSTRACT), type("R").extend("B"), callsClass("A"));
        check("abstract in the parent", face("I").m(PUBLIC | ABSTRACT), abstractType("A", "I").m(PUBLIC | ABSTRACT), type("R").extend("A"), callsInterface("I m " + GET));
        check("two defaults", face("I").m(PUBLIC), face("J").m(PUBLIC), type("R", "I", "J"), callsInterface("I m " + GET));
        check("two defaults, through a class", face("p/I").m(PUBLIC), face("p/J").m(PUBLIC), type("R", "p/J", "p/I"), callsClass("R"));
        check("abstract super call", abstractType("A").m(PUBLIC | ABSTRACT), runner(NULL, SPECIAL, "M A m " + GET, ARETURN).extend("A"));
        check("abstract super call of an interface", face("I").m(PUBLIC | ABSTRACT), type("T", "I").run(NULL, SPECIAL, "I I m " + GET, ARETURN));
        check("super call of two defaults", face("I").m(PUBLIC), face("J").m(PUBLIC), type("A", "I", "J"),
            runner(NEW, "C T", DUP, SPECIAL, "M T <init> ()V", SPECIAL, "M A m " + GET, ARETURN).extend("A"));
        for (int version : new int[] {50, 51}) {
            check("past a method of a package, version " + version, type("p/A").m(PUBLIC), type("p/B").extend("p/A").m(0),
                type("R").version(version).extend("p/B").m(PUBLIC), callsClass("p/A"));
        }
        check("native", type("R").m(PUBLIC | NATIVE), callsClass("R"));
    }

    static void resolution() {
        String callStatic = "M A m " + GET, field = "F A f Ljava/lang/Object;";
        check("no method", type("A"), runner(INVOKESTATIC, callStatic, ARETURN));
        check("no method of an interface", face("I"), callsInterface("I m " + GET));
        check("no constructor", type("A"), runner(NEW, "C A", DUP, ICONST_0, SPECIAL, "M A <init> (I)V", ARETURN));
        check("no field", type("A"), runner(GETSTATIC, field, ARETURN));
        check("no class", runner(GETSTATIC, "F p/Gone f [I", ARETURN));
        check("not static", type("A").m(PUBLIC), runner(INVOKESTATIC, callStatic, ARETURN));
        check("static", type("A").m(PUBLIC | STATIC), callsClass("A"));
        check("static in an interface", face("I").m(PUBLIC | STATIC), callsInterface("I m " + GET));
        check("static, special", type("A").m(PUBLIC | STATIC), runner(NULL, SPECIAL, callStatic, ARETURN).extend("A"));
        check("an interface", face("A").m(PUBLIC), callsClass("A"));
        check("a class", type("A").m(PUBLIC), runner(NULL, INVOKEINTERFACE, "I A m " + GET, 1, 0, ARETURN));
        check("static of an interface", face("A").m(PUBLIC | STATIC), runner(INVOKESTATIC, callStatic, ARETURN));
        check("static of a class", type("A").m(PUBLIC | STATIC), runner(INVOKESTATIC, "I A m " + GET, ARETURN));
        check("special of an interface", face("A").m(PUBLIC), type("T", "A").run(NULL, SPECIAL, callStatic, ARETURN));
        check("field not static", type("A").field(PUBLIC, "f", "Ljava/lang/Object;"), runner(GETSTATIC, field, ARETURN));
        check("field static", type("A").field(PUBLIC | STATIC, "f", "Ljava/lang/Object;"), runner(NULL, GETFIELD, field, ARETURN));
        check("private field", type("A").field(PRIVATE | STATIC, "f", "Ljava/lang/Object;"), runner(GETSTATIC, field, ARETURN));
        check("final field", type("A").field(PUBLIC | STATIC | FINAL, "f", "Ljava/lang/Object;"), runner(NULL, PUTSTATIC, field, NULL, ARETURN));
        check("own final field", runner(NULL, PUTSTATIC, "F T f [I", NULL, ARETURN).field(STATIC | FINAL, "f", "[I"));
        check("private method", type("A").m(PRIVATE | STATIC), runner(INVOKESTATIC, callStatic, ARETURN));
        check("protected method", type("p/A").m(PROTECTED | STATIC), runner(INVOKESTATIC, "M p/A m " + GET, ARETURN));
        check("from an abstract class", type("A").m(PRIVATE | STATIC), abstractType("T").run(INVOKESTATIC, callStatic, ARETURN));
        check("class of a package", new Made(0, "p/A"), runner(NEW, "C p/A", NULL, ARETURN));
        check("not exported", runner(LDC_W, "C jdk/internal/misc/VM", ARETURN));
        check("abstract class", abstractType("A"), runner(NEW, "C A", NULL, ARETURN));
        check("not in the nest", type("A").m(PRIVATE | STATIC), runner(INVOKESTATIC, callStatic, ARETURN).attribute("NestHost", "C A"));
        check("no nest host", type("A").m(PRIVATE | STATIC), runner(INVOKESTATIC, callStatic, ARETURN).attribute("NestHost", "C Gone"));
        check("host in another package", type("p/H").attribute("NestMembers", (short) 1, "C A"),
            type("A").field(PRIVATE | STATIC, "f", "Ljava/lang/Object;").attribute("NestHost", "C p/H"), runner(GETSTATIC, field, ARETURN));
        check("handle of a missing method", type("A"), runner(LDC_W, "H 6 " + callStatic, ARETURN));
        check("handle of a missing field", type("A"), runner(LDC_W, "H 2 " + field, ARETURN));
        check("handle of a missing method of a missing type", type("A"), runner(LDC_W, "H 6 M A m (LGone;)V", ARETURN));
        check("handle of a missing field of a missing type", type("A"), runner(LDC_W, "H 1 F A f LGone;", ARETURN));
        check("handle of a private method", type("A").m(PRIVATE | STATIC), runner(LDC_W, "H 6 " + callStatic, ARETURN));
        check("handle of an interface as a class", face("A").m(PUBLIC | STATIC), runner(LDC_W, "H 6 " + callStatic, ARETURN));
        check("handle of a class as an interface", type("A").m(PUBLIC | STATIC), runner(LDC_W, "H 6 I A m " + GET, ARETURN));
        check("type with a class of a package", new Made(0, "p/A"), runner(LDC_W, "T (Lp/A;)V", ARETURN));
    }

    static void hierarchy() {
        check("extends an interface", face("A"), type("T").extend("A"));
        check("extends a final class", new Made(PUBLIC | FINAL, "A"), type("T").extend("A"));
        check("implements a class", type("A"), type("T", "A"));
        check("extends itself", type("A").extend("T"), type("T").extend("A"));
        check("extends a class of a package", new Made(0, "p/A"), type("T").extend("p/A"));
        check("implements what is not exported", type("T", "sun/nio/ch/Interruptible"));
        check("extends what is not exported", type("T").extend("sun/net/www/URLConnection"));
        check("overrides a final method", type("A").m(PUBLIC | FINAL), type("T").extend("A").m(PUBLIC));
        check("extends a sealed class", type("A").version(61).attribute("PermittedSubclasses", (short) 1, "C B"), type("T").extend("A"));
        Maker maker = new Maker(type("p/A"));
        maker.files.put("T", maker.files.get("p/A"));
        System.out.println("wrong name: " + outcome(maker::run));
    }

    static Object defineModule(ClassLoader loader, String name, String... packages) {
        ModuleReference module = new ModuleReference(ModuleDescriptor.newModule(name).packages(Set.of(packages)).build(), null) {
            @Override
            public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String wanted) { return Optional.of(module).filter(m -> wanted.equals(name)); }
            public Set<ModuleReference> findAll() { return Set.of(module); }
        };
        return ModuleLayer.boot().defineModules(ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of(name)), m -> loader);
    }

    static void modules() throws Exception {
        Maker maker = new Maker(type("p/A"));
        maker.make("p.A");
        System.out.println("a module: " + outcome(() -> defineModule(maker, "one", "q")));
        System.out.println("its name again: " + outcome(() -> defineModule(maker, "one")));
        System.out.println("its package again: " + outcome(() -> defineModule(maker, "two", "q")));
        System.out.println("a package in use: " + outcome(() -> defineModule(maker, "three", "p")));
    }

    static void format() {
        Object none = (short) 0, one = (short) 1;
        check("two hosts", type("T").attribute("NestHost", "C A").attribute("NestHost", "C A"));
        check("two lists of members", type("T").attribute("NestMembers", none).attribute("NestMembers", none));
        check("host and members", type("T").attribute("NestHost", "C A").attribute("NestMembers", none));
        check("members and host", type("T").attribute("NestMembers", none).attribute("NestHost", "C A"));
        check("long host", type("T").attribute("NestHost", "C A", none));
        check("long members", type("T").attribute("NestMembers", none, none));
        check("two sources", type("T").attribute("SourceFile", "U a").attribute("SourceFile", "U a"));
        check("long source", type("T").attribute("SourceFile", "U a", none));
        check("two signatures", type("T").attribute("Signature", "U a").attribute("Signature", "U a"));
        check("long signature", type("T").attribute("Signature", "U a", none));
        check("long deprecation", type("T").attribute("Deprecated", none));
        check("two lists of inner classes", type("T").attribute("InnerClasses", none).attribute("InnerClasses", none));
        check("long inner classes", type("T").attribute("InnerClasses", none, none));
        check("two enclosing methods", type("T").attribute("EnclosingMethod", "C A", none).attribute("EnclosingMethod", "C A", none));
        check("long enclosing method", type("T").attribute("EnclosingMethod", "C A", none, none));
        check("no enclosing class", type("T").attribute("EnclosingMethod", none, none));
        check("two lists of annotations", type("T").attribute("RuntimeVisibleAnnotations", none).attribute("RuntimeVisibleAnnotations", none));
        check("two lists of bootstraps", type("T").attribute("BootstrapMethods", none).attribute("BootstrapMethods", none));
        check("long bootstraps", type("T").attribute("BootstrapMethods", none, none));
        check("two records", type("T").version(61).attribute("Record", none).attribute("Record", none));
        check("long record", type("T").version(61).attribute("Record", none, none));
        check("final and sealed", new Made(FINAL, "T").version(61).attribute("PermittedSubclasses", one, "C A"));
        check("long permits", type("T").version(61).attribute("PermittedSubclasses", one, "C A", none));
        check("constructor of an interface", face("T").method(PUBLIC, "<init>", "()V", RETURN));
        check("constructor with a result", type("T").method(PUBLIC, "<init>", "()I", RETURN));
        check("void field", type("T").field(0, "f", "V"));
        check("empty class name in a type", type("T").field(0, "f", "L;"));
        check("empty package in a type", type("T").method(NATIVE, "m", "(La//b;)V"));
        check("dot in a type", type("T").field(0, "f", "La.b;"));
        check("too many dimensions", type("T").field(0, "f", "[".repeat(256) + "I"));
        check("bad class name", type("T").attribute("NestHost", "C a;"));
        check("bad array name", type("T").attribute("NestHost", "C [La.b;"));
        check("two fields", type("T").field(0, "f", "Lp/A;").field(0, "f", "Lp/A;"));
        check("two methods", type("T").m(PUBLIC).m(PUBLIC));
    }

    static void verification() {
        Object none = (short) 0;
        check("operand", runner(ICONST_0, FCONST_0, IADD, ARETURN));
        check("wide operand", runner(ICONST_0, ICONST_0, LADD, ARETURN));
        check("argument", type("A"), runner(LDC_W, "S text", INVOKESTATIC, "M T m (LA;)V", NULL, ARETURN));
        check("not a reference", runner(LCONST_0, ARETURN));
        check("result", type("T").method(STATIC, "m", "(J)Ljava/lang/String;", LDC_W, "C T", ARETURN));
        check("no result", runner(RETURN));
        check("unwanted result", type("T").method(STATIC, "m", "()V", ICONST_0, IRETURN));
        check("local", runner(ILOAD_0, ARETURN));
        check("unset local", runner(ALOAD_1, ARETURN));
        check("local beyond the frame", runner(NULL, ASTORE, 9, NULL, ARETURN));
        check("underflow", runner(POP));
        check("overflow", runner(LCONST_0, LCONST_0));
        check("half a long", runner(LCONST_0, POP));
        check("no array", runner(ALOAD_0, ARRAYLENGTH));
        check("no array of ints", runner(ALOAD_0, ICONST_0, IALOAD));
        check("no array of objects", runner(ALOAD_0, ICONST_0, AALOAD));
        check("field of another class", runner(LDC_W, "S text", ICONST_0, PUTFIELD, "F T f I"));
        check("not constructed", runner(NEW, "C T", ARETURN));
        check("constructed twice", runner(ALOAD_0, SPECIAL, "M T <init> ()V"));
        check("wrong constructor", runner(NEW, "C T", SPECIAL, "M A <init> ()V"));
        check("wrong super constructor", type("T").method(0, "<init>", "(I)V", ALOAD_0, SPECIAL, "M A <init> ()V"));
        check("no super constructor", type("T").method(0, "<init>", "(I)V", RETURN));
        check("protected", runner(ALOAD_0, VIRTUAL, "M java/lang/Object clone " + GET, ARETURN));
        check("protected constructor", type("p/A").method(PROTECTED, "<init>", "(I)V", ALOAD_0, SPECIAL, "M java/lang/Object <init> ()V", RETURN),
            runner(NEW, "C p/A", ICONST_0, SPECIAL, "M p/A <init> (I)V").extend("p/A"));
        check("wide result", type("T").method(STATIC, "m", "()I", LCONST_0, LRETURN));
        check("no such instruction", runner(0xff));
        check("not a constant", runner(LDC_W, "U text"));
        check("past the end", runner(ICONST_0));
        check("no frame", runner(ICONST_0, IFEQ, (short) 3, NULL, ARETURN));
        check("no frame after a jump", runner(NULL, ARETURN, NULL));
        check("frame with another local", type("T").frames(List.of(255, (short) 4, (short) 1, 1, none)).run(ICONST_0, IFEQ, (short) 3, NULL, ARETURN));
        check("frame with another stack", type("T").frames(List.of(68, 7, "C T")).run(ALOAD_0, GOTO, (short) 3, ARETURN));
        check("frame with a deeper stack", type("T").frames(List.of(65, 4)).run(NOP, NULL, ARETURN));
        check("frames of each form", type("T").frames(List.of(252, none, 0), List.of(250, none), 0, List.of(251, none), List.of(247, none, 5))
            .run(NOP, NOP, NOP, NOP, NULL, ARETURN));
        check("operand made top", type("T").frames(List.of(65, 0)).run(NULL, POP, NULL, ARETURN));
        check("handler", type("T").handler(0, 2, 2, "C java/lang/Error").frames(List.of(66, 7, "C T")).run(NULL, ARETURN, ARETURN));
        check("handler of no throwable", type("T").handler(0, 2, 2, "C T").frames(List.of(66, 7, "C T")).run(NULL, ARETURN, ARETURN));
        check("long code", runner(new byte[40], ICONST_0, ARETURN));
        check("old class", runner(ICONST_0, ARETURN).version(49));
    }

    static void locking(String what, Made runner) {
        Maker maker = new Maker(runner.version(49));
        Object lock = "lock";
        String result = "";
        for (int i = 0; i < 1000; i++) result = outcome(() -> maker.run().invoke(lock));
        System.out.print(what + ": " + result + ", held " + Thread.holdsLock(lock));
        synchronized (lock) {
            System.out.println("; within a lock: " + outcome(() -> maker.run().invoke(lock)) + ", held " + Thread.holdsLock(lock));
        }
    }

    static void locking() {
        Object any = (short) 0;
        locking("in pairs", runner(ALOAD_0, ENTER, ALOAD_0, EXIT, ALOAD_0, ARETURN));
        locking("in pairs, by another name", runner(ALOAD_0, DUP, ENTER, ASTORE_1, ALOAD_1, EXIT, ALOAD_0, ARETURN));
        locking("crossed", runner(ALOAD_0, ENTER, LDC_W, "C T", ENTER, ALOAD_0, EXIT, LDC_W, "C T", EXIT, ALOAD_0, ARETURN));
        locking("returns", runner(ALOAD_0, ENTER, ALOAD_0, ARETURN));
        locking("enters twice", runner(ALOAD_0, ENTER, ALOAD_0, ENTER, ALOAD_0, EXIT, ALOAD_0, ARETURN));
        locking("throws", runner(ALOAD_0, ENTER, NULL, ATHROW));
        locking("fails within", runner(ALOAD_0, ENTER, NULL, ARRAYLENGTH, POP, ALOAD_0, EXIT, ALOAD_0, ARETURN));
        locking("changes the local", runner(ALOAD_0, ENTER, LDC_W, "C T", ASTORE_0, ALOAD_0, EXIT, NULL, ARETURN));
        locking("only leaves", runner(ALOAD_0, EXIT, ALOAD_0, ARETURN));
        locking("null", runner(NULL, ENTER, ALOAD_0, ARETURN));
        locking("catches its return", type("T").handler(2, 4, 4, any).run(ALOAD_0, ENTER, NULL, ARETURN, ALOAD_0, EXIT, ARETURN));
        locking("leaves its own", type("T").method(PUBLIC | STATIC | SYNCHRONIZED, "run", RUN, LDC_W, "C T", EXIT, NULL, ARETURN));
        locking("leaves its own and throws", type("T").method(PUBLIC | STATIC | SYNCHRONIZED, "run", RUN, LDC_W, "C T", EXIT, NULL, ATHROW));
        locking("enters its own again", type("T").method(PUBLIC | STATIC | SYNCHRONIZED, "run", RUN, LDC_W, "C T", DUP, EXIT, ENTER, ALOAD_0, ARETURN));
    }

    // An old hidden class that keeps itself in a static final, and writes its own final field.
    static void reassignedFinal() throws Throwable {
        Made made = type("Cell").version(52).field(FINAL, "value", "Ljava/lang/Object;").field(STATIC | FINAL, "ONE", "Ljava/lang/Object;")
            .method(STATIC, "<clinit>", "()V", NEW, "C Cell", DUP, SPECIAL, "M Cell <init> ()V", PUTSTATIC, "F Cell ONE Ljava/lang/Object;", RETURN)
            .run(GETSTATIC, "F Cell ONE Ljava/lang/Object;", CHECKCAST, "C Cell", ALOAD_0, PUTFIELD, "F Cell value Ljava/lang/Object;", NULL, ARETURN)
            .method(PUBLIC | STATIC, "m", GET, GETSTATIC, "F Cell ONE Ljava/lang/Object;", CHECKCAST, "C Cell", GETFIELD, "F Cell value Ljava/lang/Object;", ARETURN);
        MethodHandles.Lookup cell = MethodHandles.lookup().defineHiddenClass(made.bytes(), true);
        MethodHandle set = cell.findStatic(cell.lookupClass(), "run", MethodType.genericMethodType(1));
        MethodHandle get = cell.findStatic(cell.lookupClass(), "m", MethodType.genericMethodType(0));
        for (String value : List.of("first", "second")) {
            set.invoke(value);
            int right = 0;
            for (int i = 0; i < 30_000; i++) right += get.invoke() == value ? 1 : 0;
            System.out.println("reassigned final: " + value + " " + right + " times");
        }
    }

    public static void main(String[] args) throws Throwable {
        receivers();
        selection();
        resolution();
        hierarchy();
        modules();
        format();
        verification();
        locking();
        reassignedFinal();
        check("the last of all locals", type("T").locals(0xffff).run(LDC_W, "S kept", WIDE, ASTORE, (short) 0xfffe, INVOKESTATIC, "M java/lang/System gc ()V",
            WIDE, ALOAD, (short) 0xfffe, ARETURN));
    }
}
