import java.util.*;
import java.util.prefs.*;

class Checks extends Check {
    public static void aNodeKeepsItsValuesAndChildren() throws Exception {
        String name = "tenure-check-" + ProcessHandle.current().pid();
        Preferences node = Preferences.userRoot().node(name);
        try {
            Map<String, String> values = Map.of("Mixed/Case", "C:\\a/b", "名字", "值", "empty", "");
            values.forEach(node::put);
            node.node("a longer Name");
            node.node("b").flush();
            equal(List.of(Set.of(node.keys()), Set.of(node.childrenNames())), List.of(values.keySet(), Set.of("a longer Name", "b")));
            values.forEach((key, value) -> equal(node.get(key, null), value));
            node.remove("名字");
            equal(node.get("名字", "gone"), "gone");
        } finally {
            node.removeNode();
        }
        that(!List.of(Preferences.userRoot().childrenNames()).contains(name), "it is still there");
    }
}
