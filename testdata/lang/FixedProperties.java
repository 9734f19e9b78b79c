// An option cannot change what the VM says of itself.
// @flags -Djava.vm.name=other -Djava.vm.version=other -Djava.vm.vendor=other -Djava.vm.specification.version=other -Djdk.debug=other -Djava.vm.extra=other
public class FixedProperties {
    public static void main(String[] args) {
        for (String key : "java.vm.name java.vm.version java.vm.vendor java.vm.specification.version jdk.debug java.vm.extra".split(" ")) {
            System.out.println(key + " is changed: " + System.getProperty(key).equals("other"));
        }
    }
}
