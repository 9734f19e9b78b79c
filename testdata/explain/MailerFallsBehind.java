// The pool has a fixed size, so why does memory rise with every order?
// Its queue has no limit, and its only worker is stuck on a mail server that does not answer.
// @flags -Xms64m -Xmx64m
// @says growing mailer {body}
// @says growing workQueue {submit}
// @never growing {page}
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class MailerFallsBehind {
    static final ExecutorService mailer = Executors.newFixedThreadPool(1);
    static final CountDownLatch serverAnswers = new CountDownLatch(1);
    static byte[] page;

    static int send(byte[] body) throws InterruptedException {
        serverAnswers.await();
        return body.length;
    }

    static void order() {
        page = new byte[20_000]; // site page
        byte[] body = new byte[1200]; // site body
        mailer.submit(() -> send(body)); // site submit
    }

    public static void main(String[] args) {
        for (int i = 0; i < 10_000; i++) order();
        System.out.println(mailer.shutdownNow().size());
    }
}
