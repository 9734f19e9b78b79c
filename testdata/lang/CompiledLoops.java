// Compiled code can start in the innermost of several loops, whichever way the program leaves them,
// and a shift by a count that turns out to be zero still has its index checked.
public class CompiledLoops {
    static long labelled(int rows, int columns) {
        long sum = 1;
        int marks = 0;
        rows:
        for (int row = 0; row < rows; row++) {
            if (row % 5 != 4) {
                for (int column = 0; column < columns; column++) {
                    for (int n = 0; n < 400; n++) {
                        sum += n ^ column;
                        if (sum % 100_003 == 0) continue rows;
                    }
                }
            }
            marks += row;
        }
        return sum * 31 + marks;
    }

    static long bottomTested(int rounds) {
        long sum = 0;
        int round = 0;
        rounds:
        do {
            int n = 0;
            if (round % 3 != 2) {
                do {
                    if ((sum += n) % 70_001 == 1) continue rounds;
                } while (++n < 90_000);
            }
            sum ^= round;
        } while (++round < rounds);
        return sum;
    }

    static int factor;

    static int shifted(int[] array, int from, int trips) {
        int sum = 0;
        factor = 1;
        for (int n = 0, count = 0; n < trips; n++, count *= factor) {
            int index = from + n >>> count;
            if (index < array.length) sum += array[index];
        }
        return sum;
    }

    public static void main(String[] args) {
        labelled(5, 1); // so that each loop has been seen to end
        System.out.println(labelled(40, 200));
        System.out.println(bottomTested(20));
        int[] array = {1, 2, 3, 4};
        for (int i = 0; i < 20_000; i++) shifted(array, 0, 3);
        try {
            System.out.println(shifted(array, -2, 3));
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
    }
}
