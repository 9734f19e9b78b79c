// Tenure has no ZGC, and the explanation must not pass another collector off as it.
// @flags -XX:+UseZGC -Xmx64m
// @says describes another collector -XX:+UseZGC
// @never choose
public class ZgcIsAnother {
    public static void main(String[] args) {
        System.out.println(new StringBuilder("done"));
    }
}
