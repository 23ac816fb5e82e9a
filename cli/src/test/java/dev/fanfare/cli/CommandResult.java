package dev.fanfare.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;

/** The exit code and output of one command that ran in this JVM. */
public record CommandResult(int exitCode, String out, String err) {
  public static CommandResult run(String... arguments) {
    return run(Map.of(), arguments);
  }

  public static CommandResult run(Map<String, String> environment, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(environment, new PrintWriter(out), new PrintWriter(err), arguments);
    return new CommandResult(status, out.toString(), err.toString());
  }
}
