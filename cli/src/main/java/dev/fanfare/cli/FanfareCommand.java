package dev.fanfare.cli;

import dev.fanfare.cli.read.StatusCommand;
import dev.fanfare.cli.read.TopCommand;
import dev.fanfare.cli.repair.CompactCommand;
import dev.fanfare.cli.repair.ExportCommand;
import dev.fanfare.cli.repair.NamespaceCommand;
import dev.fanfare.cli.repair.PendingCommand;
import dev.fanfare.cli.repair.RebuildCommand;
import dev.fanfare.cli.repair.RejectsCommand;
import dev.fanfare.cli.repair.RetractCommand;
import dev.fanfare.cli.repair.UpgradeCommand;
import dev.fanfare.cli.repair.VerifyCommand;
import dev.fanfare.cli.replay.ReplayCommand;
import dev.fanfare.cli.run.IngestCommand;
import dev.fanfare.cli.run.ProcessCommand;
import dev.fanfare.cli.run.ServeCommand;
import dev.fanfare.cli.run.UpCommand;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/**
 * The root command: lists the subcommands and declares their inherited flags. Each command's {@code
 * footer} contains its usage examples.
 */
@Command(
    name = "fanfare",
    description = {
      "Rankings, timelines and counts from Kafka events, each applied to Redis exactly once.",
      "Any flag may also be a variable (FANFARE_VOTING_DAYS=14) or a line in --config FILE."
    },
    versionProvider = FanfareCommand.VersionProvider.class,
    footer = {"  fanfare up --demo", "  fanfare top posts", "  fanfare replay --help"})
final class FanfareCommand {
  static final List<Class<?>> COMMANDS =
      List.of(
          UpCommand.class,
          ProcessCommand.class,
          ServeCommand.class,
          IngestCommand.class,
          ReplayCommand.class,
          StatusCommand.class,
          TopCommand.class,
          RejectsCommand.class,
          RebuildCommand.class,
          UpgradeCommand.class,
          VerifyCommand.class,
          ExportCommand.class,
          RetractCommand.class,
          PendingCommand.class,
          NamespaceCommand.class,
          CompactCommand.class,
          CompletionCommand.class);

  @Option(
      names = "--config",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "Lines such as `voting-days = 14`. Flags and variables override them.")
  @Nullable Path config;

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      description = "Log what Fanfare, Kafka and the clients are doing, with stack traces.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  static final class VersionProvider implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "fanfare " + FanfareCommand.class.getPackage().getImplementationVersion()
      };
    }
  }
}
