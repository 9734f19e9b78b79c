package shop;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.*;

@SpringBootApplication
@RestController
public class Shop {
    private static final boolean LEAKS = Boolean.getBoolean("leak");

    private final Items items;
    private final Queue<byte[]> receipts = new ConcurrentLinkedQueue<>();

    Shop(Items items) {
        this.items = items;
        for (long id = 0; id < 100; id++) {
            Item item = new Item();
            item.id = id;
            item.name = "item " + id;
            items.save(item);
        }
    }

    @GetMapping("/items/{id}")
    Item item(@PathVariable long id) {
        receipts.add(new byte[4000]);
        if (!LEAKS) receipts.poll();
        return items.findById(id).orElseThrow();
    }

    @GetMapping("/thread")
    String thread() {
        return Thread.currentThread().toString();
    }

    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }
}
