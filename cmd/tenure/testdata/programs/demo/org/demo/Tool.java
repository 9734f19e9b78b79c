package org.demo;

public class Tool {
    public static boolean asserts() {
        boolean on = false;
        assert on = true;
        return on;
    }

    public static void main(String[] args) {
        System.out.println("module " + Tool.class.getModule().getName());
    }
}
