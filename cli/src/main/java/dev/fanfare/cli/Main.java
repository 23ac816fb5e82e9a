package dev.fanfare.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.cli.options.ArgumentResolver;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.cli.terminal.StderrLogAppender;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParseResult;

/** The entry point. Commands write to {@code spec.commandLine().getOut()} and {@code getErr()}. */
public final class Main {
  private static final int HELP_COLUMNS = 100;
  private static final int HELP_FLAG_COLUMNS = 26;

  private Main() {}

  public static void main(String[] args) {
    // System.out swallows IOException, so checkError would not detect a full disk or a closed pipe.
    PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    System.exit(run(args, System.getenv(), out, err, StderrLogAppender::install));
  }

  /** Runs a command in this JVM without reconfiguring logging, and returns its exit code. */
  public static int run(
      Map<String, String> environment, PrintWriter out, PrintWriter err, String... args) {
    return run(args, environment, out, err, verbose -> {});
  }

  private static int run(
      String[] args,
      Map<String, String> environment,
      PrintWriter out,
      PrintWriter err,
      Consumer<Boolean> startLogging) {
    CommandLine root = createCommandLineFor(args).setOut(out).setErr(err);
    ArgumentResolver argumentResolver =
        new ArgumentResolver(root, Main::createCommandLine, environment);
    ExceptionHandler exceptionHandler = new ExceptionHandler(err, argumentResolver);
    try {
      ParseResult parsed = root.parseArgs(argumentResolver.resolveArguments(args));
      if (CommandLine.printHelpIfRequested(parsed)) {
        return ExitCode.OK;
      }
      if (!parsed.hasSubcommand()) {
        root.usage(err);
        return ExitCode.USAGE;
      }
      startLogging.accept(root.<FanfareCommand>getCommand().verbose);
      return new CommandLine.RunLast().execute(parsed);
    } catch (CommandLine.ExecutionException e) {
      return exceptionHandler.reportFailure(e.getCause() == null ? e : e.getCause());
    } catch (RuntimeException e) {
      return exceptionHandler.reportFailure(e);
    } finally {
      out.flush();
      err.flush();
    }
  }

  /**
   * Registers only the subcommand that {@code args[0]} names, or all of them if it names none.
   * Reflecting over every command's flags would increase startup time.
   */
  private static CommandLine createCommandLineFor(String[] args) {
    List<Class<?>> matchingCommands =
        FanfareCommand.COMMANDS.stream()
            .filter(
                command ->
                    args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    return matchingCommands.isEmpty() ? createCommandLine() : createCommandLine(matchingCommands);
  }

  static CommandLine createCommandLine() {
    return createCommandLine(FanfareCommand.COMMANDS);
  }

  private static CommandLine createCommandLine(List<Class<?>> commands) {
    CommandLine root = new CommandLine(new FanfareCommand());
    commands.forEach(root::addSubcommand);
    // Disable @file expansion, because an argument such as a user name may start with @.
    root.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    ArgumentResolver.listCommands(root)
        .forEach(command -> configureHelp(command.getCommandSpec().usageMessage()));
    return root;
  }

  private static void configureHelp(UsageMessageSpec help) {
    help.width(HELP_COLUMNS)
        .longOptionsMaxWidth(HELP_FLAG_COLUMNS)
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .optionListHeading("%nFlags:%n")
        .commandListHeading("%nCommands:%n")
        .footerHeading("%nExamples:%n");
  }
}
