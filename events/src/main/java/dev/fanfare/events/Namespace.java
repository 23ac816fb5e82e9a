package dev.fanfare.events;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** The prefix of all topic names and Redis keys, which isolates deployments on shared servers. */
public record Namespace(@JsonValue String name) {
  public static final Namespace DEFAULT = new Namespace("fanfare");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Namespace {
    // A dot or colon would let the topics or keys of two namespaces collide.
    if (!name.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,63}")) {
      throw new IllegalArgumentException(
          "--namespace must be 1 to 64 letters, digits, - or _, not " + Refusal.quote(name));
    }
  }

  /** Returns the Kafka name of the topic {@code input}. */
  public String topic(Topic input) {
    return name + "." + input;
  }

  public String rejectsTopic() {
    return name + ".rejects";
  }

  /**
   * Returns the name of the topic in which published draws are stored before events are removed.
   */
  public String drawsTopic() {
    return name + ".draws";
  }

  /** Returns the name of the topic that senders read the shard count from. */
  public String settingsTopic() {
    return name + ".settings";
  }

  /** Returns the name of the topic that contains the secret, which senders must not read. */
  public String manifestsTopic() {
    return name + ".manifests";
  }

  @Override
  public String toString() {
    return name;
  }
}
