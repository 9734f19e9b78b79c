package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class OrdersTest {
    @Test
    public void placesOrders() {
        for (int i = 0; i < 50; i++) {
            assertEquals(1 << 20, Orders.place());
        }
    }
}
