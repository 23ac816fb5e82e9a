package dev.fanfare.client.boards;

/** A topic in a ranking. Tied topics have different ranks. */
public record TopicCount(long rank, String topic, long count) {}
