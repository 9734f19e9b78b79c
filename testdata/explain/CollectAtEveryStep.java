// Why are there hundreds of collections in an empty heap? A flag asks for them.
// @flags -Xms64m -Xmx64m
// @tenure -XX:StressGC=500
// @says stress
// @never eden-full
public class CollectAtEveryStep {
    public static void main(String[] args) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 5000; i++) text.append(String.valueOf(i));
        System.out.println(text.length());
    }
}
