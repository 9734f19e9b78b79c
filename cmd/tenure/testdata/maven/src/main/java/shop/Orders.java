package shop;

import java.util.ArrayList;
import java.util.List;

public class Orders {
    private static final List<byte[]> receipts = new ArrayList<>();

    public static int place() {
        byte[] receipt = new byte[1 << 20];
        receipts.add(receipt);
        return receipt.length;
    }
}
