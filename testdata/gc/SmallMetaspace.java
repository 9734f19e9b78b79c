// The JDK's classes in HotSpot's shared archive take no metaspace, so a program starts in one megabyte.
// @flags -XX:MaxMetaspaceSize=1m
public class SmallMetaspace {
    public static void main(String[] args) {
        Runnable hello = () -> System.out.println("hello " + args.length);
        hello.run();
    }
}
