package dev.fanfare.cli.terminal;

/** The process exit codes. */
public final class ExitCode {
  public static final int OK = 0;

  /** Any failure other than a usage error, such as an Unusable exception. */
  public static final int FAILED = 1;

  /** A usage error: an IllegalArgumentException, a Refusal or picocli's ParameterException. */
  public static final int USAGE = 2;

  /** The command completed, but some rows or events were rejected. */
  public static final int PARTIALLY_REJECTED = 3;

  private ExitCode() {}
}
