// The Kotlin compiler builds a program with coroutines, which then runs.
// @flags -Xmx512m
// @maven org.jetbrains.kotlin:kotlin-compiler-embeddable:2.1.10 org.jetbrains.kotlin:kotlin-daemon-embeddable:2.1.10
// @maven org.jetbrains.kotlin:kotlin-stdlib:2.1.10 org.jetbrains.kotlin:kotlin-script-runtime:2.1.10 org.jetbrains.kotlin:kotlin-reflect:1.6.10
// @maven org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.10.1 org.jetbrains.intellij.deps:trove4j:1.0.20200330 org.jetbrains:annotations:13.0
// @tags slow
import java.net.*;
import java.nio.file.*;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;

public class KotlinCoroutines {
    static final String SOURCE = """
        import kotlinx.coroutines.*
        import kotlinx.coroutines.channels.*
        import kotlinx.coroutines.flow.*

        data class Order(val id: Int, val cents: Long)

        fun main() = runBlocking {
            val orders = Channel<Order>(16)
            val totals = List(4) { async(Dispatchers.Default) { var sum = 0L; for (order in orders) sum += order.cents; sum } }
            coroutineScope { repeat(10_000) { launch(Dispatchers.IO) { delay(it % 5L); orders.send(Order(it, it * 3L)) } } }
            orders.close()
            println(totals.awaitAll().sum())
            println((1..20).asFlow().map { it * it }.flowOn(Dispatchers.Default).filter { it % 3 == 1 }.toList())
            println(withTimeoutOrNull(20) { try { awaitCancellation() } finally { println("cancelled") } })
            println(runCatching { coroutineScope { launch { error("a child failed") } } }.exceptionOrNull()?.message)
        }
        """;

    static String jarOf(Class<?> c) throws URISyntaxException {
        return Path.of(c.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    }

    public static void main(String[] args) throws Exception {
        Files.writeString(Path.of("Orders.kt"), SOURCE);
        String libraries = jarOf(kotlin.Unit.class) + ":" + jarOf(kotlinx.coroutines.Job.class);
        System.out.println(new K2JVMCompiler().exec(System.err, "-no-stdlib", "-nowarn", "-cp", libraries, "-d", "out", "Orders.kt"));
        try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of("out").toUri().toURL()})) {
            loader.loadClass("OrdersKt").getMethod("main").invoke(null);
        }
    }
}
