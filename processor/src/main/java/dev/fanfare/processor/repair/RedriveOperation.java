package dev.fanfare.processor.repair;

import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.DeadLetterRecord;
import dev.fanfare.log.EventLog;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.status.RequestOutcomeReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.common.errors.InterruptException;

/** Sends rejected events to the log again. An event and its redrives count once. */
public final class RedriveOperation {
  private static final Duration OUTCOME_TTL = Duration.ofHours(1);

  private RedriveOperation() {}

  /** Sends {@code deadLetters}, waits for the processors, and returns the outcome totals. */
  public static OutcomeTotals redriveEvents(
      NamespaceClients clients, List<DeadLetterRecord> deadLetters) {
    if (deadLetters.isEmpty()) {
      return OutcomeTotals.NONE;
    }
    EventLog log = clients.log();
    CorrelationHeader correlation =
        new CorrelationHeader(ThreadLocalRandom.current().nextLong(), OUTCOME_TTL, 0);
    try (var producer = log.getKafkaAccess().createProducer(Map.of())) {
      var sends =
          deadLetters.stream()
              .map(
                  deadLetter ->
                      producer.send(deadLetter.toRedriveRecord(log.getNamespace(), correlation)))
              .toList();
      for (var send : sends) {
        send.get();
      }
    } catch (ExecutionException e) {
      throw EventLog.translateException(log.getKafkaAccess(), e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    clients.awaitProcessors();
    return new RequestOutcomeReader(clients.store())
        .fetchAndDelete(correlation.id())
        .join()
        .totals();
  }
}
