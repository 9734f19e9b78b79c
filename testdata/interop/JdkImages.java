// The JDK's own JNI libraries, which are linked to HotSpot's: drawing, JPEG, colour profiles and scaling.
// @flags -Xmx128m -Djava.awt.headless=true
import java.awt.*;
import java.awt.color.ColorSpace;
import java.awt.geom.AffineTransform;
import java.awt.image.*;
import java.io.*;
import javax.imageio.ImageIO;

public class JdkImages {
    static String hue(int rgb) {
        return (rgb >> 23 & 1) + "" + (rgb >> 15 & 1) + (rgb >> 7 & 1);
    }

    public static void main(String[] args) throws Exception {
        BufferedImage image = new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB);
        Graphics2D g = image.createGraphics();
        g.setColor(Color.BLUE);
        g.fillRect(0, 0, 64, 64);
        g.setColor(Color.RED);
        g.fillOval(16, 16, 32, 32);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        System.out.println(ImageIO.write(image, "jpeg", file));
        BufferedImage read = ImageIO.read(new ByteArrayInputStream(file.toByteArray()));
        System.out.println(hue(read.getRGB(2, 2)) + " " + hue(read.getRGB(32, 32)));
        BufferedImage large = new AffineTransformOp(AffineTransform.getScaleInstance(2, 2), AffineTransformOp.TYPE_BILINEAR).filter(image, null);
        System.out.println(large.getWidth() + " " + hue(large.getRGB(64, 64)));
        System.out.println(Math.round(100 * ColorSpace.getInstance(ColorSpace.CS_sRGB).toCIEXYZ(new float[] {1, 0, 0})[1]));
    }
}
