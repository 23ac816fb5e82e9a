package dev.fanfare.cli.repair;

import dev.fanfare.events.Code;
import dev.fanfare.log.DeadLetterRecord;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.IngestRejection;
import dev.fanfare.log.RejectedRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that filter dead-letter records. */
final class RejectionFilterOptions {
  @Option(
      names = "--code",
      paramLabel = "CODE",
      split = ",",
      description = "Only these codes: ${COMPLETION-CANDIDATES}.")
  private List<Code> codes = new ArrayList<>();

  List<DeadLetterRecord> readMatchingRejections(EventLog log) {
    return log.listDeadLetters().stream().filter(this::matchesFilter).toList();
  }

  /** Returns the matching rejections of the processors and of {@code ingest}, oldest first. */
  List<RejectedRecord> readAllMatchingRejections(EventLog log) {
    List<RejectedRecord> matching = new ArrayList<>(readMatchingRejections(log));
    if (matching.addAll(
        IngestRejection.listRejections(log).stream().filter(this::matchesFilter).toList())) {
      matching.sort(Comparator.comparingLong(RejectedRecord::arrivalMillis));
    }
    return matching;
  }

  private boolean matchesFilter(RejectedRecord rejected) {
    return codes.isEmpty() || codes.contains(rejected.code());
  }
}
