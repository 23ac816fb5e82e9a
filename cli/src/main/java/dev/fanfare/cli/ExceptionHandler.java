package dev.fanfare.cli;

import dev.fanfare.cli.options.ArgumentResolver;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Unusable;
import dev.fanfare.redis.RedisUnreachableException;
import dev.fanfare.store.NotReadyException;
import io.lettuce.core.RedisException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Converts an exception thrown by a command into a one-line error message and an exit code. */
final class ExceptionHandler {
  private final PrintWriter err;
  private final ArgumentResolver argumentResolver;

  ExceptionHandler(PrintWriter err, ArgumentResolver argumentResolver) {
    this.err = err;
    this.argumentResolver = argumentResolver;
  }

  int reportFailure(Throwable failure) {
    Throwable cause = failure.getCause();
    if (cause != null
        && (failure instanceof CompletionException || failure instanceof ExecutionException)) {
      return reportFailure(cause);
    }
    if (failure instanceof ParameterException usageError) {
      String command = usageError.getCommandLine().getCommandSpec().qualifiedName();
      return printError(
          ExitCode.USAGE, describeUsageError(usageError) + "; see `" + command + " --help`");
    }
    if (failure instanceof IllegalArgumentException || failure instanceof Refusal) {
      return printError(ExitCode.USAGE, String.valueOf(failure.getMessage()));
    }
    LoggerFactory.getLogger(ExceptionHandler.class).info("the command failed", failure);
    return printError(ExitCode.FAILED, describeFailure(failure));
  }

  private String describeUsageError(ParameterException usageError) {
    if (usageError instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      // Print only the flag's name: the value of a misspelled flag may be a secret.
      String argument = unmatched.getUnmatched().get(0).replaceFirst("=.*", "");
      boolean command = !usageError.getCommandLine().getSubcommands().isEmpty();
      String kind = argument.startsWith("-") ? "flag" : command ? "command" : "argument";
      List<String> suggestions = unmatched.getSuggestions();
      return "unknown %s %s%s"
          .formatted(
              kind,
              argument,
              suggestions.isEmpty() ? "" : " (did you mean " + suggestions.get(0) + "?)");
    }
    // Remove picocli's prefix if the message already starts with the flag's name.
    return String.valueOf(usageError.getMessage())
            .replaceFirst("^Invalid value for [^:]*: --", "--")
        + Optional.ofNullable(usageError.getArgSpec())
            .flatMap(argumentResolver::findSource)
            .map(source -> " (from " + source + ")")
            .orElse("");
  }

  private static String describeFailure(Throwable failure) {
    if (failure instanceof Unusable || failure instanceof NotReadyException) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof RedisUnreachableException) {
      return failure.getMessage() + "; is it running, and is --redis correct?";
    }
    if (failure instanceof RedisException) {
      return "cannot use Redis: " + failure.getMessage();
    }
    if (failure instanceof KafkaException) {
      return "cannot use Kafka: " + failure.getMessage();
    }
    if (failure instanceof IOException || failure instanceof UncheckedIOException) {
      return "cannot read or write: " + failure.getMessage();
    }
    return "unexpected " + failure + "; run it again with --verbose for the stack trace";
  }

  private int printError(int exitCode, String message) {
    err.println("fanfare: " + TerminalEscaper.escape(message));
    return exitCode;
  }
}
