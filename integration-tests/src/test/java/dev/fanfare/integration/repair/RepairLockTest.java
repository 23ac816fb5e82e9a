package dev.fanfare.integration.repair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.processor.repair.RepairLock;
import dev.fanfare.processor.repair.RepairLock.LockMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RepairLockTest {
  /**
   * A command that is started while another holds the lock of {@code pipeline} in {@code heldMode}.
   */
  private record LockAttempt(
      LockMode heldMode, String commandLine, CompletableFuture<CommandResult> result) {
    static LockAttempt start(Pipeline pipeline, LockMode heldMode, String commandLine) {
      return new LockAttempt(
          heldMode,
          commandLine,
          CompletableFuture.supplyAsync(
              () -> pipeline.runCommand(commandLine.split(" ")), task -> new Thread(task).start()));
    }
  }

  @Test
  void conflictingCommandsAreRejectedWithTheHolderAndOthersProceed() throws InterruptedException {
    Settings settings = new Settings(Map.of(Setting.SHARDS, "1"));
    try (Pipeline compacting = Pipeline.start(settings);
        Pipeline exporting = Pipeline.start(settings);
        RepairLock compactLock =
            RepairLock.acquire(compacting.getStore(), "holder", LockMode.DELETE);
        RepairLock exportLock = RepairLock.acquire(exporting.getStore(), "holder", LockMode.READ)) {
      List<LockAttempt> attempts = new ArrayList<>();
      for (String commandLine :
          List.of(
              "compact",
              "rebuild",
              "verify",
              "export",
              "retract --user ann",
              "retract --user ann --yes",
              "retract undo 2",
              "namespace copy other",
              "namespace delete --yes")) {
        attempts.add(LockAttempt.start(compacting, LockMode.DELETE, commandLine));
      }
      attempts.add(LockAttempt.start(exporting, LockMode.READ, "compact"));

      assertThat(exporting.runCommand("export").exitCode()).isZero();
      try (RepairLock rebuildLock = RepairLock.acquire(exporting.getStore(), "holder")) {
        attempts.add(LockAttempt.start(exporting, LockMode.CHANGE, "rebuild"));
        for (LockAttempt attempt : attempts) {
          CommandResult result = attempt.result().join();
          assertThat(result.exitCode())
              .as("%s under %s", attempt.commandLine(), attempt.heldMode())
              .isEqualTo(1);
          assertThat(result.err()).contains("`fanfare holder` (process ", "run this command again");
        }
        rebuildLock.checkHeld();
      }
      compactLock.checkHeld();
      exportLock.checkHeld();
    }
  }
}
