package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.*;

import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.MockedConstruction;
import org.mockito.MockedStatic;

class CheckoutTest {
    final List<Checkout.Item> basket = List.of(new Checkout.Item("tea", 500), new Checkout.Item("sample", 0));

    @ParameterizedTest
    @CsvSource({"true, paid", "false, declined"})
    void aFinalClassIsMocked(boolean accepts, String outcome) {
        Bank bank = mock(Bank.class);
        when(bank.charge(anyString(), anyLong())).thenReturn(accepts);
        Checkout checkout = new Checkout(bank);
        for (int i = 0; i < 50; i++) assertEquals(outcome, checkout.pay("account", basket));
        verify(bank, times(50)).charge("account", 600);
    }

    @Test
    void aStaticMethodIsMockedOnceItIsHot() {
        Checkout checkout = new Checkout(new Bank());
        for (int i = 0; i < 20_000; i++) assertEquals(600, checkout.total(basket));
        try (MockedStatic<Taxes> taxes = mockStatic(Taxes.class)) {
            taxes.when(() -> Taxes.on(500)).thenReturn(1L);
            assertEquals(501, checkout.total(basket));
        }
        assertEquals(600, checkout.total(basket));
    }

    @Test
    void aStaticMethodOfTheJdkIsMocked() {
        LocalDate friday = LocalDate.of(2024, 3, 1);
        try (MockedStatic<LocalDate> dates = mockStatic(LocalDate.class, CALLS_REAL_METHODS)) {
            dates.when(LocalDate::now).thenReturn(friday);
            assertEquals("Monday", new Checkout(new Bank()).delivery());
        }
    }

    @Test
    void aConstructorIsMocked() {
        try (MockedConstruction<Bank> banks = mockConstruction(Bank.class)) {
            assertEquals("declined", new Checkout(new Bank()).pay("account", basket));
            assertEquals(1, banks.constructed().size());
        }
    }

    @Test
    void aSpyRunsTheRealCode() {
        assertEquals("offline", new Checkout(spy(new Bank())).pay("account", basket));
    }
}
