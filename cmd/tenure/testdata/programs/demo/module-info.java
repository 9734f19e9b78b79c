module demo {
    exports org.demo;
}
