import java.io.File;
import java.util.*;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Prints what VisualVM's heap library finds in dumps of Hoard, one fact to a line and an empty line after each dump. */
public class DumpFacts {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            Heap heap = HeapFactory.createHeap(new File(file));
            JavaClass hoard = heap.getJavaClassByName("Hoard");
            Instance head = (Instance) hoard.getValueOfStaticField("head"), shelf = (Instance) hoard.getValueOfStaticField("shelf");
            System.out.println("nodes " + head.getJavaClass().getInstancesCount() + " of " + head.getSize() + " from " + head.getValueOfField("number"));
            System.out.print("values");
            for (String name : "wide flag tiny small single twice".split(" ")) System.out.print(" " + shelf.getValueOfField(name));
            System.out.println(" " + (int) (Character) shelf.getValueOfField("letter")
                + " " + ((PrimitiveArrayInstance) shelf.getValueOfField("large")).getValues().get(299_999)
                + " " + name((Instance) ((ObjectArrayInstance) shelf.getValueOfField("many")).getValues().get(200_000)));
            for (Instance top : List.of(head, shelf, only(heap, "Hoard$Held"))) {
                System.out.println("retained " + name(top) + " " + top.getRetainedSize());
            }
            for (Instance target : List.of(only(heap, "Hoard$Gem"), only(heap, "Hoard$Held"))) {
                System.out.println("path " + path(heap, target));
            }
            System.out.println();
        }
    }

    static Instance only(Heap heap, String name) {
        return (Instance) heap.getJavaClassByName(name).getInstances().get(0);
    }

    static String name(Instance object) {
        return object.getJavaClass().getName();
    }

    static String path(Heap heap, Instance object) {
        if (object.isGCRoot()) {
            JavaFrameGCRoot root = (JavaFrameGCRoot) heap.getGCRoots(object).iterator().next();
            StackTraceElement frame = root.getThreadGCRoot().getStackTrace()[root.getFrameNumber()];
            return "local in " + frame.getClassName() + "." + frame.getMethodName() + " " + name(object);
        }
        Instance holder = object.getNearestGCRootPointer();
        for (Object reference : object.getReferences()) {
            if (reference instanceof FieldValue value && value.getDefiningInstance().equals(holder)) {
                Field field = value.getField();
                String from = field.isStatic() && holder.isGCRoot() ? "static " + field.getDeclaringClass().getName() : path(heap, holder);
                return from + "." + field.getName() + " " + name(object);
            }
        }
        throw new AssertionError("no field holds " + name(object));
    }
}
