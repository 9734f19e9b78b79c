package installed

// Advice says how to get a JDK.
const Advice = "Install JDK 17 (on Debian or Ubuntu: sudo apt-get install openjdk-17-jdk-headless), or set JAVA_HOME to one."
