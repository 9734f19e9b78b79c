// </script><img id="planted" src=x> <!-- &amp; 中文
public class Markup {
    static byte[] kept;

    public static void main(String[] args) {
        Thread.currentThread().setName("</script><img id=\"planted\" src=x>");
        kept = new byte[8 << 20];
        System.gc();
    }
}
