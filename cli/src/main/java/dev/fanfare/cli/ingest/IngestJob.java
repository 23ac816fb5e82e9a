package dev.fanfare.cli.ingest;

import dev.fanfare.cli.replay.mapping.JsonRecordMapper;
import dev.fanfare.cli.replay.mapping.MappingRule;
import dev.fanfare.events.Envelope;
import dev.fanfare.events.Refusal;
import dev.fanfare.log.KafkaAccess;
import java.time.ZoneOffset;
import java.util.List;

/**
 * The configuration that all instances of one copy share.
 *
 * @param name distinguishes the jobs that read one topic into one namespace
 */
public record IngestJob(
    String name, KafkaAccess source, String topic, Envelope envelope, List<MappingRule> rules) {
  public IngestJob {
    if (!name.matches("[A-Za-z0-9_-]{1,64}")) {
      throw new IllegalArgumentException(
          "--job must be 1 to 64 letters, digits, - or _, not " + Refusal.quote(name));
    }
    for (MappingRule rule : rules) {
      // Reports an invalid rule before any server is contacted.
      var unused = new JsonRecordMapper(rule, ZoneOffset.UTC);
    }
  }
}
