package dev.fanfare.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.SECONDS;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.io.PrintStream;
import org.slf4j.LoggerFactory;

/**
 * Writes each log event as one line to standard error. Logback is configured in code, because
 * parsing XML increases startup time.
 */
public final class StderrLogAppender extends AppenderBase<ILoggingEvent> {
  private final PrintStream err = new PrintStream(System.err, true, UTF_8);
  private final boolean verbose;

  private StderrLogAppender(boolean verbose) {
    this.verbose = verbose;
  }

  /**
   * Configures logging at WARN for Fanfare and ERROR for libraries, or at INFO with stack traces if
   * {@code verbose}. DEBUG is not available, because the Redis client logs passwords at that level.
   */
  public static void install(boolean verbose) {
    LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
    context.reset();
    StderrLogAppender appender = new StderrLogAppender(verbose);
    appender.setContext(context);
    appender.start();
    Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.addAppender(appender);
    root.setLevel(verbose ? Level.INFO : Level.ERROR);
    context.getLogger("dev.fanfare").setLevel(verbose ? Level.INFO : Level.WARN);
    // The embedded controller logs slow events on a loaded machine at ERROR. Real failures are
    // logged by its fault handler, which is in another package.
    context.getLogger("org.apache.kafka.controller").setLevel(verbose ? Level.INFO : Level.OFF);
  }

  @Override
  protected void append(ILoggingEvent event) {
    String line = event.getInstant().truncatedTo(SECONDS) + " " + event.getLevel() + " ";
    line += event.getFormattedMessage();
    IThrowableProxy cause = event.getThrowableProxy();
    if (cause != null) {
      line += " (" + cause.getClassName() + ": " + cause.getMessage() + ")";
    }
    err.println(TerminalEscaper.escape(line));
    if (cause != null && verbose) {
      ThrowableProxyUtil.asString(cause)
          .lines()
          .forEach(frame -> err.println("    " + TerminalEscaper.escape(frame.strip())));
    }
  }
}
