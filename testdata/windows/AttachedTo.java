// A tool attaches and asks for the properties. Here the program is its own tool, so both ends are tried.
// @flags -Djdk.attach.allowAttachSelf
import com.sun.tools.attach.VirtualMachine;

public class AttachedTo {
    public static void main(String[] args) throws Exception {
        System.setProperty("answer", "x".repeat(100_000)); // more than the pipe holds
        VirtualMachine self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
        for (int i = 0; i < 2; i++) System.out.println(self.getSystemProperties().getProperty("answer").length());
        self.detach();
    }
}
