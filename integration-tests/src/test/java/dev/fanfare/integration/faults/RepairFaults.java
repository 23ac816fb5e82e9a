package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.events.CartAdd;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.EventLog;
import dev.fanfare.producer.Batch;
import dev.fanfare.producer.Producer;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Repair commands that run, and are killed, while a deployment receives traffic. */
record RepairFaults(Deployment deployment, WorkloadSender sender) {

  private static final int MARKER_EVENT_COUNT = 50;

  /**
   * A command creates topics, activates a manifest and deletes topics: at least this many steps.
   */
  private static final int MAX_OBSERVED_STEPS = 3;

  private static final int MAX_DELAY_AFTER_START_MILLIS = 4000;
  private static final int MAX_DELAY_AFTER_STEP_MILLIS = 1000;

  Fault createFault() {
    return Fault.createUnrepeated(
        "verify, export and rebuild",
        random ->
            Stream.of("verify", "export", "rebuild")
                .forEach(command -> runUntilSuccess(deployment.namespace, List.of(command))));
  }

  /** Returns faults that kill a command at a random point, and then run it again. */
  List<Fault> listKillFaults() {
    return List.of(
        Fault.createSlow("kill -9 compact", this::killCompact),
        Fault.createSlow("kill -9 retract", this::killRetract),
        Fault.createUnrepeated("kill -9 namespace copy", this::killNamespaceCopy));
  }

  private void killCompact(RandomGenerator random) {
    killAtRandomPoint(List.of("compact"), () -> {}, random);
    runUntilSuccess(deployment.namespace, List.of("compact"));
  }

  /** The model never receives the retracted events, so one that remains is a mismatch. */
  private void killRetract(RandomGenerator random) {
    String counter = "retracted" + random.nextLong();
    List<String> arguments = List.of("retract", "--where", "counter=" + counter, "--yes");
    killAtRandomPoint(
        arguments, () -> sendMarkerEvents(new Count(counter).at(Instant.EPOCH)), random);
    runUntilSuccess(deployment.namespace, arguments);
  }

  private void killNamespaceCopy(RandomGenerator random) {
    String user = "copied" + random.nextLong();
    sendMarkerEvents(new CartAdd(user, "item", 1).at(Instant.EPOCH))
        .forEach(sender::recordAccepted);
    Namespace copy = new Namespace(deployment.namespace + "-copy");
    List<String> arguments = List.of("namespace", "copy", copy.name());
    Runnable deleteCopy = () -> runUntilSuccess(copy, List.of("namespace", "delete", "--yes"));
    killAtRandomPoint(arguments, deleteCopy, random);
    FaultTiming.waitUntil(
        arguments + " to succeed",
        () -> {
          deleteCopy.run();
          return runCommand(deployment.namespace, arguments).exitCode() == 0;
        });
    assertThat(runUntilSuccess(copy, List.of("export", "--user", user)).out())
        .hasLineCount(MARKER_EVENT_COUNT);
    deleteCopy.run();
  }

  /** Sends copies of {@code event} exactly once each, and returns them. */
  private List<Event> sendMarkerEvents(Event event) {
    List<Event> events = Collections.nCopies(MARKER_EVENT_COUNT, event);
    try (Producer producer = sender.connect()) {
      Batch batch = producer.batch();
      events.forEach(batch::add);
      batch.finish().join();
    }
    return events;
  }

  /**
   * Kills a command a random time after a random number of its steps. If it exits first, runs
   * {@code prepareAttempt} again and kills it earlier.
   */
  private void killAtRandomPoint(
      List<String> arguments, Runnable prepareAttempt, RandomGenerator random) {
    for (int stepCount = random.nextInt(MAX_OBSERVED_STEPS + 1);
        ;
        stepCount = Math.max(0, stepCount - 1)) {
      prepareAttempt.run();
      try (ChildProcess process = deployment.startCommand(arguments)) {
        awaitSteps(process, stepCount);
        FaultTiming.sleepMillis(
            random.nextInt(
                stepCount == 0 ? MAX_DELAY_AFTER_START_MILLIS : MAX_DELAY_AFTER_STEP_MILLIS));
        process.kill();
        assertThat(process.readOutput())
            .as("%s", arguments)
            .doesNotContain("--accept-loss", "OutOfMemoryError");
        if (process.onExit().join() == FanfareProcess.SIGKILL_EXIT_CODE) {
          return;
        }
      }
    }
  }

  /**
   * Waits until the topics or the manifest have changed {@code stepCount} times, or {@code process}
   * has exited.
   */
  private void awaitSteps(ChildProcess process, int stepCount) {
    Set<List<Object>> states = new HashSet<>();
    try (EventLog log = EventLog.open(deployment.getKafkaAccess(), deployment.namespace)) {
      FaultTiming.await(stepCount + " steps of a command")
          .ignoreExceptionsMatching(
              failure -> failure instanceof Unusable || failure instanceof ExecutionException)
          .until(
              () -> {
                states.add(
                    List.of(
                        log.getAdmin().listTopics().names().get(), log.fetchManifest().revision()));
                return states.size() > stepCount || !process.getHandle().isAlive();
              });
    }
  }

  private CommandResult runUntilSuccess(Namespace namespace, List<String> arguments) {
    return FaultTiming.await(arguments + " to succeed")
        .until(() -> runCommand(namespace, arguments), result -> result.exitCode() == 0);
  }

  /** A concurrent fault may make a command fail, but never report a log loss or a difference. */
  private CommandResult runCommand(Namespace namespace, List<String> arguments) {
    CommandResult result = deployment.runCommand(namespace, arguments);
    assertThat(result.err()).as("%s", arguments).doesNotContain("--accept-loss");
    assertThat(result.out()).as("%s", arguments).doesNotContain("Differences:");
    return result;
  }
}
