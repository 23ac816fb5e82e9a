package dev.fanfare.testkit.servers;

import dev.fanfare.embedded.ChildProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a main class from this JVM's class path in a child JVM. */
public final class JvmLauncher {
  private JvmLauncher() {}

  /** Builds the command line. {@code flags} follow the defaults, so they can override -Xmx. */
  public static List<String> buildCommand(
      List<String> flags, Class<?> mainClass, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass.getName()));
    command.addAll(arguments);
    return command;
  }

  public static ChildProcess start(Class<?> mainClass, List<String> arguments) {
    return start(List.of(), Map.of(), mainClass, arguments);
  }

  public static ChildProcess start(
      List<String> flags,
      Map<String, String> environment,
      Class<?> mainClass,
      List<String> arguments) {
    Path log = TempDirectories.create("jvm").resolve("output");
    return ChildProcess.start(
        mainClass.getSimpleName(), buildCommand(flags, mainClass, arguments), environment, log);
  }
}
