// All eight tenants have the same traffic, so why does memory rise?
// One of them never acknowledges, and its outbox keeps each message for redelivery.
// @flags -Xms64m -Xmx64m
// @says growing Outbox.unacked {payload}
// @never growing: Tenant.recent
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

public class OneTenantNeverAcks {
    static class Outbox {
        final TreeMap<Long, byte[]> unacked = new TreeMap<>();
    }

    static class Channel {
        final Outbox outbox = new Outbox();
    }

    static class Tenant {
        final Channel channel = new Channel();
        final ArrayDeque<long[]> recent = new ArrayDeque<>();
    }

    static class Broker {
        final Map<String, Tenant> tenants = new HashMap<>();

        void deliver(String name, long id, boolean acks) {
            Tenant tenant = tenants.computeIfAbsent(name, n -> new Tenant());
            tenant.channel.outbox.unacked.put(id, new byte[1500]); // site payload
            tenant.recent.add(new long[250]);
            if (tenant.recent.size() > 400) tenant.recent.remove();
            if (acks) tenant.channel.outbox.unacked.headMap(id - 80).clear();
        }
    }

    static final Broker broker = new Broker();

    public static void main(String[] args) {
        for (long id = 0; id < 40_000; id++) broker.deliver("tenant" + id % 8, id, id % 8 != 5);
        System.out.println(broker.tenants.get("tenant5").channel.outbox.unacked.size());
    }
}
