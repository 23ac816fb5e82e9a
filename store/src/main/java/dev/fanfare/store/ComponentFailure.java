package dev.fanfare.store;

/**
 * Why the pipeline or one shard is not ready. The component names are stored as JSON in a {@link
 * Heartbeat}.
 */
public record ComponentFailure(Component component, String reason) {}
