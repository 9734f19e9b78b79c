// The JDK's option that writes out the classes of lambdas.
// @jdk 17
// @flags -Djdk.internal.lambda.dumpProxyClasses=.
import java.io.File;
import java.util.Arrays;

public class DumpedLambdas {
    public static void main(String[] args) {
        Runnable lambda = () -> {};
        lambda.run();
        System.out.println(Arrays.stream(new File(".").list()).anyMatch(name -> name.startsWith("DumpedLambdas$$Lambda$")));
    }
}
