// @jdk 17 21
// @tags core
import java.security.*;

/** A compiled doPrivileged still ends the walk for protection domains, and still has its context. */
@SuppressWarnings("removal")
public class HotPrivileges {
    static final Permission ASKED = new RuntimePermission("asked");

    static boolean isAllowed(AccessControlContext context) {
        try {
            context.checkPermission(ASKED);
            return true;
        } catch (AccessControlException e) {
            return false;
        }
    }

    static AccessControlContext within(AccessControlContext context, boolean looks) {
        PrivilegedAction<AccessControlContext> action = () -> looks ? AccessController.getContext() : null;
        return context == null ? AccessController.doPrivileged(action) : AccessController.doPrivileged(action, context);
    }

    public static void main(String[] args) {
        Policy.setPolicy(new Policy() {
            @Override public boolean implies(ProtectionDomain domain, Permission permission) { return true; }
        });
        AccessControlContext nothing = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, new Permissions())});
        int[] allowed = new int[3];
        for (int i = 0; i < 60_000; i++) {
            boolean looks = i % 100 < 3;
            int way = i % 3;
            AccessControlContext seen = way == 2 ? AccessController.doPrivileged((PrivilegedAction<AccessControlContext>) () -> within(null, looks), nothing)
                : within(way == 0 ? null : nothing, looks);
            if (looks && isAllowed(seen)) allowed[way]++;
        }
        System.out.println(allowed[0] + " " + allowed[1] + " " + allowed[2]);
    }
}
