package dev.fanfare.client.carts;

import java.time.Instant;

/** A non-empty cart without its items. */
public record CartInfo(String user, Instant updated, long lines, long quantity) {}
